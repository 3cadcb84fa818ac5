"""A report as one HTML file that holds its pictures and fonts."""

import base64
from collections.abc import Iterator
from typing import IO

from store.rendering.composing import compose
from store.rendering.report import Report
from store.rendering.templating import template
from store.rendering.typesetting import BOLD, FONTS, LATIN_FONT, REGULAR, SCRIPT_FONTS
from store.rendering.wording import Wording


def write(report: Report, out: IO[bytes]) -> None:
    """Write the HTML."""
    composition = compose(report)
    paragraphs = list(composition.paragraphs())
    page = template("report.html").generate(
        composition=composition,
        used_styles=dict.fromkeys(one.style for one in paragraphs),
        fonts=_fonts({letter for one in paragraphs for letter in one.text}),
        picture_name=Wording(report.language).gettext("The clipping"),
        base64=lambda data: base64.b64encode(data).decode(),
    )
    out.writelines(piece.encode() for piece in page)


def _fonts(letters: set[str]) -> Iterator[tuple[int, str | None, bytes]]:
    """Yield the weight, the range of code points and the file of each font that the text needs."""
    ranges: dict[str, str | None] = {LATIN_FONT: None}
    for name, (low, high) in SCRIPT_FONTS.items():
        if any(low <= letter <= high for letter in letters):
            ranges[name] = f"U+{ord(low):04X}-{ord(high):04X}, U+200C-200D, U+20B9"
    for name, code_points in ranges.items():
        for weight in (REGULAR, BOLD):
            yield weight, code_points, (FONTS / f"{name}-{weight}.woff2").read_bytes()
