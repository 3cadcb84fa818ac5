"""A report as a Word file, whose rows of cards are tables without borders.

It is arranged as the PDF is. Its text is in the reader's own fonts, so Word breaks the pages.
"""

import zipfile
from collections.abc import Iterable
from itertools import count
from typing import IO, TypeVar

from store.rendering import arranging, styles
from store.rendering.composing import compose
from store.rendering.paragraphs import height_of, on_one_sheet
from store.rendering.report import Report
from store.rendering.templating import template
from store.rendering.wording import Wording

Thing = TypeVar("Thing")

# Other fonts break lines elsewhere, so a sheet is planned to be only this full.
ROOM = 0.95 * styles.TEXT_HEIGHT
# The file's parts, and the template of each.
PARTS = {
    "[Content_Types].xml": "content_types.xml",
    "_rels/.rels": "package_relationships.xml",
    "docProps/core.xml": "properties.xml",
    "word/document.xml": "document.xml",
    "word/_rels/document.xml.rels": "relationships.xml",
    "word/styles.xml": "styles.xml",
    "word/settings.xml": "settings.xml",
    "word/footer.xml": "footer.xml",
}


def write(report: Report, out: IO[bytes]) -> None:
    """Write the Word file."""
    composition = compose(report)
    front = (
        on_one_sheet(composition.front, ROOM) if composition.has_first_page else composition.front
    )
    front_height = height_of(front, styles.TEXT_WIDTH)
    starts_new_page = composition.has_first_page and front_height <= ROOM
    first_room = 0 if starts_new_page else ROOM - front_height % ROOM
    # LibreOffice leaves pages half empty round tables that hold tables.
    sheets = arranging.arrange(composition.cards, first_room, ROOM, may_nest=False)
    paragraphs = [*front, *list(composition.paragraphs())[len(front) :]]
    clippings = _numbered(card.clipping for card in composition.cards if card.clipping)
    values = {
        "composition": composition,
        "front": front,
        "starts_new_page": starts_new_page,
        "rows": [row for rows in sheets for row in rows],
        "used_styles": dict.fromkeys([*(one.style for one in paragraphs), styles.FOOTER]),
        "anchors": _numbered(one.anchor for one in paragraphs if one.anchor),
        "urls": _numbered(one.url for one in paragraphs if one.url),
        "clippings": clippings,
        "picture_name": Wording(report.language).gettext("The clipping"),
        "arranging": arranging,
        "next_drawing": count(1).__next__,
    }
    with zipfile.ZipFile(out, "w") as archive:
        # A bare ZipInfo has a fixed date.
        for name, source in PARTS.items():
            text = template(f"word/{source}").render(values).strip()
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
        for clipping, number in clippings.items():
            archive.writestr(zipfile.ZipInfo(f"word/media/clipping{number}.jpeg"), clipping.jpeg)


def _numbered(things: Iterable[Thing]) -> dict[Thing, int]:
    """Return a number from 1 for each different thing."""
    return {thing: number for number, thing in enumerate(dict.fromkeys(things), 1)}
