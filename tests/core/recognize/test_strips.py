import numpy as np
import pytest
from PIL import Image

from core.preprocess.scan import Scan
from core.recognize import strips

BLACK, RED = (20, 20, 20), (210, 30, 40)


def planes_of(inks, paper=(255, 255, 255)):
    """Return the planes of a strip that has one upright stroke in each ink, 10 px apart."""
    picture = np.full((strips.HEIGHT, 10 * len(inks), 3), 255.0)
    for n, ink in enumerate(inks):
        picture[8:24, 10 * n + 3 : 10 * n + 7] = ink
    page = np.pad(picture * paper / 255, ((0, 100), (0, 0), (0, 0)), constant_values=255)
    scan = Scan.of(Image.fromarray(np.uint8(page)))
    rows = np.s_[: strips.HEIGHT]
    return strips.as_planes(strips.with_colour(scan.grey[rows], scan.decoloured[rows]))


@pytest.mark.parametrize("paper", [(255, 255, 255), (255, 235, 170)])
def test_the_second_plane_holds_the_coloured_ink_alone(paper):
    ink, colour = planes_of([BLACK, BLACK, RED, BLACK], paper)
    assert ink[16, 5] == 255
    assert colour[16, 25] > 0.7 * ink[16, 25] > 100
    assert not colour[:, :20].any()


def test_a_line_that_is_all_in_colour_is_plain_ink():
    ink, colour = planes_of([RED, RED, RED])
    assert (ink[16, 5], colour.max()) == (255, 0)


def test_a_network_that_sees_no_colour_gets_the_ink():
    strip = np.arange(24, dtype=np.uint8).reshape(3, 4, 2)
    assert np.array_equal(strips.as_planes(strip, 1), strip[None, :, :, 0])
