"""Where the command line's results go."""

import csv
import os
import secrets
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from core.errors import AkhbarError
from core.export.file_names import Stems, comparable, safe_name, safe_stem

INDEX_NAME = "akhbar-index.tsv"
_INDEX_HEADINGS = ["source", "output", "stem"]

Fill = Callable[[IO[bytes]], object]


class OutputFolder:
    """A folder in which each file appears whole or not at all, and never in place of an input."""

    def __init__(self, folder: Path, inputs: Iterable[Path]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder
        self._inputs: set[tuple[int, int] | None] = set()
        self.protect(inputs)

    def protect(self, inputs: Iterable[Path]) -> None:
        """Add to the files that must not be overwritten."""
        self._inputs.update(filter(None, map(_identity, inputs)))

    def is_input(self, name: str) -> bool:
        return _identity(self.path / name) in self._inputs

    def write(self, name: str, fill: Fill) -> None:
        target = self.path / name
        if self.is_input(name):
            raise AkhbarError("%(path)s is an input. Choose another --out.", path=target)
        target.parent.mkdir(parents=True, exist_ok=True)
        unfinished = target.with_name(f".{secrets.token_hex(8)}.part")
        try:
            with unfinished.open("wb") as file:
                fill(file)
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)


@dataclass(frozen=True)
class Destination:
    """A source's absolute path, and the path of its results in the folder, without a suffix."""

    source: Path
    stem: str


class ResultFolder(OutputFolder):
    """Names results after their sources. An index keeps each name with its source from run to run."""

    def __init__(self, folder: Path, suffixes: Sequence[str]) -> None:
        super().__init__(folder, [])
        self._suffixes, self._lock = suffixes, threading.Lock()
        self._outputs = _read_index(folder)
        self._stems = Stems(self._is_taken)
        # A source has several stems if a zip holds its name several times.
        self._stems_of: defaultdict[Path, list[str]] = defaultdict(list)
        for place in sorted(set(self._outputs.values()), key=lambda p: (len(p.stem), p.stem)):
            self._stems_of[place.source].append(place.stem)
        self._earlier_stems = {comparable(place.stem) for place in self._outputs.values()}

    def holds(self, path: Path) -> bool:
        """Say whether the file is a result, so that a folder that holds this one is not read twice."""
        return os.path.relpath(path.resolve(), self.path.resolve()) in self._outputs

    def assign(self, sources: Sequence[Path]) -> list[Destination]:
        """Return where each source's results go.

        A result is named by its source's stem alone, unless sources in several folders share that
        stem. Then their folders are mirrored.
        """
        sources = [source.parent.resolve() / source.name for source in sources]
        folders_with: defaultdict[str, set[Path]] = defaultdict(set)
        for source in [*self._stems_of, *sources]:
            folders_with[comparable(safe_stem(source.name))].add(source.parent)
        mirrored = [folders for folders in folders_with.values() if len(folders) > 1]
        root = os.path.commonpath(set().union(*mirrored)) if mirrored else ""
        destinations, seen = [], Counter[Path]()
        for source in sources:
            stems = self._stems_of[source]
            if not seen[source]:
                stems[:] = [stem for stem in stems if not self._names_an_input(stem)]
            if seen[source] == len(stems):
                parts = [safe_stem(source.name)]
                if len(folders_with[comparable(parts[0])]) > 1:
                    parts[:0] = map(safe_name, source.parent.relative_to(root).parts)
                stems.append(self._stems.claim_stem("/".join(parts)))
            destinations.append(Destination(source, stems[seen[source]]))
            seen[source] += 1
        return destinations

    def save(self, destination: Destination, name: str, fill: Fill) -> None:
        """Write one of a source's results, and enter it in the index."""
        self.write(name, fill)
        with self._lock:
            if self._outputs.get(name) != destination:
                self._outputs[name] = destination
                _append_to_index(self.path, name, destination)

    def _names_an_input(self, stem: str) -> bool:
        return any(self.is_input(stem + suffix) for suffix in self._suffixes)

    def _is_taken(self, stem: str) -> bool:
        return comparable(stem) in self._earlier_stems or self._names_an_input(stem)


def _open_index(folder: Path, mode: str) -> IO[str]:
    return (folder / INDEX_NAME).open(mode, encoding="utf-8", errors="surrogateescape", newline="")


def _read_index(folder: Path) -> dict[str, Destination]:
    """Return the destination of each result that is still in the folder, by its name there.

    The index only grows, so a later row for a name replaces an earlier one.
    """
    if not (folder / INDEX_NAME).exists():
        return {}
    with _open_index(folder, "r") as file:
        rows = [row for row in csv.reader(file, "excel-tab") if len(row) == len(_INDEX_HEADINGS)]
    return {
        output.removeprefix("./"): Destination(Path(source), stem.removeprefix("./"))
        for source, output, stem in rows
        if Path(source).is_absolute() and _stays_inside(stem) and (folder / output).exists()
    }


def _stays_inside(stem: str) -> bool:
    return not Path(stem).is_absolute() and ".." not in Path(stem).parts


def _append_to_index(folder: Path, name: str, destination: Destination) -> None:
    with _open_index(folder, "a") as file:
        writer = csv.writer(file, "excel-tab", lineterminator="\n")
        if not file.tell():
            writer.writerow(_INDEX_HEADINGS)
        # The leading "./" keeps a spreadsheet from taking a name for a formula.
        writer.writerow([destination.source, f"./{name}", f"./{destination.stem}"])


def _identity(path: Path) -> tuple[int, int] | None:
    """Return what is the same for every name of one file, whatever its case or links."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
