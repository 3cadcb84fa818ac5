from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from core.segment.areas import merge_areas

corners = st.tuples(st.integers(0, 99), st.integers(0, 99), st.integers(1, 30), st.integers(1, 30))


@settings(derandomize=True, max_examples=60)
@given(st.lists(corners, max_size=12))
def test_merged_areas_hold_every_area_and_do_not_overlap(boxes):
    areas = [np.array([x, y, x + width, y + height]) for x, y, width, height in boxes]
    merged = merge_areas(areas)
    for area in areas:
        assert any((m[:2] <= area[:2]).all() and (area[2:] <= m[2:]).all() for m in merged)
    for one, other in combinations(merged, 2):
        assert (one[:2] >= other[2:]).any() or (other[:2] >= one[2:]).any()
    assert all(type(edge) is int for area in merged for edge in area.tolist())
