"""The `akhbar` command, with a note of the CPU time that its workers spend in each kind of work.

`benchmarks.queue_cost` runs this. Each timed call adds a line to the file that TIMES_FILE names.
"""

import os
import time
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import Any

# The engine comes first, so that the store imports the timed functions.
TIMED = [
    ("engine", "core.summarize.stories", "summarize_each"),
    ("engine", "core.intake", "open_pages"),
    ("engine", "core.readers.print_pages", "PrintPageReader.preprocess"),
    ("engine", "core.readers.print_pages", "PrintPageReader.segment"),
    ("engine", "core.readers.print_pages", "PrintPageReader.recognize"),
    ("engine", "core.readers.print_pages", "PrintPageReader.assemble"),
    ("fetching the scan", "store.originals.files", "StoredFile.readinto"),
    ("storing and indexing", "store.saving.page_saving", "draft_page"),
    ("storing and indexing", "store.saving.page_saving", "save_draft"),
    ("storing and indexing", "store.saving.completion", "complete"),
    ("scratch files", "workers.scratch", "Scratch.save"),
    ("scratch files", "workers.scratch", "Scratch.load"),
    ("scratch files", "workers.scratch", "Scratch.remove"),
]
# For each timed call that is under way, the seconds of the timed calls inside it.
_inner_seconds = [0.0]


def _timed(kind: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*arguments: object, **options: object) -> object:
        _inner_seconds.append(0.0)
        started = time.process_time()
        try:
            return function(*arguments, **options)
        finally:
            seconds = time.process_time() - started
            with Path(os.environ["TIMES_FILE"]).open("a") as file:
                print(kind, seconds - _inner_seconds.pop(), sep="\t", file=file)
            _inner_seconds[-1] += seconds

    return call


def _start_timing() -> None:
    for kind, module, path in TIMED:
        class_name, _, name = path.rpartition(".")
        owner = getattr(import_module(module), class_name) if class_name else import_module(module)
        setattr(owner, name, _timed(kind, getattr(owner, name)))


# A worker process imports its parent's main module under this name.
if __name__ == "__mp_main__":
    _start_timing()
elif __name__ == "__main__":
    from akhbar.cli import akhbar

    akhbar()
