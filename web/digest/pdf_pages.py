"""Fill A4 pages from the top down with text and pictures. Lengths are in points from the top left.

Shaped Hindi cannot be searched or copied in most PDF readers. So the glyphs are drawn as outlines,
and the same words lie over them, unshaped and invisible, as in the searchable PDF of a scan.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pikepdf
from pikepdf import Dictionary, Name

from core.document import Band, Block, Box, Line, Page, Role, Word
from core.export.pdf_text import FONT_SIZE_TO_CORE, HiddenText
from store.reports.digest_pictures import Picture
from web.digest.typesetting import REGULAR, UNITS, SetWord, outline, wrap

WIDTH, HEIGHT, MARGIN = 595, 842, 44
TEXT_WIDTH, BOTTOM = WIDTH - 2 * MARGIN, HEIGHT - MARGIN - 8
LEADING = 1.5
INK, MUTED, ACCENT = "0.15 0.13 0.12", "0.38 0.35 0.32", "0.55 0.18 0.11"
MARKER, RULE = "1 0.89 0.48", "0.8 0.77 0.72"
# The hidden text's boxes are whole numbers, so it is laid out in this fraction of a point.
_HIDDEN_UNIT = 0.1


@dataclass(frozen=True)
class Style:
    size: float
    weight: int = REGULAR
    colour: str = INK

    @property
    def line_height(self) -> float:
        return self.size * LEADING


@dataclass
class Sheet:
    """What is on one page."""

    operators: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    glyphs: set[tuple[str, int]] = field(default_factory=set)
    pictures: list[Picture] = field(default_factory=list)

    def fill(self, left: float, top: float, width: float, height: float, colour: str) -> None:
        """Paint a rectangle."""
        corner = f"{left:.2f} {HEIGHT - top - height:.2f}"
        self.operators.append(f"{colour} rg {corner} {width:.2f} {height:.2f} re f")

    def write(self, words: Sequence[SetWord], left: float, top: float, style: Style) -> None:
        """Draw one line of text."""
        size, baseline = style.size, top + 1.08 * style.size
        for word in (word for word in words if word.is_marked):
            self.fill(left + word.left - 1, top + 0.1 * size, word.width + 2, 1.3 * size, MARKER)
        scale = size / UNITS
        self.operators.append(
            f"q {style.colour} rg {scale} 0 0 {scale} {left:.2f} {HEIGHT - baseline:.2f} cm"
        )
        for word in words:
            for glyph in word.glyphs:
                self.glyphs.add((glyph.font, glyph.number))
                shift = f"{word.left / scale + glyph.x:.0f} {glyph.y}"
                self.operators.append(f"q 1 0 0 1 {shift} cm /{glyph.font}-{glyph.number} Do Q")
        self.operators.append("Q")
        self.lines.append(_hidden_line(words, left, baseline, size))

    def place(self, picture: Picture, top: float, width: float, height: float) -> None:
        """Draw a picture at the left margin, in a thin frame."""
        self.fill(MARGIN - 0.5, top - 0.5, width + 1, height + 1, RULE)
        matrix = f"{width:.2f} 0 0 {height:.2f} {MARGIN} {HEIGHT - top - height:.2f}"
        self.operators.append(f"q {matrix} cm /Picture{len(self.pictures)} Do Q")
        self.pictures.append(picture)


def _hidden_line(words: Sequence[SetWord], left: float, baseline: float, size: float) -> Line:
    def box(word: SetWord) -> Box:
        edges = left + word.left, baseline - size, left + word.left + word.width, baseline
        return Box(*(round(edge / _HIDDEN_UNIT) for edge in edges))

    hidden = tuple(Word("", word.text, box(word), 1) for word in words)
    whole, middle = Box.around(w.box for w in hidden), (baseline - size / 4) / _HIDDEN_UNIT
    points = (whole.left, middle), (whole.right + 1, middle)
    return Line("", whole, hidden, Band(points, size / FONT_SIZE_TO_CORE / _HIDDEN_UNIT))


class Flow:
    """Pages that are filled in turn."""

    def __init__(self) -> None:
        self.sheets, self.top = [Sheet()], float(MARGIN)

    def make_room(self, height: float) -> None:
        """Start a new page, unless this one is empty or has so much room left."""
        if self.top + height > BOTTOM and self.top > MARGIN:
            self.sheets.append(Sheet())
            self.top = MARGIN

    def lines(self, lines: Sequence[Sequence[SetWord]], style: Style, indent: float = 0) -> None:
        """Add wrapped lines."""
        for line in lines:
            self.make_room(style.line_height)
            self.sheets[-1].write(line, MARGIN + indent, self.top, style)
            self.top += style.line_height

    def paragraph(self, text: str, style: Style) -> None:
        """Add text across the page."""
        self.lines(wrap(text, style.size, TEXT_WIDTH, style.weight), style)

    def at_right(self, text: str, style: Style) -> None:
        """Put a number at the right end of the next line."""
        self.make_room(style.line_height)
        [line] = wrap(text, style.size, TEXT_WIDTH, style.weight)
        width = line[-1].left + line[-1].width
        self.sheets[-1].write(line, WIDTH - MARGIN - width, self.top, style)


def add_pages(pdf: pikepdf.Pdf, sheets: Sequence[Sheet]) -> None:
    """Add the sheets to a PDF."""
    hidden, bounds = HiddenText(pdf), [-UNITS, -UNITS, 3 * UNITS, 2 * UNITS]
    forms = {
        glyph: pdf.make_stream(outline(*glyph), Subtype=Name.Form, BBox=bounds)
        for glyph in sorted({glyph for sheet in sheets for glyph in sheet.glyphs})
    }
    for sheet in sheets:
        objects = {f"/{font}-{number}": forms[font, number] for font, number in sheet.glyphs}
        objects |= {f"/Picture{n}": _image(pdf, one) for n, one in enumerate(sheet.pictures)}
        block = Block("", Role.BODY, Box(0, 0, 0, 0), tuple(sheet.lines))
        text = Page(1, round(WIDTH / _HIDDEN_UNIT), round(HEIGHT / _HIDDEN_UNIT), (block,))
        operators = [*sheet.operators, hidden.commands(text, _HIDDEN_UNIT)]
        page = pdf.add_blank_page(page_size=(WIDTH, HEIGHT))
        page.Resources = Dictionary(
            XObject=Dictionary(objects), Font=Dictionary(Hidden=hidden.font)
        )
        page.Contents = pdf.make_stream("\n".join(operators).encode())
    hidden.finish()


def _image(pdf: pikepdf.Pdf, picture: Picture) -> pikepdf.Stream:
    return pdf.make_stream(
        picture.jpeg,
        Subtype=Name.Image,
        Width=picture.size[0],
        Height=picture.size[1],
        ColorSpace=Name.DeviceRGB,
        BitsPerComponent=8,
        Filter=Name.DCTDecode,
    )
