import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from core.segment.large_type import with_large_type
from core.segment.tracks import KNOTS, Track


def line(left, right, y, core):
    return Track(left, right, np.full(KNOTS, float(y)), core)


def spans(tracks):
    return sorted((track.left, track.right, track.core) for track in tracks)


def test_a_nameplate_replaces_the_piece_that_was_traced_on_it():
    piece, motto = line(400, 520, 110, 90), line(100, 500, 200, 9)
    found = with_large_type([piece, motto], [line(100, 900, 100, 130)])
    assert spans(found) == [(100, 500, 9), (100, 900, 130)]


def test_a_box_of_small_print_is_not_taken_for_large_type():
    small = [line(100, 300, y, 8) for y in (80, 96, 112)]
    assert spans(with_large_type(small, [line(100, 300, 96, 60)])) == spans(small)


def test_a_whole_headline_stands_where_the_shrunken_page_showed_a_piece():
    found = with_large_type([line(100, 900, 100, 55)], [line(100, 300, 100, 55)])
    assert spans(found) == [(100, 900, 55)]


def test_two_headlines_that_the_shrunken_page_parts_are_parted():
    halves = [line(100, 480, 100, 55), line(500, 900, 100, 55)]
    assert spans(with_large_type([line(100, 900, 100, 55)], halves)) == spans(halves)


stretches = st.lists(
    st.tuples(st.integers(0, 900), st.integers(50, 400), st.integers(0, 3)), max_size=6
)


@settings(derandomize=True, max_examples=60)
@given(stretches, stretches)
def test_every_line_of_the_first_pass_stays_or_has_a_large_line_on_it(first, second):
    fine, coarse = (
        [line(x, x + n, 100 * row, 55) for x, n, row in some] for some in (first, second)
    )
    found = with_large_type(fine, coarse)
    for track in fine:
        assert any(t.y == track.y and t.left < track.right and track.left < t.right for t in found)
