"""A document in the formats that archives use. Each is written a page at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import IO, TYPE_CHECKING

from core.document import Document, Page

if TYPE_CHECKING:
    from PIL.Image import Image

# A page's picture as its file holds it, by the page's number.
Scans = Callable[[int], "Image"]


@dataclass(frozen=True)
class Source:
    """The file that a document was read from."""

    name: str
    scans: Scans

    def picture_of(self, page: Page) -> "Image":
        """A page that failed may not decode at all, so a blank stands in for it."""
        from PIL import Image

        failed = page.notice is not None and page.notice.code == "failed"
        return (
            Image.new("RGB", (page.width, page.height), "white")
            if failed
            else self.scans(page.number)
        )


@dataclass(frozen=True)
class Format:
    module: str
    suffix: str
    media_type: str
    file_a_page: bool = False

    def write(self, document: Document, source: Source, out: IO[bytes]) -> None:
        # Imported late, so that plain text does not pay for lxml and pikepdf.
        import_module(f"core.export.{self.module}").write(document, source, out)

    def name(self, stem: str, page: int | None = None) -> str:
        return f"{stem}.p{page:04}{self.suffix}" if page else stem + self.suffix

    def files(
        self, document: Document, source: Source, stem: str
    ) -> Iterator[tuple[str, Callable[[IO[bytes]], None]]]:
        """The name of each file that the document makes, and a function that writes it."""
        if self.file_a_page and len(document.pages) > 1:
            for page in document.pages:
                yield (
                    self.name(stem, page.number),
                    partial(self.write, replace(document, pages=[page]), source),
                )
        else:
            yield self.name(stem), partial(self.write, document, source)


FORMATS = {
    "text": Format("text", ".txt", "text/plain"),
    "json": Format("json", ".json", "application/json"),
    "alto": Format("alto", ".alto.xml", "application/xml"),
    "page": Format("page_xml", ".page.xml", "application/xml", file_a_page=True),
    "hocr": Format("hocr", ".hocr", "application/xhtml+xml"),
    "pdf": Format("pdf", ".pdf", "application/pdf"),
    "csv": Format("csv", ".csv", "text/csv"),
}
