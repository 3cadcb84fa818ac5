"""Draw text and pictures on the pages of a PDF. Lengths are in points from the top left.

Shaped Hindi cannot be searched or copied in most PDF readers. So the glyphs are drawn as outlines,
and the same words lie over them, unshaped and invisible, as in the searchable PDF of a scan.
"""

import zlib
from collections.abc import Sequence
from functools import cache

import pikepdf
from pikepdf import Dictionary, Name

from core.document import Band, Block, Box, Line, Page, Role, Word
from core.export.pdf_text import FONT_SIZE_TO_CORE, HiddenText
from store.rendering.report import Clipping
from store.rendering.styles import HEIGHT, MARKER, RULE, WIDTH
from store.rendering.typesetting import UNITS, SetWord, outline

# How far a line's baseline is below its top, in sizes of the type.
BASELINE = 1.03
# The hidden text's boxes are whole numbers, so it is laid out in this fraction of a point.
_HIDDEN_UNIT = 0.1


@cache
def _colour(code: str) -> str:
    return " ".join(f"{part / 255:.3f}" for part in bytes.fromhex(code)) + " rg"


class Sheet:
    """What is drawn on one page."""

    def __init__(self) -> None:
        self.operators: list[str] = []
        self.lines: list[Line] = []
        self.glyphs: set[tuple[str, int]] = set()
        self.clippings: list[Clipping] = []

    def fill(self, left: float, top: float, width: float, height: float, colour: str) -> None:
        """Paint a rectangle."""
        corner = f"{left:.2f} {HEIGHT - top - height:.2f}"
        self.operators.append(f"{_colour(colour)} {corner} {width:.2f} {height:.2f} re f")

    def write(
        self, words: Sequence[SetWord], left: float, top: float, size: float, colour: str
    ) -> None:
        """Draw one line of text."""
        if not words:
            return
        for word in (word for word in words if word.is_marked):
            self.fill(left + word.left - 1, top + 0.08 * size, word.width + 2, 1.26 * size, MARKER)
        scale, baseline = size / UNITS, top + BASELINE * size
        self.operators.append(
            f"q {_colour(colour)} {scale} 0 0 {scale} {left:.2f} {HEIGHT - baseline:.2f} cm"
        )
        # Each glyph is placed from the one before, as the same steps recur and compress well.
        x = y = 0
        for word in words:
            start = round(word.left / scale)
            for font, number, across, up in word.glyphs:
                self.glyphs.add((font, number))
                self.operators.append(
                    f"1 0 0 1 {start + across - x} {up - y} cm /{font}-{number} Do"
                )
                x, y = start + across, up
        self.operators.append("Q")
        self.lines.append(_hidden_line(words, left, baseline, size))

    def place(
        self, clipping: Clipping, left: float, top: float, width: float, height: float
    ) -> None:
        """Draw a clipping in a thin frame."""
        self.fill(left - 0.5, top - 0.5, width + 1, height + 1, RULE)
        matrix = f"{width:.2f} 0 0 {height:.2f} {left:.2f} {HEIGHT - top - height:.2f}"
        self.operators.append(f"q {matrix} cm /Picture{len(self.clippings)} Do Q")
        self.clippings.append(clipping)


def _hidden_line(words: Sequence[SetWord], left: float, baseline: float, size: float) -> Line:
    def box(word: SetWord) -> Box:
        edges = left + word.left, baseline - size, left + word.left + word.width, baseline
        return Box(*(round(edge / _HIDDEN_UNIT) for edge in edges))

    hidden = tuple(Word("", word.text, box(word), 1) for word in words)
    whole, middle = Box.around(w.box for w in hidden), (baseline - size / 4) / _HIDDEN_UNIT
    points = (whole.left, middle), (whole.right + 1, middle)
    return Line("", whole, hidden, Band(points, size / FONT_SIZE_TO_CORE / _HIDDEN_UNIT))


class SheetWriter:
    """Adds sheets to a PDF one by one. They share their glyphs and the hidden text's font."""

    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf, self._hidden = pdf, HiddenText(pdf)
        self._glyph = cache(self._new_glyph)

    def add(self, sheet: Sheet) -> None:
        """Add a sheet as the next page."""
        objects = {f"/{font}-{n}": self._glyph(font, n) for font, n in sorted(sheet.glyphs)}
        objects |= {f"/Picture{n}": self._image(one) for n, one in enumerate(sheet.clippings)}
        block = Block("", Role.BODY, Box(0, 0, 0, 0), tuple(sheet.lines))
        text = Page(1, round(WIDTH / _HIDDEN_UNIT), round(HEIGHT / _HIDDEN_UNIT), (block,))
        operators = "\n".join([*sheet.operators, self._hidden.commands(text, _HIDDEN_UNIT)])
        page = self._pdf.add_blank_page(page_size=(WIDTH, HEIGHT))
        fonts = Dictionary(Hidden=self._hidden.font)
        page.Resources = Dictionary(XObject=Dictionary(objects), Font=fonts)
        compressed = zlib.compress(operators.encode())
        page.Contents = self._pdf.make_stream(compressed, Filter=Name.FlateDecode)

    def finish(self) -> None:
        """Complete the PDF, once it has all its sheets."""
        self._hidden.finish()

    def _new_glyph(self, font: str, number: int) -> pikepdf.Stream:
        bounds = [-UNITS, -UNITS, 3 * UNITS, 2 * UNITS]
        return self._pdf.make_stream(outline(font, number), Subtype=Name.Form, BBox=bounds)

    def _image(self, clipping: Clipping) -> pikepdf.Stream:
        return self._pdf.make_stream(
            clipping.jpeg,
            Subtype=Name.Image,
            Width=clipping.size[0],
            Height=clipping.size[1],
            ColorSpace=Name.DeviceRGB,
            BitsPerComponent=8,
            Filter=Name.DCTDecode,
        )
