"""Shape and wrap text in the bundled Mukta font, with HarfBuzz. Lengths are in points."""

import io
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import regex
import uharfbuzz
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont

FONTS = Path(__file__).parents[2] / "store" / "rendering" / "fonts"
REGULAR, BOLD = 400, 600
# Outlines and advances are in so many units to the type's size.
UNITS = 1000
SPACE = 0.26
_RUNS = regex.compile(r"(?P<devanagari>[\u0900-\u097f\u200c\u200d₹]+)|[^\u0900-\u097f₹]+")
_WORD = regex.compile(r"[^\s\p{Cc}]+")


@dataclass(frozen=True)
class Glyph:
    """A glyph of a font file, and where it stands in its word, in UNITS."""

    font: str
    number: int
    x: int
    y: int


@dataclass(frozen=True)
class SetWord:
    """A word in its line."""

    text: str
    glyphs: tuple[Glyph, ...]
    left: float
    width: float
    is_marked: bool


@cache
def _font(name: str) -> uharfbuzz.Font:
    # HarfBuzz does not read the compressed fonts that browsers are sent.
    unpacked = TTFont(FONTS / f"{name}.woff2", recalcBBoxes=False)
    unpacked.flavor = None
    unpacked.save(file := io.BytesIO())
    font = uharfbuzz.Font(uharfbuzz.Face(file.getvalue()))
    font.scale = UNITS, UNITS
    return font


def _drawable(text: str, font: uharfbuzz.Font) -> str:
    """Return a text without the accents that the font lacks."""
    return "".join(
        letter if font.get_nominal_glyph(ord(letter)) else unicodedata.normalize("NFD", letter)[0]
        for letter in unicodedata.normalize("NFC", text)
    )


@lru_cache(maxsize=20_000)
def _shaped(word: str, weight: int) -> tuple[tuple[Glyph, ...], int]:
    """Return a word's glyphs and its width, in UNITS."""
    glyphs, x = [], 0
    for run in _RUNS.finditer(word):
        name = f"mukta-{'devanagari' if run['devanagari'] else 'latin'}-{weight}"
        buffer = uharfbuzz.Buffer()
        buffer.add_str(run[0] if run["devanagari"] else _drawable(run[0], _font(name)))
        buffer.guess_segment_properties()
        uharfbuzz.shape(_font(name), buffer)
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            glyphs.append(Glyph(name, info.codepoint, x + place.x_offset, place.y_offset))
            x += place.x_advance
    return tuple(glyphs), x


def wrap(
    text: str, size: float, width: float, weight: int = REGULAR, marks: Sequence[Sequence[int]] = ()
) -> list[list[SetWord]]:
    """Return a paragraph's lines. A word is marked if it overlaps one of the spans in `marks`."""
    lines: list[list[SetWord]] = []
    left = width
    for found in _WORD.finditer(text):
        is_marked = any(start < found.end() and found.start() < end for start, end in marks)
        for piece in _fitting(found[0], weight, width * UNITS / size):
            glyphs, units = _shaped(piece, weight)
            if not lines or left + units * size / UNITS > width:
                lines.append([])
                left = 0
            lines[-1].append(SetWord(piece, glyphs, left, units * size / UNITS, is_marked))
            left += (units / UNITS + SPACE) * size
    return lines


def _fitting(word: str, weight: int, units: float) -> Iterator[str]:
    """Yield a word or, if it is longer than a line, pieces of it that fit."""
    if _shaped(word, weight)[1] <= units:
        yield word
        return
    piece = ""
    for letter in regex.findall(r"\X", word):
        if piece and _shaped(piece + letter, weight)[1] > units:
            yield piece
            piece = ""
        piece += letter
    yield piece


class _PdfPen(BasePen):
    """Collects an outline as PDF path operators. The names of its methods are fontTools'."""

    def __init__(self) -> None:
        super().__init__()
        self.operators: list[str] = []

    def _add(self, operator: str, *points: tuple[float, float]) -> None:
        self.operators.append(" ".join([*(f"{x:.0f} {y:.0f}" for x, y in points), operator]))

    def _moveTo(self, point: tuple[float, float]) -> None:
        self._add("m", point)

    def _lineTo(self, point: tuple[float, float]) -> None:
        self._add("l", point)

    def _curveToOne(self, *points: tuple[float, float]) -> None:
        self._add("c", *points)

    def _closePath(self) -> None:
        self._add("h")


@cache
def outline(font: str, number: int) -> bytes:
    """Return the PDF operators that fill a glyph, in UNITS."""
    _font(font).draw_glyph_with_pen(number, pen := _PdfPen())
    return " ".join([*pen.operators, "f"] if pen.operators else []).encode()
