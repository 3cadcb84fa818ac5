import numpy as np
import pytest

from core.document import Band, Box, Line, Word
from core.recognize.drop_caps import join_drop_caps
from core.recognize.reader import ReadLine
from core.segment.tracks import KNOTS, Track


def line(text, left, y, core):
    words, x = [], left
    for word in text.split():
        right = x + core * len(word) * 3 // 4
        words.append(Word(f"{x}", word, Box(x, y - core, right, y + core), 1.0))
        x = right + 5
    read = Line(f"{y}", Box.around(word.box for word in words), tuple(words), Band((), core))
    return ReadLine(read, Track(left, words[-1].box.right, np.full(KNOTS, y), core), language="en")


def joined(cap, *beside):
    return [read.line.text for read in join_drop_caps([line(cap, 0, 40, 40), *beside])]


@pytest.mark.parametrize(
    ("cap", "rest", "text"),
    [
        ("A", "new bridge", "A new bridge"),
        ("A", "fter three years", "After three years"),
        ("I", "n the end", "In the end"),
        ("I", "was there", "I was there"),
        ("T", "he bridge", "The bridge"),
        ('"T', "he bridge", '"The bridge'),
        ('"A', "new bridge", '"A new bridge'),
        ("V", "Station Road", "V Station Road"),
        ("V", "illage roads", "Village roads"),
        ("V", "ILLAGE ROADS", "VILLAGE ROADS"),
    ],
)
def test_a_drop_cap_begins_a_word_or_is_one(cap, rest, text):
    assert joined(cap, line(rest, 8 + 30 * len(cap), 25, 12)) == [text]


def test_only_marks_that_lie_on_the_drop_cap_are_its_edge():
    lines = line("he mayor said", 38, 25, 12), line('"it is open"', 38, 45, 12)
    assert joined("T", *lines, line("• and left", 26, 65, 12)) == [
        "The mayor said",
        '"it is open"',
        "and left",
    ]
