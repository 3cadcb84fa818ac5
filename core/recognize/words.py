"""Decoded spans as words and characters, with their boxes on the original page."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from core.document import Box, Character, Choice, Word
from core.recognize.beam_search import SPACE
from core.recognize.confidence import UNKNOWN_CONFIDENCE
from core.recognize.decode import Span
from core.recognize.frames import Shape, collapse
from core.recognize.strips import FRAME
from core.script.printed import ALPHABET, CLASS_OF, UNKNOWN, shape_text
from core.segment.tracks import Track

# How far the marks reach above and below the middle of the core, in core heights.
ABOVE, BELOW = 0.95, 0.9
# A column of the strip holds ink if it is this dark somewhere.
INKED = 110
MAX_ALTERNATIVES = 4
# A character's alternatives are listed from this probability.
MIN_ALTERNATIVE = 0.01
_TEXTS = [shape_text(shape) for shape in ALPHABET]
_UNKNOWN = CLASS_OF[UNKNOWN]


class Ruler:
    """Turns columns of one strip into boxes on the page."""

    def __init__(
        self,
        track: Track,
        xs: np.ndarray,
        strip: np.ndarray,
        to_page: np.ndarray,
        size: tuple[int, int],
    ) -> None:
        (a, b, c), (d, e, f) = to_page.tolist()
        ys = track.y_at(xs)
        x, y = a * xs + b * ys + c, d * xs + e * ys + f
        above, below = -ABOVE * track.core, BELOW * track.core
        (left, right), (top, bottom) = (sorted((k * above, k * below)) for k in (b, e))
        edges = np.array([x + left, y + top, x + right, y + bottom], int)
        # On a turned part of the page, columns do not run from left to right.
        self.runs_rightwards = a > abs(d)
        width, height = size
        edges = np.minimum(np.maximum(edges, 0), [[width - 1], [height - 1]] * 2)
        edges[2:] += 1
        self.lefts, self.tops, self.rights, self.bottoms = (row.data for row in edges)
        self.inked = (strip[7:25].max(axis=0) > INKED).tobytes()

    def box(self, first: int, last: int) -> Box:
        """Return the box of the columns from the first to the last."""
        return Box(
            min(self.lefts[first], self.lefts[last]),
            min(self.tops[first], self.tops[last]),
            max(self.rights[first], self.rights[last]),
            max(self.bottoms[first], self.bottoms[last]),
        )

    def gap(self, after: int, before: int) -> int:
        """Return the middle of the widest blank between two columns."""
        blanks = self.inked[after:before].split(b"\1")
        widest = max(blanks, key=len)
        return (
            self.inked.index(widest, after) + len(widest) // 2 if widest else (after + before) // 2
        )

    def trim(self, first: int, last: int) -> tuple[int, int]:
        """Return the first and last inked columns within these, or these if none is inked."""
        start = self.inked.find(1, first, last + 1)
        return (start, self.inked.rfind(1, first, last + 1)) if start >= 0 else (first, last)


def _shapes(span: Span) -> list[list[Shape]]:
    """Return the shapes of each word of the best reading."""
    words: list[list[Shape]] = [[]]
    for shape in collapse(span.frames, span.readings[0].path):
        if shape[0] == SPACE:
            words.append([])
        else:
            words[-1].append(shape)
    return [word for word in words if word]


def _column(shape: Shape) -> int:
    """Return the strip's column in the middle of a shape's first frame."""
    return shape[1] * FRAME + FRAME // 2


def place(
    spans: Sequence[Span], confidences: Sequence[float], ruler: Ruler, line_id: str
) -> tuple[Word, ...]:
    """Return the words of one line, each with its box and its characters."""
    found: list[tuple[str, list[Shape], float, tuple[Choice, ...]]] = []
    for span, confidence in zip(spans, confidences, strict=True):
        texts, shapes = span.readings[0].text.split(), _shapes(span)
        if len(texts) != len(shapes):
            texts, shapes = [" ".join(texts)], [[shape for word in shapes for shape in word]]
        choices = _alternatives(span) if len(texts) == 1 and len(span.readings) > 1 else ()
        for text, word in zip(texts, shapes, strict=True):
            found.append((text, word, confidence, choices))
    words, start = [], 0
    for n, (text, own, confidence, choices) in enumerate(found):
        end = len(ruler.lefts) - 1
        if n + 1 < len(found):
            end = ruler.gap(_column(own[-1]), _column(found[n + 1][1][0]))
        first, last = ruler.trim(
            max(start, _column(own[0]) - 5 * FRAME), min(end, _column(own[-1]) + 5 * FRAME)
        )
        words.append(
            Word(
                f"{line_id}w{n + 1}",
                text,
                ruler.box(first, last),
                confidence,
                _characters(own, first, last, ruler),
                choices,
            )
        )
        start = end
    return tuple(words)


def _alternatives(span: Span) -> tuple[Choice, ...]:
    others = zip(span.readings[1 : MAX_ALTERNATIVES + 1], span.shares[1:], strict=False)
    return tuple(Choice(other.text, round(share, 3)) for other, share in others if other.text)


def _characters(shapes: list[Shape], first: int, last: int, ruler: Ruler) -> tuple[Character, ...]:
    """Return a word's characters, each of which reaches half-way to its neighbours."""
    characters, start = [], first
    ends = [(shape[1] + following[1] + 1) * FRAME // 2 for shape, following in pairwise(shapes)]
    for (shape, _, probability, options), middle in zip(shapes, [*ends, last], strict=True):
        end = start if middle < start else last if middle > last else middle
        if ruler.runs_rightwards:
            box = Box(
                ruler.lefts[start], ruler.tops[start], ruler.rights[end], ruler.bottoms[start]
            )
        else:
            box = ruler.box(start, end)
        others: tuple[Choice, ...] = ()
        if len(options) > 1:
            others = tuple(
                Choice(_TEXTS[other], _rounded(p))
                for other, p in options
                if other != shape and p >= MIN_ALTERNATIVE
            )
        if shape == _UNKNOWN:
            probability = min(probability, UNKNOWN_CONFIDENCE)
        characters.append(Character(_TEXTS[shape], box, _rounded(probability), others))
        start = end
    return tuple(characters)


def _rounded(probability: float) -> float:
    """Round to two places, several times faster than round(). More would only be noise to store."""
    return int(probability * 100 + 0.5) / 100
