"""Write the command line's results into a folder, without overwriting anything of value."""

import os
import secrets
import shutil
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import IO

from akhbar.output_index import IndexEntry, append_to_index, digest_of, read_index
from akhbar.progress import warn
from core.errors import AkhbarError
from core.export import Writer
from core.export.file_names import Stems, comparable, safe_name, safe_stem

# A file that a result would overwrite is moved here, unless it is an unedited earlier result of
# the same source.
REPLACED_FOLDER = "akhbar-replaced"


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
        """Say whether the file with this name in the folder is one of the inputs."""
        return _identity(self.path / name) in self._inputs

    def write(self, name: str, writer: Writer) -> None:
        """Write a file under a temporary name, and then give it this one."""
        with self._temporary_file(name, writer) as temporary:
            temporary.replace(self.path / name)

    @contextmanager
    def _temporary_file(self, name: str, writer: Writer) -> Iterator[Path]:
        """Write a hidden file in the folder in which `name` belongs, and yield its path."""
        target = self.path / name
        if self.is_input(name):
            raise AkhbarError("%(path)s is an input. Choose another --out.", path=target)
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(f".{secrets.token_hex(8)}.part")
        try:
            with temporary.open("wb") as file:
                writer(file)
            yield temporary
        finally:
            temporary.unlink(missing_ok=True)


@dataclass(frozen=True)
class Destination:
    """A source's absolute path, and the path of its results in the folder, without a suffix."""

    source: Path
    stem: str


class ResultFolder(OutputFolder):
    """A folder of results that are named after their sources. Files in their way are moved aside."""

    def __init__(self, folder: Path, suffixes: Sequence[str]) -> None:
        super().__init__(folder, [])
        self._suffixes, self._lock = suffixes, threading.Lock()
        self._index = read_index(folder)
        self._earlier_stems: defaultdict[Path, list[str]] = defaultdict(list)
        earlier = {(entry.source, entry.stem) for entry in self._index.values() if entry.stem}
        for source, stem in sorted(earlier, key=lambda pair: (len(pair[1]), pair[1])):
            self._earlier_stems[source].append(stem)
        # A source has several stems if a zip holds its name several times.
        self._stems_of: defaultdict[Path, list[str]] = defaultdict(list)
        self._sources_with: defaultdict[str, set[Path]] = defaultdict(set)
        self._used_stems: set[str] = set()
        self._stems = Stems(self._is_taken)

    def holds(self, path: Path) -> bool:
        """Say whether a file is one of this folder's results, which must not be taken for a scan."""
        name = Path(os.path.relpath(path.resolve(), self.path.resolve())).as_posix()
        return name in self._index or name.startswith(f"{REPLACED_FOLDER}/")

    def assign(self, sources: Sequence[Path]) -> list[Destination]:
        """Return where each source's results go.

        A result is named by its source's stem alone. If sources share a stem, as a/1.jpg and b/1.jpg
        do, each keeps the name that an earlier run gave it, or else gets its folder: a/1 and b/1.
        """
        sources = [source.parent.resolve() / source.name for source in sources]
        for source in sources:
            self._sources_with[_stem_key(source)].add(source)
        for source, times in Counter(sources).items():
            if len(self._sources_with[_stem_key(source)]) > 1:
                self._keep_earlier_stems(source, times)
        folders = {key: {s.parent for s in same} for key, same in self._sources_with.items()}
        mirrored = {key: parents for key, parents in folders.items() if len(parents) > 1}
        root = os.path.commonpath(set().union(*mirrored.values())) if mirrored else ""
        destinations, seen = [], Counter[Path]()
        for source in sources:
            if seen[source] == len(self._stems_of[source]):
                parts = [safe_stem(source.name)]
                if _stem_key(source) in mirrored:
                    parts[:0] = map(safe_name, source.parent.relative_to(root).parts)
                self._give_stem(source, self._stems.claim_stem("/".join(parts)))
            destinations.append(Destination(source, self._stems_of[source][seen[source]]))
            seen[source] += 1
        return destinations

    def save(self, destination: Destination, name: str, writer: Writer) -> None:
        """Write one of a source's results, also under any other name that an earlier run gave it."""
        source, ending = destination.source, name.removeprefix(destination.stem)

        def copy(file: IO[bytes]) -> None:
            with (self.path / name).open("rb") as saved:
                shutil.copyfileobj(saved, file)

        self._save_as(destination, ending, writer)
        for stem in self._earlier_stems.get(source, ()):
            entry = self._index.get(stem + ending)
            if entry and entry.source == source and not self._is_taken(stem):
                self._save_as(Destination(source, stem), ending, copy)

    def _save_as(self, destination: Destination, ending: str, writer: Writer) -> None:
        name = destination.stem + ending
        target = self.path / name
        with self._temporary_file(name, writer) as temporary:
            entry = IndexEntry(destination.source, destination.stem, digest_of(temporary))
            with self._lock:
                if target.is_file():
                    found = replace(entry, digest=digest_of(target))
                    # It may be overwritten if it equals the new result, or is the unedited old one.
                    if found not in (entry, self._index.get(name)):
                        self._set_aside(destination.stem, ending)
                temporary.replace(target)
                self._add_to_index(name, entry)

    def _set_aside(self, stem: str, ending: str) -> None:
        names = (f"{REPLACED_FOLDER}/{stem}{f'~{n}' if n > 1 else ''}{ending}" for n in count(1))
        name = next(name for name in names if not (self.path / name).exists())
        old, new = self.path / (stem + ending), self.path / name
        new.parent.mkdir(parents=True, exist_ok=True)
        old.rename(new)
        if entry := self._index.get(stem + ending):
            self._add_to_index(name, replace(entry, stem=""))
        warn(f"{old}: The file that had this name is kept as {new}.")

    def _add_to_index(self, name: str, entry: IndexEntry) -> None:
        if self._index.get(name) != entry:
            self._index[name] = entry
            append_to_index(self.path, name, entry)

    def _keep_earlier_stems(self, source: Path, wanted: int) -> None:
        for stem in self._earlier_stems.get(source, ()):
            entries = filter(None, (self._index.get(stem + suffix) for suffix in self._suffixes))
            is_free = all(entry.source == source for entry in entries) and not self._is_taken(stem)
            if is_free and len(self._stems_of[source]) < wanted:
                self._give_stem(source, stem)

    def _give_stem(self, source: Path, stem: str) -> None:
        self._stems_of[source].append(stem)
        self._used_stems.add(comparable(stem))

    def _is_taken(self, stem: str) -> bool:
        names_an_input = any(self.is_input(stem + suffix) for suffix in self._suffixes)
        return comparable(stem) in self._used_stems or names_an_input


def _stem_key(source: Path) -> str:
    return comparable(safe_stem(source.name))


def _identity(path: Path) -> tuple[int, int] | None:
    """Return a file's device and inode, which are the same under all its names and links."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
