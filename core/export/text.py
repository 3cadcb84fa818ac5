"""Plain text, with a form feed between pages."""

from typing import IO

from core.document import Document
from core.export import Source


def write(document: Document, source: Source, out: IO[bytes]) -> None:
    for n, page in enumerate(document.pages):
        text = page.text
        out.write((("\f" if n else "") + text + ("\n" if text else "")).encode())
