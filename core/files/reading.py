"""Reads files with no server, their pages in parallel processes."""

import multiprocessing
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from PIL.Image import Image

from core import pipeline
from core.document import Document, Notice, Page, ReadPage, unread_page
from core.errors import UnreadableFileError
from core.export import Source
from core.files.packing import LazyPages, pack, unpack
from core.furniture.masthead import document_masthead
from core.intake import Pages, opened
from core.options import Length, Mode

# Each worker runs only this many pages ahead of the one that is awaited, so memory stays flat.
PAGES_AHEAD = 4


@dataclass(frozen=True)
class ReadFile:
    """A file's document, and its pages' notices by page number."""

    document: Document
    notices: dict[int, Notice]


@dataclass(frozen=True)
class _PackedPage:
    """A page as bytes, and its reading without the blocks, which is small enough to keep."""

    data: bytes
    outline: ReadPage


_PageTask = Callable[[], _PackedPage]


def source_of(path: Path) -> Source:
    """Return what the exports need to know of the file."""

    def scan(number: int) -> Image:
        with opened(path) as pages:
            return pages.render(number, "RGB")

    def stored_size(number: int) -> tuple[int, int] | None:
        with opened(path) as pages:
            return pages.stored_size(number)

    return Source(path.name, scan, stored_size=stored_size)


def read_file(path: Path, mode: Mode, length: Length) -> Document:
    """Read one file in this process, and keep all of it in memory."""
    with opened(path) as pages:
        return _document([_read_page(pages, n + 1, mode) for n in range(pages.count)], length)


def read_files(
    paths: Sequence[Path],
    mode: Mode,
    length: Length,
    workers: int,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> Iterator[ReadFile | UnreadableFileError]:
    """Yield each file's reading, or the reason why it cannot be read.

    A document's pages wait on disk, and are gone when the next document is asked for.
    `on_progress` is given the numbers of pages that are done and of all pages.
    """
    counts = [_count_pages(path) for path in paths]
    tasks: list[_PageTask] = [
        partial(_read_packed_page, path, n + 1, mode)
        for path, count in zip(paths, counts, strict=True)
        if isinstance(count, int)
        for n in range(count)
    ]
    results = _reporting(_start(tasks, workers), len(tasks), on_progress)
    for count in counts:
        if isinstance(count, UnreadableFileError):
            yield count
            continue
        with tempfile.TemporaryDirectory() as folder:
            try:
                yield _collect(islice(results, count), Path(folder), length)
            except UnreadableFileError as error:
                yield error


def _count_pages(path: Path) -> int | UnreadableFileError:
    try:
        with opened(path) as pages:
            return pages.count
    except UnreadableFileError as error:
        return error


def _read_page(pages: Pages, number: int, mode: Mode) -> ReadPage:
    """Read a page. One that fails is marked as failed, unless it is the whole file."""
    try:
        return pipeline.read_page(pages, number, mode)
    except UnreadableFileError as error:
        if pages.count == 1:
            raise
        return unread_page(number, str(error))


def _read_packed_page(path: Path, number: int, mode: Mode) -> _PackedPage:
    with opened(path) as pages:
        read = _read_page(pages, number, mode)
    outline = replace(read, page=replace(read.page, blocks=()))
    return _PackedPage(pack(read.page, compress=False), outline)


def _start(tasks: Sequence[_PageTask], workers: int) -> Iterator[_PageTask]:
    """Yield, for each task in order, a function that waits for its result."""
    workers = min(workers, len(tasks))
    if workers <= 1:
        yield from tasks
        return
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        running: deque[Future[_PackedPage]] = deque()
        for task in tasks:
            running.append(pool.submit(task))
            if len(running) > PAGES_AHEAD * workers:
                yield running.popleft().result
        while running:
            yield running.popleft().result


def _reporting(
    results: Iterator[_PageTask], total: int, on_progress: Callable[[int, int], object]
) -> Iterator[_PageTask]:
    for done, result in enumerate(results):
        on_progress(done, total)
        yield result


def _collect(results: Iterator[_PageTask], folder: Path, length: Length) -> ReadFile:
    outlines, failure = [], None
    # Every result is taken even after a failure, or the next file would be given this one's pages.
    for result in results:
        try:
            packed = result()
        except UnreadableFileError as error:
            failure = error
            continue
        (folder / str(packed.outline.page.number)).write_bytes(packed.data)
        outlines.append(packed.outline)
    if failure:
        raise failure

    def load(number: int) -> Page:
        return unpack((folder / str(number)).read_bytes(), Page, compress=False)

    document = replace(_document(outlines, length), pages=LazyPages(len(outlines), load))
    notices = {read.page.number: read.page.notice for read in outlines if read.page.notice}
    return ReadFile(document, notices)


def _document(read: Sequence[ReadPage], length: Length) -> Document:
    """Join the pages into a document, whose name and date are those that the pages print."""
    pages = tuple(each.page for each in read)
    articles = [article for each in read for article in each.articles]
    masthead = document_masthead(pages)
    return Document(
        pages,
        pipeline.summarize(articles, length, pages),
        title=masthead.title,
        date=masthead.date,
        items=tuple(item for each in read for item in each.items),
    )
