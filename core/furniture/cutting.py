"""Cut a read line into shorter ones, and find where its words lie along its track."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.document import Band, Box, Word
from core.recognize.reader import ReadLine


def part_of_line(read: ReadLine, words: Sequence[Word], suffix: str) -> ReadLine:
    """Return a line of some of this line's words, with the track and band cut to fit them.

    The suffix is added to the line's id. The words keep theirs.
    """
    line, track = read.line, read.track
    box = Box.around(word.box for word in words)
    left, right = working_span(read, box)
    part = replace(
        line, id=line.id + suffix, words=tuple(words), box=box, band=_cut_band(line.band, box)
    )
    return replace(read, line=part, track=track.between(left, right))


def working_span(read: ReadLine, box: Box) -> tuple[float, float]:
    """Return the left and right, in working pixels, of a box on the page that lies along a line."""
    return working_spans(read, [box])[0]


def working_spans(read: ReadLine, boxes: Sequence[Box]) -> list[tuple[float, float]]:
    """Return the `working_span` of each box."""
    return _spans_along(read.line.band, boxes, read.track.left, read.track.right)


def cut_words(words: Sequence[Word], position: int) -> tuple[list[Word], list[Word]]:
    """Return the words before and after a position in their text, which has a space between words.

    A word is cut in two only beside a mark, as in "end.(more", where its characters show the place.
    """
    start = 0
    for n, word in enumerate(words):
        if position <= start:
            return list(words[:n]), list(words[n:])
        if position < start + len(word.text):
            before, after = _cut_word(word, position - start)
            return [*words[:n], *before], [*after, *words[n + 1 :]]
        start += len(word.text) + 1
    return list(words), []


def _cut_word(word: Word, position: int) -> tuple[list[Word], list[Word]]:
    head, tail = word.text[:position], word.text[position:]
    shapes = [character.text for character in word.characters]
    # Shapes are not in the order of the text, but they hold as many code points up to any mark.
    counts = [n for n in range(1, len(shapes)) if len("".join(shapes[:n])) == position]
    if not counts:
        return ([word], []) if len(head) > len(tail) else ([], [word])
    halves = [
        replace(
            word,
            id=word.id + suffix,
            text=text,
            box=Box.around(character.box for character in characters),
            characters=characters,
            alternatives=(),
        )
        for suffix, text, characters in (
            ("", head, word.characters[: counts[0]]),
            ("b", tail, word.characters[counts[0] :]),
        )
    ]
    return halves[:1], halves[1:]


def _spans_along(
    band: Band, boxes: Sequence[Box], start: float, end: float
) -> list[tuple[float, float]]:
    """Return where each box starts and ends along a band, whose own ends count as `start` and `end`.

    The band may run any way on the page.
    """
    first, last = band.points[0], band.points[-1]
    axis = 1 if abs(last[1] - first[1]) > abs(last[0] - first[0]) else 0
    origin, length = first[axis], last[axis] - first[axis] or 1
    near, far = (axis, axis + 2) if length > 0 else (axis + 2, axis)
    scale = (end - start) / length
    return [
        (start + (box[near] - origin) * scale, start + (box[far] - origin) * scale) for box in boxes
    ]


def _cut_band(band: Band, box: Box) -> Band:
    old = np.linspace(0, 1, len(band.points))
    [(start, end)] = _spans_along(band, [box], 0, 1)
    new = np.linspace(start, end, len(old))
    xs, ys = (
        np.interp(new, old, axis).round(1).tolist() for axis in zip(*band.points, strict=True)
    )
    return replace(band, points=tuple(zip(xs, ys, strict=True)))
