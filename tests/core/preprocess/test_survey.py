import numpy as np
import pytest

from core.preprocess.survey import percentiles, resize, whole_scales


@pytest.mark.parametrize("scale", [0.13, 0.3, 0.41, 0.62, 0.83, 1.37])
def test_resizing_keeps_a_mark_in_its_place_on_a_page_of_odd_size(scale):
    page = np.zeros((1001, 1503), np.uint8)
    page[900:980, 1400:1480] = 255
    rows = resize(page, scale).sum(axis=1)
    middle = np.average(np.arange(len(rows)) + 0.5, weights=rows)
    assert middle / whole_scales(page, scale)[1] == pytest.approx(940, abs=0.3)


@pytest.mark.parametrize("rows", range(1, 12))
def test_a_thin_image_keeps_a_row_however_much_it_shrinks(rows):
    assert resize(np.zeros((rows, 900), np.uint8), 0.1).shape == (1, 90)


def test_percentiles_are_those_of_the_pixels_in_the_mask():
    rng = np.random.default_rng(1)
    grey, mask = rng.integers(0, 256, (41, 37), np.uint8), rng.random((41, 37)) < 0.5
    expected = np.percentile(grey[mask], (1, 50, 90), method="inverted_cdf")
    assert percentiles(grey, (1, 50, 90), mask.view(np.uint8)) == expected.tolist()
