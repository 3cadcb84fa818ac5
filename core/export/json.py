"""The whole result tree, as docs/results.md describes it."""

from typing import IO, Any

import msgspec

from core.document import SCHEMA_VERSION, Article, Document, Page
from core.export import Source

_INTERNAL = ("garbled", "choices")


def _fields(node: Any, **computed: object) -> dict[str, object]:  # noqa: ANN401
    return {name: getattr(node, name) for name in node.__slots__} | computed


def _page(page: Page) -> dict[str, object]:
    blocks = [
        _fields(
            block, text=block.text, lines=[_fields(line, text=line.text) for line in block.lines]
        )
        for block in page.blocks
    ]
    return {"number": page.number, "text": page.text, "confidence": page.confidence} | _fields(
        page, blocks=blocks
    )


def _article(article: Article) -> dict[str, object]:
    return {name: value for name, value in _fields(article).items() if name not in _INTERNAL}


def write(document: Document, source: Source, out: IO[bytes]) -> None:
    articles = [_article(article) for article in document.articles]
    head = {
        "version": SCHEMA_VERSION,
        "title": document.title,
        "date": document.date,
        "articles": articles,
    }
    out.write(msgspec.json.encode(head)[:-1] + b',"pages":[')
    for n, page in enumerate(document.pages):
        out.write((b"," if n else b"") + msgspec.json.encode(_page(page)))
    out.write(b"]}\n")
