"""Articles and items as a spreadsheet."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from core.document import Article, Document, Item
from core.export import Source
from core.export.structure import kind_of

# The text is last, so that a long one can go on in further cells.
COLUMNS = (
    "file",
    "title",
    "date",
    "page",
    "article",
    "headline",
    "summary",
    "keywords",
    "kind",
    "collection",
    "edition",
    "page_label",
    "language",
    "place",
    "agency",
    "extras",
    "text",
)
# Excel spills anything longer into the next row.
MAX_CELL = 32_000


class Row(NamedTuple):
    """An article or item, with what is known of its file and page."""

    file: str
    title: str | None
    date: str | None
    entry: Article | Item
    collection: str | None = None
    edition: str | None = None
    page_label: str | None = None


def write(document: Document, source: Source, out: IO[bytes]) -> None:
    """Write a row for each of the document's articles and items."""
    write_rows(_rows(document, source), out)


def write_rows(rows: Iterable[Row], out: IO[bytes]) -> None:
    """Write the headings and these rows, in a form that spreadsheets open as text."""
    # Without a byte-order mark Excel reads UTF-8 as Latin-1.
    text = io.TextIOWrapper(out, "utf-8-sig", errors="replace", newline="")
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for row in rows:
        writer.writerow(map(as_text_cell, _cells(row)))
    text.detach()


def as_text_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return "'" + text if is_formula else text


def _rows(document: Document, source: Source) -> Iterator[Row]:
    entries = defaultdict[int, list[Article | Item]](list)
    articles_and_items: list[Article | Item] = [*document.articles, *document.items]
    for entry in articles_and_items:
        entries[entry.page].append(entry)
    for page in document.pages:
        paper = source.name, page.title, page.date
        for entry in entries[page.number]:
            yield Row(*paper, entry, source.collection, page.edition, page.label)


def _cells(row: Row) -> list[str]:
    entry = row.entry
    values = row._asdict() | {"page": str(entry.page), "article": entry.id, "kind": kind_of(entry)}
    text = entry.text
    if isinstance(entry, Article):
        extras = "\n\n".join(entry.extras)
        if len(extras) > MAX_CELL:
            text += "\n\n" + extras[MAX_CELL:]
        values |= {
            "headline": entry.headline,
            "summary": " ".join(entry.summary),
            "keywords": ", ".join(entry.keywords),
            "language": entry.language,
            "place": entry.place,
            "agency": entry.agency,
            "extras": extras,
        }
    cells = [(values.get(column) or "")[:MAX_CELL] for column in COLUMNS[:-1]]
    return cells + [text[start : start + MAX_CELL] for start in range(0, len(text) or 1, MAX_CELL)]
