"""Articles as a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from typing import IO

from core.document import Article, Document
from core.export import Source

COLUMNS = ("file", "title", "date", "page", "article", "headline", "summary", "keywords", "text")
# Excel spills anything longer into the next row, so long text goes on in further cells.
MAX_CELL = 32_000

Row = tuple[str, str | None, str | None, Article]


def _cell(text: str | None) -> str:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    text = text or ""
    return (
        "'" + text
        if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
        else text
    )


def write_rows(rows: Iterable[Row], out: IO[bytes]) -> None:
    """Each row is a file's name, the paper's title and date, and an article."""
    # Without a byte-order mark Excel reads UTF-8 as Latin-1.
    text = io.TextIOWrapper(out, "utf-8-sig", newline="")
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for name, title, date, article in rows:
        body = [article.text[n : n + MAX_CELL] for n in range(0, len(article.text) or 1, MAX_CELL)]
        summary, keywords = " ".join(article.summary)[:MAX_CELL], ", ".join(article.keywords)
        writer.writerow(
            map(
                _cell,
                (
                    name,
                    title,
                    date,
                    str(article.page),
                    article.id,
                    article.headline,
                    summary,
                    keywords,
                    *body,
                ),
            )
        )
    text.detach()


def write(document: Document, source: Source, out: IO[bytes]) -> None:
    write_rows(((source.name, document.title, document.date, a) for a in document.articles), out)
