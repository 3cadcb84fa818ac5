"""A report as a PDF: the front, and then the sheets of clippings. Lengths are in points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO, BinaryIO, NamedTuple, cast
from urllib.parse import quote

import pikepdf
from pikepdf import Dictionary, Name

from store.rendering import styles
from store.rendering.arranging import CARD_GAP, CLIPPING_GAP, GUTTER, Cell, Row, arrange
from store.rendering.composing import Composition, Paragraph, compose
from store.rendering.paragraphs import (
    PADDING,
    badge_words,
    height_of,
    lines_of,
    on_one_sheet,
    padding_of,
)
from store.rendering.pdf_sheets import Sheet, SheetWriter
from store.rendering.report import Clipping, Report
from store.rendering.styles import FOOTER, HEIGHT, MARGIN, TEXT_HEIGHT, TEXT_WIDTH
from store.rendering.typesetting import line_width, wrap
from store.rendering.wording import dotted

BOTTOM = MARGIN + TEXT_HEIGHT
# The footer's distance from the text, and the room that it leaves for the page's number.
FOOTER_GAP, FOOTER_NUMBER_WIDTH = 12, 60


class Placed(NamedTuple):
    """A paragraph, and its rectangle with the space before it."""

    paragraph: Paragraph
    left: float
    top: float
    width: float
    height: float


@dataclass
class Plan:
    """Where everything stands on one sheet. All sheets are planned before any can cite another."""

    paragraphs: list[Placed] = field(default_factory=list)
    clippings: list[tuple[Clipping, float, float, float, float]] = field(default_factory=list)
    rules: list[tuple[float, float, float]] = field(default_factory=list)

    def add(self, paragraphs: Sequence[Paragraph], left: float, top: float, width: float) -> float:
        """Place paragraphs under each other, and return where they end."""
        for paragraph in paragraphs:
            height = height_of([paragraph], width)
            self.paragraphs.append(Placed(paragraph, left, top, width, height))
            top += height
        return top


# For each anchor, the index of its sheet and its distance from the top.
Places = dict[str, tuple[int, float]]


def write(report: Report, out: IO[bytes]) -> None:
    """Write the PDF."""
    composition = compose(report)
    plans = _plan(composition)
    places = {
        placed.paragraph.anchor: (index, placed.top)
        for index, plan in enumerate(plans)
        for placed in plan.paragraphs
        if placed.paragraph.anchor
    }
    with pikepdf.new() as pdf:
        writer, section = SheetWriter(pdf), ""
        for number, plan in enumerate(plans, 1):
            sheet = _drawn(plan, places)
            names = [
                p.paragraph.text for p in plan.paragraphs if p.paragraph.style == styles.SECTION
            ]
            section = names[-1] if names else section
            _draw_footer(sheet, dotted((composition.caption, section)), f"{number} / {len(plans)}")
            writer.add(sheet)
        writer.finish()
        _add_links(pdf, plans, places)
        _add_bookmarks(pdf, composition, places)
        pdf.docinfo.Title, pdf.Root.Lang = composition.title, composition.language
        streams = pikepdf.ObjectStreamMode.generate
        pdf.save(cast(BinaryIO, out), object_stream_mode=streams, deterministic_id=True)


def _plan(composition: Composition) -> list[Plan]:
    plans, top = [Plan()], float(MARGIN)
    front = on_one_sheet(composition.front) if composition.has_first_page else composition.front
    for group in _kept_together(front):
        if top > MARGIN and top + height_of(group, TEXT_WIDTH) > BOTTOM:
            plans.append(Plan())
            top = MARGIN
        top = plans[-1].add(group, MARGIN, top, TEXT_WIDTH)
    room = 0 if composition.has_first_page and len(plans) == 1 else BOTTOM - top
    for index, rows in enumerate(arrange(composition.cards, room)):
        if index:
            plans.append(Plan())
            top = MARGIN - CARD_GAP / 2
        for row in rows:
            _plan_row(plans[-1], row, top)
            top += row.height
    return plans


def _kept_together(paragraphs: Sequence[Paragraph]) -> Iterator[list[Paragraph]]:
    group = []
    for paragraph in paragraphs:
        group.append(paragraph)
        if not paragraph.style.keeps_with_next:
            yield group
            group = []
    yield group


def _plan_row(plan: Plan, row: Row, top: float) -> None:
    is_under_something = top > MARGIN
    if heading := row.first.heading:
        top, is_under_something = plan.add([heading], MARGIN, top + CARD_GAP, TEXT_WIDTH), False
    left = float(MARGIN)
    for column in row.columns:
        cell_top = top
        for index, cell in enumerate(column.cells):
            if (index or is_under_something) and not cell.card.is_mention:
                plan.rules.append((left, cell_top + cell.gap * 0.65, column.width))
            _plan_cell(plan, cell, left, cell_top + cell.gap)
            cell_top += cell.height
        left += column.width + GUTTER


def _plan_cell(plan: Plan, cell: Cell, left: float, top: float) -> None:
    bottom = plan.add(cell.card.paragraphs, left, top, cell.text_width)
    if cell.card.clipping:
        x, y = (left + cell.text_width + GUTTER, top) if cell.is_beside else (left, bottom)
        plan.clippings.append((cell.card.clipping, x, y + CLIPPING_GAP, *cell.picture))


def _drawn(plan: Plan, places: Places) -> Sheet:
    sheet = Sheet()
    for rule in plan.rules:
        sheet.fill(*rule, 0.5, styles.RULE)
    for placed in plan.paragraphs:
        _draw_paragraph(sheet, placed, places)
    for clipping in plan.clippings:
        sheet.place(*clipping)
    return sheet


def _draw_paragraph(sheet: Sheet, placed: Placed, places: Places) -> None:
    paragraph, left, top, width, height = placed
    style, bottom, right = paragraph.style, top + height, left + width
    top += style.space_before
    if style.is_shaded:
        sheet.fill(left, top, width, bottom - top, styles.SHADE)
    if style.rule:
        sheet.fill(left, bottom - style.rule, width, style.rule, styles.ACCENT)
    left, top = left + padding_of(paragraph), top + padding_of(paragraph)
    number = wrap(paragraph.number, style.size, width, style.weight)[0]
    sheet.write(number, left, top, style.size, styles.ACCENT)
    left += style.indent
    if paragraph.badge:
        words = badge_words(paragraph)
        sheet.fill(
            left, top, line_width(words) + 2 * PADDING, style.line_height, paragraph.badge[1]
        )
        sheet.write(words, left + PADDING, top, style.size, styles.PAPER)
    lines = lines_of(paragraph, width)
    for index, line in enumerate(lines):
        sheet.write(line, left, top + index * style.line_height, style.size, style.colour)
    if paragraph.target:
        # The page's number ends the last line, and a fine rule leads the eye to it.
        top += (len(lines) - 1) * style.line_height + style.size - FOOTER.size
        start = _draw_at_right(sheet, str(places[paragraph.target][0] + 1), right, top)
        end = left + line_width(lines[-1]) + PADDING
        sheet.fill(end, top + FOOTER.size, max(0, start - PADDING - end), 0.3, styles.RULE)


def _draw_at_right(sheet: Sheet, text: str, right: float, top: float) -> float:
    """Draw a page's number so that it ends at `right`, and return where it starts."""
    words = wrap(text, FOOTER.size, TEXT_WIDTH)[0]
    sheet.write(words, right - line_width(words), top, FOOTER.size, FOOTER.colour)
    return right - line_width(words)


