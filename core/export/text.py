"""Plain text, with a form feed between pages."""

from collections.abc import Iterable
from typing import IO

from core.document import Document
from core.export import Source


def write(document: Document, source: Source, out: IO[bytes]) -> None:
    """Write each page's text in reading order."""
    write_pages((page.text for page in document.pages), out)


def write_pages(texts: Iterable[str], out: IO[bytes]) -> None:
    """Write pages whose text is already known."""
    for index, text in enumerate(texts):
        out.write((("\f" if index else "") + text + ("\n" if text else "")).encode())
