"""A digest as a PDF: a title page with the contents, and then each entry with its clipping."""

from collections.abc import Mapping, Sequence
from typing import IO, BinaryIO, NamedTuple, cast

import pikepdf
from flask_babel import gettext
from pikepdf import Dictionary, Name

from store.reports.digest_entries import Clipping, Digest
from store.reports.digest_pictures import Picture
from web.digest import wording
from web.digest.pdf_pages import (
    ACCENT,
    BOTTOM,
    HEIGHT,
    MARGIN,
    MUTED,
    RULE,
    TEXT_WIDTH,
    WIDTH,
    Flow,
    Style,
    add_pages,
)
from web.digest.typesetting import BOLD, wrap

TITLE, SECTION, HEADLINE = Style(22, BOLD, ACCENT), Style(13, BOLD), Style(15, BOLD)
TEXT, NOTE, SMALL = Style(11), Style(11, colour=ACCENT), Style(9.5, colour=MUTED)
GAP = 10
# The room for a number at either end of a line of the contents.
NUMBER_WIDTH = 26
# A clipping may shrink to this share of its size to stay on the page of its headline.
MIN_SHRINK = 0.7


class Place(NamedTuple):
    """The index of a page, and a distance from its top."""

    sheet: int
    top: float


def write(digest: Digest, pictures: Mapping[int, Picture], out: IO[bytes]) -> None:
    """Write the PDF. `pictures` holds the clipping of each part, by the id of its row."""
    body = Flow()
    starts = [
        _add_entry(body, number, entry, [pictures[part.row.id] for part in entry.parts])
        for number, entry in enumerate(digest.entries, 1)
    ]
    # The contents give page numbers, which depend on how long the contents are.
    front_pages = len(_front(digest, starts)[0].sheets)
    starts = [Place(front_pages + start.sheet, start.top) for start in starts]
    front, rows = _front(digest, starts)
    sheets = front.sheets + (body.sheets if starts else [])
    title = wording.title(digest)
    for number, sheet in enumerate(sheets, 1):
        footer = wrap(f"{number} / {len(sheets)} · {title}", SMALL.size, TEXT_WIDTH)[0]
        sheet.write(footer, MARGIN, BOTTOM + GAP, SMALL)
    with pikepdf.new() as pdf:
        add_pages(pdf, sheets)
        _add_links(pdf, digest, rows, starts)
        pdf.docinfo.Title = title
        pdf.save(cast(BinaryIO, out), object_stream_mode=pikepdf.ObjectStreamMode.generate)


def _front(digest: Digest, starts: Sequence[Place]) -> tuple[Flow, list[Place]]:
    """Return the title page with the contents, and where each line of the contents starts."""
    flow, rows = Flow(), []
    flow.paragraph(wording.title(digest), TITLE)
    flow.paragraph(wording.subtitle(digest), TEXT)
    for sentence in wording.omissions(digest):
        flow.paragraph(sentence, NOTE)
    if not digest.entries:
        return flow, []
    _add_section(flow, gettext("By paper"))
    for name, count in wording.papers(digest):
        flow.paragraph(f"{name}: {count}", TEXT)
    _add_section(flow, gettext("Contents"))
    width = TEXT_WIDTH - 2 * NUMBER_WIDTH
    for number, (entry, start) in enumerate(zip(digest.entries, starts, strict=True), 1):
        headline = wrap(wording.heading(entry), TEXT.size, width)[:2]
        flow.make_room(len(headline) * TEXT.line_height + SMALL.line_height)
        rows.append(Place(len(flow.sheets) - 1, flow.top))
        flow.sheets[-1].write(wrap(f"{number}.", TEXT.size, width)[0], MARGIN, flow.top, TEXT)
        flow.at_right(str(start.sheet + 1), TEXT)
        flow.lines(headline, TEXT, NUMBER_WIDTH)
        flow.lines(wrap(wording.citation(entry), SMALL.size, width)[:1], SMALL, NUMBER_WIDTH)
        flow.top += GAP / 4
    return flow, rows


def _add_section(flow: Flow, name: str) -> None:
    flow.top += GAP
    flow.make_room(SECTION.line_height + 3 * TEXT.line_height)
    flow.paragraph(name, SECTION)


def _add_entry(flow: Flow, number: int, entry: Clipping, pictures: Sequence[Picture]) -> Place:
    """Add an entry, and return where it starts."""
    lead = f"{number}. "
    marks = [(start + len(lead), end + len(lead)) for start, end in entry.headline[1]]
    also = (gettext("Also in: %(where)s", where=wording.copy_line(entry, c)) for c in entry.copies)
    texts = [
        (lead + wording.heading(entry), marks, HEADLINE),
        *((line, [], SMALL) for line in (wording.citation(entry), *also)),
        (*entry.summary, TEXT),
        *((line, [], NOTE) for line in entry.note.splitlines()),
    ]
    paragraphs = [
        (wrap(t, style.size, TEXT_WIDTH, style.weight, m), style) for t, m, style in texts
    ]
    text_height = sum(len(lines) * style.line_height for lines, style in paragraphs)
    flow.make_room(3 * GAP + text_height + MIN_SHRINK * _size(pictures[0])[1])
    if flow.top > MARGIN:
        flow.sheets[-1].fill(MARGIN, flow.top + GAP / 2, TEXT_WIDTH, 0.6, RULE)
        flow.top += 2 * GAP
    start = Place(len(flow.sheets) - 1, flow.top)
    for lines, style in paragraphs:
        flow.lines(lines, style)
    for picture in pictures:
        width, height = _size(picture)
        flow.top += GAP / 2
        flow.make_room(MIN_SHRINK * height)
        share = min(1, (BOTTOM - flow.top) / height)
        flow.sheets[-1].place(picture, flow.top, share * width, share * height)
        flow.top += share * height + GAP / 2
    return start


def _size(picture: Picture) -> tuple[float, float]:
    """Return a picture's size on a page that has nothing else."""
    slope = picture.size[1] / picture.size[0]
    width = min(picture.width, TEXT_WIDTH, (BOTTOM - MARGIN) / slope)
    return width, width * slope


def _add_links(
    pdf: pikepdf.Pdf, digest: Digest, rows: Sequence[Place], starts: Sequence[Place]
) -> None:
    """Give each entry a bookmark, and a link from its line of the contents."""
    with pdf.open_outline() as bookmarks:
        for entry, row, start in zip(digest.entries, rows, starts, strict=True):
            target = pikepdf.Array([pdf.pages[start.sheet].obj, Name.XYZ, 0, HEIGHT - start.top, 0])
            bookmarks.root.append(pikepdf.OutlineItem(wording.heading(entry), target))
            top = HEIGHT - row.top
            area = [MARGIN, top - TEXT.line_height - SMALL.line_height, WIDTH - MARGIN, top]
            link = Dictionary(Subtype=Name.Link, Rect=area, Border=[0, 0, 0], Dest=target)
            page = pdf.pages[row.sheet]
            page.Annots = [*page.get("/Annots", []), pdf.make_indirect(link)]
