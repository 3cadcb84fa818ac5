from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.segment.areas import merge_areas
from core.segment.blocks import group_into_blocks
from core.segment.tracks import KNOTS, Track

LINES = {
    "headline": [Track(0, 420, np.full(KNOTS, 20.0), 20)],
    "left": [Track(0, 200, np.full(KNOTS, float(y)), 8) for y in (50, 68, 86)],
    "right": [Track(220, 420, np.full(KNOTS, float(y)), 8) for y in (50, 68, 86)],
    "far below": [Track(0, 200, np.full(KNOTS, 200.0), 8)],
}


@given(st.permutations([(name, track) for name, tracks in LINES.items() for track in tracks]))
def test_each_column_is_one_block_whatever_the_order_of_its_lines(lines):
    names, tracks = zip(*lines, strict=True)
    blocks = group_into_blocks(tracks)
    assert len(set(blocks)) == len(set(zip(names, blocks, strict=True))) == len(LINES)


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60), st.integers(1, 25)), max_size=8))
def test_merged_areas_cover_the_areas_and_do_not_overlap(squares):
    areas = [np.array([x, y, x + side, y + side]) for x, y, side in squares]
    merged = merge_areas(areas)
    for area in areas:
        assert any((one[:2] <= area[:2]).all() and (area[2:] <= one[2:]).all() for one in merged)
    for one, other in combinations(merged, 2):
        assert (np.minimum(one[2:], other[2:]) <= np.maximum(one[:2], other[:2])).any()
