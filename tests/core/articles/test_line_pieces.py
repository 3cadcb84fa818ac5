import numpy as np

from core.articles.line_pieces import join_line_pieces
from tests.support.lines import read_line

WIDE = "a line that is as wide as the whole of its column"


def texts(*lines):
    return [read.line.text for read in join_line_pieces(lines, np.eye(2, 3))]


def test_the_pieces_of_a_paragraphs_line_are_joined_from_left_to_right():
    pieces = (read_line("and ends", 150, 41), read_line("it starts", 0, 40))
    assert texts(read_line(WIDE, 0, 20), *pieces) == [WIDE, "it starts and ends"]


def test_two_columns_under_a_wide_line_stay_apart():
    columns = [read_line(f"column {x} row {y}", x, y) for x in (0, 130) for y in (40, 60)]
    assert texts(read_line(WIDE, 0, 20), *columns) == [WIDE, *(read.line.text for read in columns)]
