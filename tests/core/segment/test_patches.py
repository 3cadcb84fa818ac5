import cv2
import numpy as np
import pytest

from core.segment.patches import label_patches


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("seed", range(10))
def test_each_patch_has_the_box_that_opencv_gives_it(seed, connectivity):
    rng = np.random.default_rng(seed)
    mask = (rng.random(rng.integers(1, 40, 2)) < rng.random()).astype(np.uint8)
    labels, boxes = label_patches(mask, connectivity)
    _, expected, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=connectivity)
    stats[:, 2:4] += stats[:, :2]
    assert np.array_equal(labels, expected)
    assert np.array_equal(boxes[1:], stats[1:, :4])
