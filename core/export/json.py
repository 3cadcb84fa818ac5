"""The whole result tree, as docs/results.md describes it."""

from dataclasses import fields
from typing import IO

import msgspec

from core.document import SCHEMA_VERSION, Article, Block, Document, Line, Page, Role
from core.export import Source

# These fields serve the engine and the review desk, and are no part of the public format.
_INTERNAL = ("cells", "choices", "garbled", "linked_to", "unlinked")


def write(document: Document, source: Source, out: IO[bytes]) -> None:
    """Write the whole result tree as JSON."""
    head = {
        "version": SCHEMA_VERSION,
        "title": document.title,
        "date": document.date,
        "articles": [_public_fields(article) for article in document.articles],
        "items": document.items,
    }
    # The object is left open, so that only one page at a time is in memory.
    out.write(msgspec.json.encode(head).removesuffix(b"}") + b',"pages":[')
    for index, page in enumerate(document.pages):
        # The hook unpacks the characters of a stored page's words.
        out.write((b"," if index else b"") + msgspec.json.encode(_page(page), enc_hook=tuple))
    out.write(b"]}\n")


def _public_fields(node: Article | Page | Block | Line) -> dict[str, object]:
    return {f.name: getattr(node, f.name) for f in fields(node) if f.name not in _INTERNAL}


def _page(page: Page) -> dict[str, object]:
    first = {"number": page.number, "text": page.text, "confidence": page.confidence}
    return first | _public_fields(page) | {"blocks": [_block(block) for block in page.blocks]}


def _block(block: Block) -> dict[str, object]:
    lines = [_public_fields(line) | {"text": line.text} for line in block.lines]
    result = _public_fields(block) | {"text": block.text, "lines": lines}
    if block.role is Role.TABLE:
        # A table whose cells are not known has a row for each line.
        result["rows"] = block.rows or [[line.text] for line in block.lines if line.words]
    return result
