"""Read files with no server, their pages in parallel processes."""

import multiprocessing
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from PIL.Image import Image

from core import pipeline
from core.document import Document, Notice, Page, ReadPage, unread_page
from core.errors import UnreadableFileError
from core.export import Source
from core.files.packing import LazyPages, pack, unpack
from core.intake import Pages, open_pages
from core.options import Length, Mode

_Task = tuple[Path, int, Mode]


@contextmanager
def opened(path: Path) -> Iterator[Pages]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise UnreadableFileError(f"The file cannot be opened: {error.strerror}.") from error
    with file:
        yield open_pages(file)


def _read_page(path: Path, number: int, mode: Mode) -> ReadPage:
    with opened(path) as pages:
        try:
            return pipeline.read_page(pages, number, mode)
        except UnreadableFileError as error:
            if pages.count == 1:
                raise
            return unread_page(number, str(error))


def read_file(path: Path, mode: Mode, length: Length) -> Document:
    with opened(path) as pages:
        return _document([_read_page(path, n + 1, mode) for n in range(pages.count)], length)


def _document(read: Sequence[ReadPage], length: Length) -> Document:
    articles = pipeline.summarize((a for page in read for a in page.articles), length)
    date = next((page.page.date for page in read if page.page.date), None)
    return Document(tuple(page.page for page in read), articles, date=date)


def source_of(path: Path) -> Source:
    def scan(number: int) -> Image:
        with opened(path) as pages:
            return pages.render(number, "RGB")

    return Source(path.name, scan)


def _packed_page(path: Path, number: int, mode: Mode) -> tuple[bytes, ReadPage]:
    """The page as bytes, and all else about it."""
    read = _read_page(path, number, mode)
    return pack(read.page, compress=False), replace(read, page=replace(read.page, blocks=()))


_Result = Callable[[], tuple[bytes, ReadPage]]


def _results(tasks: Sequence[_Task], workers: int) -> Iterator[_Result]:
    if min(workers, len(tasks)) <= 1:
        yield from (partial(_packed_page, *task) for task in tasks)
        return
    with ProcessPoolExecutor(
        min(workers, len(tasks)), multiprocessing.get_context("spawn")
    ) as pool:
        # Only a few pages run ahead of the one that is awaited, so memory stays flat.
        running: deque[Future] = deque()
        for task in tasks:
            running.append(pool.submit(_packed_page, *task))
            if len(running) > 4 * workers:
                yield running.popleft().result
        yield from (future.result for future in running)


def read_files(
    paths: Sequence[Path], mode: Mode, length: Length, workers: int
) -> Iterator[tuple[Document, dict[int, Notice]] | UnreadableFileError]:
    """For each path, its document and its pages' notices, or why it cannot be read.

    A document's pages wait on disk, and are gone when the next document is asked for.
    """
    counts = [_count_pages(path) for path in paths]
    tasks = [
        (path, n + 1, mode)
        for path, count in zip(paths, counts, strict=True)
        if isinstance(count, int)
        for n in range(count)
    ]
    results = _results(tasks, workers)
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


def _collect(
    results: Iterator[_Result], folder: Path, length: Length
) -> tuple[Document, dict[int, Notice]]:
    outlines = []
    for result in results:
        packed, outline = result()
        (folder / str(outline.page.number)).write_bytes(packed)
        outlines.append(outline)
    pages = LazyPages(
        len(outlines),
        lambda number: unpack((folder / str(number)).read_bytes(), Page, compress=False),
    )
    notices = {read.page.number: read.page.notice for read in outlines if read.page.notice}
    return replace(_document(outlines, length), pages=pages), notices
