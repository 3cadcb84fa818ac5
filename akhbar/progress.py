"""Warnings on standard error, and a progress bar that shows only on a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from core.document import Notice

T = TypeVar("T")


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function that takes the numbers of steps that are done and of all steps.

    Meanwhile, text that is written to `sys.stdout` or `sys.stderr` appears above the bar.
    """
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def with_progress(steps: Iterable[T], description: str, total: int) -> Iterator[T]:
    """Yield the steps while a bar counts them."""
    with progress_bar(description) as report:
        report(0, total)
        for done, step in enumerate(steps, 1):
            report(done, total)
            yield step


def warn(message: str) -> None:
    """Print a line on standard error. Unlike click.echo, this goes above a progress bar."""
    print(message, file=sys.stderr, flush=True)


def warn_of_notices(path: Path, notices: Mapping[int, Notice]) -> bool:
    """Print the notice of each of a file's pages, and say whether any page failed."""
    for number, notice in notices.items():
        warn(f"{path}, page {number}: {notice.message}")
    return any(notice.code == "failed" for notice in notices.values())
