"""Pictures of stored pages."""

import multiprocessing
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from typing import IO, cast

from PIL.Image import Image
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from core.errors import AkhbarError
from core.export import Source
from core.export.pictures import PREVIEW_SIDE, jpeg, upright
from core.intake import Pages, open_pages
from store import tiff_pages
from store.database import Database, is_full
from store.files import StoredFile
from store.outages import unless_outage
from store.settings import Settings
from store.tables import Preview, StoredDocument, StoredPage

THUMBNAIL_SIDE = 240
# Decoding takes up to four bytes a pixel. A larger page is shrunk in a process of its own, so that
# a web server neither grows by that much nor is the one to be killed for it.
MAX_PIXELS_IN_PROCESS = 50_000_000
_THUMBNAIL = 0
# A process decodes one page at a time.
_DECODING = threading.Lock()


@contextmanager
def opened(database: Database, document: StoredDocument, number: int) -> Iterator[Pages]:
    """Yield a stored file's pages, of which only the one with this number may be used."""
    with StoredFile(database, document.file_id) as file:
        if document.media_type == "image/tiff" and document.page_count > 1:
            with tiff_pages.open_page(database, file, number) as page:
                yield page
        else:
            yield open_pages(cast(IO[bytes], file))


def scan(
    database: Database,
    document: StoredDocument,
    number: int,
    mode: str | None = "RGB",
    longest_side: int | None = None,
) -> Image:
    """Return a page as its file holds it, shrunk if need be to `longest_side`."""
    with _DECODING:
        with opened(database, document, number) as pages:
            if longest_side is None or pages.pixel_count(number) <= MAX_PIXELS_IN_PROCESS:
                return pages.render(number, mode, longest_side)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            arguments = database.settings, document, number, mode, longest_side
            try:
                return process.submit(_render_apart, *arguments).result()
            except BrokenProcessPool as error:
                raise AkhbarError("There is not enough memory to show this page.") from error


def _render_apart(
    settings: Settings, document: StoredDocument, number: int, mode: str | None, longest_side: int
) -> Image:
    with opened(Database(settings), document, number) as pages:
        # A plain copy, since an image that is tied to its file cannot be sent between processes.
        return pages.render(number, mode, longest_side).copy()


def source(database: Database, document: StoredDocument, longest_side: int | None = None) -> Source:
    """Return what exports need to know of a document's file. Its scans may be shrunk."""

    def picture(number: int) -> Image:
        return scan(database, document, number, "RGB", longest_side)

    def stored_size(number: int) -> tuple[int, int] | None:
        with _DECODING, opened(database, document, number) as pages:
            return pages.stored_size(number)

    is_pdf = document.media_type == "application/pdf"
    return Source(document.filename, picture, document.collection, None if is_pdf else stored_size)


def preview(database: Database, document: StoredDocument, page: StoredPage) -> bytes:
    """Return a page as an upright JPEG."""

    def make() -> Image:
        return upright(scan(database, document, page.number, "RGB", PREVIEW_SIDE), page.rotation)

    return _kept_jpeg(database, (document.id, page.number, page.rotation), make)


def thumbnail(database: Database, document: StoredDocument) -> bytes:
    """Return the first page as a small JPEG, which is upright once the page has been read."""
    with database.read() as session:
        first = select(StoredPage.rotation).filter_by(document_id=document.id, number=1)
        rotation = session.scalar(first) or 0

    def make() -> Image:
        return upright(scan(database, document, 1, "RGB", THUMBNAIL_SIDE), rotation)

    return _kept_jpeg(database, (document.id, _THUMBNAIL, rotation), make)


def _kept_jpeg(database: Database, key: tuple[str, int, int], make: Callable[[], Image]) -> bytes:
    """Make a picture when it is first asked for, as most pages of an archive never are."""
    with database.read() as session:
        if kept := session.get(Preview, key):
            return kept.jpeg
        may_keep = not is_full(session)
    made, (document_id, number, rotation) = jpeg(make()), key
    if may_keep:
        # Another request may have kept it first, or the document may just have been deleted.
        with unless_outage(), suppress(IntegrityError), database.write() as session:
            session.add(
                Preview(document_id=document_id, number=number, rotation=rotation, jpeg=made)
            )
    return made
