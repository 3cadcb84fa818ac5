"""What a migration needs to go through every stored page: all the cores, and reports of progress."""

import logging
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from alembic.util import load_python_file

from core.errors import AkhbarError
from core.processes import ProcessPool, WorkStoppedError

T = TypeVar("T")
log = logging.getLogger(__name__)
# Found by path, because importing it would find a `migrations` folder in the working directory first.
MIGRATIONS = Path(__file__).parents[1] / "migrations"
REPORT_SECONDS = 10
# Starting a process takes as long as converting some tens of pages.
PAGES_A_PROCESS = 50
# A container may see far more cores than it has the memory for.
MAX_PROCESSES = 8
MAX_PAGE_SECONDS = 100


@cache
def module(name: str) -> ModuleType:
    """Return a module of the `migrations` folder, such as "old_pages"."""
    return load_python_file(MIGRATIONS, f"{name}.py")


def with_progress(pages: Iterable[T], count: int, doing: str) -> Iterator[T]:
    """Yield the pages, and log every few seconds how many are done and how long the rest will take."""
    started = reported = time.monotonic()
    for done, page in enumerate(pages, 1):
        yield page
        if (now := time.monotonic()) >= reported + REPORT_SECONDS:
            reported, minutes = now, (now - started) * (count - done) / done / 60
            # Any command may upgrade the archive, and most show only warnings.
            log.warning("%s: %d of %d done, about %.0f min left.", doing, done, count, minutes)


@contextmanager
def converter(
    module_name: str, function: str, page_count: int
) -> Iterator[Callable[[Sequence[Any]], Iterator[Any]]]:
    """Yield a function that maps `function`, of a module in `migrations`, over a batch of pages.

    The results keep their order. If the archive has enough pages, several processes share the work.
    """
    convert = partial(_call, module_name, function)
    size = min(os.cpu_count() or 1, MAX_PROCESSES, page_count // PAGES_A_PROCESS)
    if size < 2:
        yield partial(map, convert)
        return
    with ThreadPoolExecutor(size) as threads, closing(ProcessPool(size)) as pool:
        try:
            yield partial(threads.map, partial(pool.run, convert, seconds=MAX_PAGE_SECONDS))
        except WorkStoppedError as error:
            raise AkhbarError(
                "A process of the upgrade was stopped, perhaps for lack of memory. Nothing was changed."
            ) from error


def _call(module_name: str, function: str, page: object) -> object:
    return getattr(module(module_name), function)(page)
