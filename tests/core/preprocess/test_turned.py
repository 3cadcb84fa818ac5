import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.preprocess import Prepared
from core.preprocess.turned import turned_part


@given(st.integers(1, 3), st.integers(-9, 20), st.integers(-9, 20), st.integers(14, 70))
def test_each_pixel_of_a_turned_part_maps_back_to_itself(turns, left, top, side):
    grey = np.random.default_rng(0).integers(0, 256, (41, 53), np.uint8)
    colour = np.zeros((21, 27, 3), np.uint8)
    page = Prepared(grey, grey, np.eye(2, 3), 1, 53, 41, 0, 0.0, colour=colour)
    part = turned_part(page, np.array([left, top, left + side, top + side]), turns, [])
    rows, columns = np.indices(part.working.shape).reshape(2, -1)
    xs, ys = (part.to_page @ [columns + 0.5, rows + 0.5, np.ones(len(rows))]).astype(int)
    assert np.array_equal(grey[ys, xs], part.working.ravel())
