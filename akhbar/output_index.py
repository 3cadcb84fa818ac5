"""The index that says which source each result in a folder came from."""

import csv
import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO

INDEX_NAME = "akhbar-index.tsv"
_HEADINGS = ["source", "output", "stem", "sha256"]


@dataclass(frozen=True)
class IndexEntry:
    """A result's source, and the SHA-256 that the result had when it was written.

    `stem` is empty if the result was later moved aside to make room for another.
    """

    source: Path
    stem: str
    digest: str


def digest_of(path: Path) -> str:
    """Return the SHA-256 of the file, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_index(folder: Path) -> dict[str, IndexEntry]:
    """Return the entry of each result that is still in the folder, by its name there.

    The index only grows, so a later row for a name replaces an earlier one.
    """
    if not os.access(folder / INDEX_NAME, os.R_OK):
        return {}
    with _open_index(folder, "r") as file:
        rows = [row for row in csv.reader(file, "excel-tab") if len(row) == len(_HEADINGS)]
    return {
        output.removeprefix("./"): IndexEntry(Path(source), stem.removeprefix("./"), digest)
        for source, output, stem, digest in rows
        if Path(source).is_absolute() and _stays_inside(stem) and (folder / output).exists()
    }


def append_to_index(folder: Path, name: str, entry: IndexEntry) -> None:
    """Add a row for the result of this name."""
    with _open_index(folder, "a") as file:
        writer = csv.writer(file, "excel-tab", lineterminator="\n")
        if not file.tell():
            writer.writerow(_HEADINGS)
        # The leading "./" keeps a spreadsheet from taking a name for a formula.
        writer.writerow([entry.source, f"./{name}", f"./{entry.stem}", entry.digest])


def unedited_result_checker() -> Callable[[Path], bool]:
    """Return a function that says whether a file is a result, just as Akhbar wrote it."""
    index_of = cache(read_index)

    def is_unedited_result(path: Path) -> bool:
        path = path.resolve()
        entries = (index_of(up).get(path.relative_to(up).as_posix()) for up in path.parents)
        return any(entry and entry.digest == digest_of(path) for entry in entries)

    return is_unedited_result


def _open_index(folder: Path, mode: str) -> IO[str]:
    return (folder / INDEX_NAME).open(mode, encoding="utf-8", errors="surrogateescape", newline="")


def _stays_inside(stem: str) -> bool:
    return not Path(stem).is_absolute() and ".." not in Path(stem).parts