def _draw_footer(sheet: Sheet, caption: str, number: str) -> None:
    words = wrap(caption, FOOTER.size, TEXT_WIDTH - FOOTER_NUMBER_WIDTH)[0]
    sheet.write(words, MARGIN, BOTTOM + FOOTER_GAP, FOOTER.size, FOOTER.colour)
    _draw_at_right(sheet, number, MARGIN + TEXT_WIDTH, BOTTOM + FOOTER_GAP)


def _destination(pdf: pikepdf.Pdf, place: tuple[int, float]) -> pikepdf.Array:
    return pikepdf.Array([pdf.pages[place[0]].obj, Name.XYZ, 0, HEIGHT - place[1] + CARD_GAP, 0])


def _add_links(pdf: pikepdf.Pdf, plans: Sequence[Plan], places: Places) -> None:
    for page, plan in zip(pdf.pages, plans, strict=True):
        links = []
        for paragraph, left, top, width, height in plan.paragraphs:
            if paragraph.target:
                action = Dictionary(S=Name.GoTo, D=_destination(pdf, places[paragraph.target]))
            elif paragraph.url:
                action = Dictionary(S=Name.URI, URI=quote(paragraph.url, safe="%/:?=&#[]@"))
            else:
                continue
            area = [left, HEIGHT - top - height, left + width, HEIGHT - top]
            link = Dictionary(Subtype=Name.Link, Rect=area, Border=[0, 0, 0], A=action)
            links.append(pdf.make_indirect(link))
        page.Annots = pikepdf.Array(links)


def _add_bookmarks(pdf: pikepdf.Pdf, composition: Composition, places: Places) -> None:
    """Give each section a bookmark, and each story one under its section's."""
    with pdf.open_outline() as outline:
        siblings = outline.root
        for card in composition.cards:
            if card.heading and card.heading.anchor:
                place = _destination(pdf, places[card.heading.anchor])
                outline.root.append(section := pikepdf.OutlineItem(card.heading.text, place))
                siblings = section.children
            if card.bookmark and (anchor := card.paragraphs[0].anchor):
                siblings.append(
                    pikepdf.OutlineItem(card.bookmark, _destination(pdf, places[anchor]))
                )
