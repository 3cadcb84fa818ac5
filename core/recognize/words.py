"""Decoded spans as words and characters, with their boxes on the original page."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import regex

from core.document import Box, Character, Choice, Word
from core.recognize.decode import SPACE, Span
from core.recognize.strips import FRAME
from core.script.printed import ALPHABET, shape_text
from core.segment.tracks import Track

# How far the marks reach above and below the middle of the core, in core heights.
ABOVE, BELOW = 0.95, 0.9
# A column of the strip holds ink if it is this dark somewhere.
INKED = 110
MAX_ALTERNATIVES = 4
_TEXTS = [shape_text(shape) for shape in ALPHABET]
_COLON = regex.compile(r"(?<=[\d\p{P}]|[ािीूेैोौं])ः(?!\p{L})|^ः")
# Visarga and colon are one shape in most type, so spelling decides.
_VISARGA = regex.compile(
    r"(?<=(?:^|\P{L})(?:अत|पुन|प्रात|प्राय|नम|स्वत|क्रमश|छ|शनै)|(?:त[या]|\p{L}{2}\p{M}*त|श)(?<=वत|णत|यत|लत|ंतत|षत|रश|दश)):"
    r"|(?<=^(?:दु|नि|अंत|मन)):(?=\p{L})"
)


@lru_cache(maxsize=50_000)
def spelt(text: str) -> str:
    return _VISARGA.sub("ः", _COLON.sub(":", text)) if ":" in text or "ः" in text else text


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
        lean = abs(b) * track.core * ABOVE
        self.lefts, self.rights = (
            np.clip(x + shift, 0, size[0] - 1).astype(int).tolist() for shift in (-lean, lean)
        )
        self.tops, self.bottoms = (
            np.clip(y + e * track.core * reach, 0, size[1] - 1).astype(int).tolist()
            for reach in (-ABOVE, BELOW)
        )
        self.inked = (strip[7:25].max(axis=0) > INKED).tobytes()

    def box(self, first: int, last: int) -> Box:
        tops, bottoms = self.tops, self.bottoms
        return Box(
            self.lefts[first],
            min(tops[first], tops[last]),
            self.rights[last] + 1,
            max(bottoms[first], bottoms[last]) + 1,
        )

    def gap(self, after: int, before: int) -> int:
        """The middle of the widest blank between two columns."""
        blanks = self.inked[after:before].split(b"\1")
        widest = max(blanks, key=len)
        return (
            self.inked.index(widest, after) + len(widest) // 2 if widest else (after + before) // 2
        )

    def trim(self, first: int, last: int) -> tuple[int, int]:
        start = self.inked.find(1, first, last + 1)
        return (start, self.inked.rfind(1, first, last + 1)) if start >= 0 else (first, last)


_Shape = tuple[int, int, list[tuple[int, float]]]


def _shapes(span: Span) -> list[list[_Shape]]:
    """For each word of the best reading, its shapes: column, class and the SVM's options."""
    words: list[list[_Shape]] = [[]]
    last, previous = 0, -2
    for (position, options), shape in zip(span.frames, span.readings[0].path, strict=True):
        if shape == SPACE:
            words.append([])
        elif shape and (shape != last or position != previous + 1):
            words[-1].append((position * FRAME + FRAME // 2, shape, options))
        elif shape and options[0][0] == shape and options[0][1] > dict(words[-1][-1][2])[shape]:
            words[-1][-1] = (words[-1][-1][0], shape, options)
        last, previous = shape, position
    return [word for word in words if word]


def place(
    spans: Sequence[Span], confidences: Sequence[float], ruler: Ruler, line_id: str
) -> tuple[Word, ...]:
    found: list[tuple[str, list[_Shape], float, tuple[Choice, ...]]] = []
    for span, confidence in zip(spans, confidences, strict=True):
        texts, shapes = span.readings[0].text.split(), _shapes(span)
        if len(texts) != len(shapes):
            texts, shapes = [" ".join(texts)], [[shape for word in shapes for shape in word]]
        others = zip(span.readings[1 : MAX_ALTERNATIVES + 1], span.shares[1:], strict=False)
        choices = tuple(
            Choice(spelt(r.text), round(share, 3))
            for r, share in others
            if r.text and len(texts) == 1
        )
        found += [
            (spelt(text), word, confidence, choices)
            for text, word in zip(texts, shapes, strict=True)
        ]
    words, start = [], 0
    for n, (text, own, confidence, choices) in enumerate(found):
        end = len(ruler.lefts) - 1
        if n + 1 < len(found):
            end = ruler.gap(own[-1][0], found[n + 1][1][0][0])
        first, last = ruler.trim(
            max(start, own[0][0] - 5 * FRAME), min(end, own[-1][0] + 5 * FRAME)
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


def _characters(shapes: list[_Shape], first: int, last: int, ruler: Ruler) -> tuple[Character, ...]:
    characters, start = [], first
    for n, (column, shape, options) in enumerate(shapes, 1):
        end = min(last, max(start, (column + shapes[n][0]) // 2)) if n < len(shapes) else last
        if len(options) == 1:
            character = Character(_TEXTS[shape], ruler.box(start, end), round(options[0][1], 3))
        else:
            others = tuple(
                Choice(_TEXTS[other], round(p, 3)) for other, p in options if other != shape
            )
            character = Character(
                _TEXTS[shape], ruler.box(start, end), round(dict(options)[shape], 3), others
            )
        characters.append(character)
        start = end
    return tuple(characters)
