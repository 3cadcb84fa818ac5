"""Pictures of stored pages."""

import multiprocessing
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import IO, Any, TypeVar, cast

from PIL.Image import Image
from sqlalchemy import delete, select, tuple_
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from core.document import Page
from core.errors import AkhbarError
from core.export import Source
from core.export.pictures import PREVIEW_SIDE, full_size_jpeg, jpeg, upright
from core.intake import Pages, open_pages
from store.database import Database, Now, is_full
from store.originals import tiff_pages
from store.originals.files import StoredFile
from store.outages import unless_outage
from store.settings import Settings
from store.tables import Preview, StoredDocument, StoredPage

THUMBNAIL_SIDE = 240
# Decoding takes up to four bytes a pixel. A larger page is shrunk in a process of its own, so that
# a web server neither grows by that much nor is the one to be killed for it.
MAX_PIXELS_IN_PROCESS = 50_000_000
# A masthead is cut from a page of this longer side, and is at most this share of its width high.
MASTHEAD_SIDE, MASTHEAD_SHAPE = 1600, 0.26
# A preview takes a megabyte or two, so only those that were made last are kept.
MAX_KEPT_PREVIEWS = 1000
_MASTHEAD = 0
Result = TypeVar("Result")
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
            # A whole page in colour would be as large when it came back from another process.
            is_whole_colour = longest_side is None and mode != "L"
            if is_whole_colour or pages.pixel_count(number) <= MAX_PIXELS_IN_PROCESS:
                return pages.render(number, mode, longest_side)
        return _apart(_render_apart, database.settings, document, number, mode, longest_side)


def _apart(work: Callable[..., Result], *arguments: Any) -> Result:  # noqa: ANN401
    """Return what a function gives in a process of its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        try:
            return process.submit(work, *arguments).result()
        except BrokenProcessPool as error:
            raise AkhbarError("There is not enough memory to show this page.") from error


def from_whole_page(
    database: Database,
    document: StoredDocument,
    page: Page,
    mode: str,
    work: Callable[[Image], Result],
) -> Result:
    """Return what `work` makes of a page's unshrunk scan, as its file holds it.

    For a huge page it runs in a process of its own, so it must be picklable and return little.
    """
    with _DECODING:
        if page.width * page.height <= MAX_PIXELS_IN_PROCESS:
            return _work_on(database, document, page.number, mode, work)
        return _apart(_work_on, database.settings, document, page.number, mode, work)


def _work_on(
    database: Database | Settings,
    document: StoredDocument,
    number: int,
    mode: str,
    work: Callable[[Image], Result],
) -> Result:
    database = Database(database) if isinstance(database, Settings) else database
    with opened(database, document, number) as pages:
        return work(pages.render(number, mode))


def _render_apart(
    settings: Settings,
    document: StoredDocument,
    number: int,
    mode: str | None,
    longest_side: int | None,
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

    def full_size(page: Page) -> bytes:
        work = partial(full_size_jpeg, replace(page, blocks=()))
        return from_whole_page(database, document, page, "RGB", work)

    is_pdf = document.media_type == "application/pdf"
    return Source(
        document.filename, picture, document.collection, None if is_pdf else stored_size, full_size
    )


def preview(database: Database, document: StoredDocument, page: StoredPage) -> bytes:
    """Return a page as an upright JPEG."""

    def make() -> Image:
        return upright(scan(database, document, page.number, "RGB", PREVIEW_SIDE), page.rotation)

    return _kept_jpeg(database, (document.id, page.number, page.rotation), make)


def thumbnail(database: Database, document: StoredDocument, number: int = 1) -> bytes:
    """Return a page as a small JPEG, which is upright once the page has been read."""
    rotation = _rotation(database, document, number)

    def make() -> Image:
        return upright(scan(database, document, number, "RGB", THUMBNAIL_SIDE), rotation)

    return _kept_jpeg(database, (document.id, -number, rotation), make)


def masthead(database: Database, document: StoredDocument) -> bytes:
    """Return the top of the first page as a JPEG."""
    rotation = _rotation(database, document, 1)

    def make() -> Image:
        page = upright(scan(database, document, 1, "RGB", MASTHEAD_SIDE), rotation)
        # A wide top margin would push the date line out of the picture.
        ink = page.convert("L").point(lambda grey: 255 * (grey < 128)).getbbox()
        top = max(0, ink[1] - 10) if ink else 0
        bottom = min(page.height, top + int(MASTHEAD_SHAPE * page.width) + 1)
        return page.crop((0, top, page.width, bottom))

    return _kept_jpeg(database, (document.id, _MASTHEAD, rotation), make)


def _rotation(database: Database, document: StoredDocument, number: int) -> int:
    with database.read() as session:
        own = select(StoredPage.rotation).filter_by(document_id=document.id, number=number)
        return session.scalar(own) or 0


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
            kept = Preview(document_id=document_id, number=number, rotation=rotation, jpeg=made)
            session.add(kept)
            if number > 0:
                kept.created_at = Now()
                _drop_oldest_previews(session)
    return made


def _drop_oldest_previews(session: Session) -> None:
    key = Preview.document_id, Preview.number, Preview.rotation
    newest_first = select(*key).where(Preview.created_at > 0).order_by(Preview.created_at.desc())
    if surplus := session.execute(newest_first.offset(MAX_KEPT_PREVIEWS).limit(2)).all():
        session.execute(delete(Preview).where(tuple_(*key).in_([tuple(row) for row in surplus])))
