"""The files that `akhbar submit` finds in paths, folders, zip archives and manifests."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO

from akhbar.manifest import read_manifest
from core.errors import AkhbarError
from core.intake.limits import check_bytes
from store.details import Details

MAX_MEMBERS = 200_000
MAX_EXPANDED = 500 * 1024**3
# An uncompressed scan of a blank page shrinks about this much, which is also deflate's own limit.
MAX_EXPANSION = 1100
# What folders hold beside their scans. Anything else is sent, and the server judges it by content.
_NOT_SCANS = {
    ".txt",
    ".csv",
    ".tsv",
    ".json",
    ".xml",
    ".hocr",
    ".md",
    ".md5",
    ".sha256",
    ".log",
    ".ini",
    ".db",
    ".html",
    ".xlsx",
}


@dataclass(frozen=True)
class Item:
    """A file, or a member of the archive at `path`."""

    path: Path
    details: Details
    member: zipfile.ZipInfo | None = None
    problem: str | None = None

    @property
    def name(self) -> str:
        return PurePosixPath(self.member.filename).name if self.member else self.path.name

    def __str__(self) -> str:
        return f"{self.path}/{self.member.filename}" if self.member else str(self.path)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.problem:
            raise AkhbarError(self.problem)
        if self.member is None:
            check_bytes(self.path.stat().st_size)
            with self.path.open("rb") as file:
                yield file
            return
        check_bytes(self.member.file_size)
        if self.member.flag_bits & 1:
            raise AkhbarError("The archive is password-protected.")
        if self.member.file_size > MAX_EXPANSION * (self.member.compress_size + 1024):
            raise AkhbarError(f"It expands more than the limit of {MAX_EXPANSION} times.")
        # Never under the member's own name, which may point anywhere.
        with tempfile.TemporaryFile() as copy:
            try:
                with _archive(self.path).open(self.member) as packed:
                    shutil.copyfileobj(packed, copy)
            except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
                raise AkhbarError(f"It cannot be unpacked: {error}.") from error
            yield copy


@lru_cache(maxsize=8)
def _archive(path: Path) -> zipfile.ZipFile:
    """Kept open, as reading a large archive's index for each member would take quadratic time."""
    return zipfile.ZipFile(path)


def find_items(paths: Sequence[Path], details: Details, date_order: str | None) -> list[Item]:
    """Each file once. What a manifest says of a file outranks the same file found in a folder."""
    manifests = [path for path in paths if path.suffix.lower() in (".csv", ".tsv")]
    items = [item for path in manifests for item in _listed(path, details, date_order)]
    items += [item for path in paths if path not in manifests for item in _found(path, details)]
    unique: dict[object, Item] = {}
    for item in items:
        unique.setdefault((item.path.resolve(), item.member) if item.path.is_file() else item, item)
    return list(unique.values())


def _listed(manifest: Path, defaults: Details, date_order: str | None) -> Iterator[Item]:
    for entry in read_manifest(manifest, date_order):
        details = replace(
            defaults, **{name: value for name, value in vars(entry.details).items() if value}
        )
        yield from (
            [Item(entry.path, details, problem=f"{entry.where}: {entry.problem}")]
            if entry.problem
            else _found(entry.path, details)
        )


def _is_clutter(path: PurePosixPath | Path) -> bool:
    hidden = any(
        part == "__MACOSX" or (part.startswith(".") and part != "..") for part in path.parts
    )
    return hidden or path.suffix.lower() in _NOT_SCANS


def _found(path: Path, details: Details) -> Iterator[Item]:
    if path.is_dir():
        for inner in sorted(path.rglob("*")):
            if inner.is_file() and not _is_clutter(inner.relative_to(path)):
                yield from _found(inner, details)
    elif path.suffix.lower() in (".zip", ".cbz"):
        try:
            members = _archive(path).infolist()
        except (OSError, zipfile.BadZipFile) as error:
            yield Item(path, details, problem=f"The archive cannot be opened: {error}.")
            return
        if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > MAX_EXPANDED:
            yield Item(
                path,
                details,
                problem=(
                    f"The archive is over the limit of {MAX_MEMBERS}"
                    f" files or {MAX_EXPANDED >> 30} GiB. Split it."
                ),
            )
            return
        yield from (
            Item(path, details, m)
            for m in members
            if not m.is_dir() and not _is_clutter(PurePosixPath(m.filename))
        )
    else:
        yield Item(path, details)
