"""The files that `akhbar submit` finds in paths, folders, zip archives and manifests."""

import shutil
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO

from akhbar.folders import exists, find_scans, is_clutter, is_file, is_folder
from akhbar.manifest import read_manifest
from core.errors import AkhbarError
from core.intake.limits import check_bytes
from store.catalogue.details import Details

MANIFEST_SUFFIXES = (".csv", ".tsv", ".txt")
ARCHIVE_SUFFIXES = (".zip", ".cbz")
MAX_MEMBERS = 200_000
MAX_EXPANDED = 500 * 1024**3
# An uncompressed scan of a blank page shrinks about this much, which is also deflate's own limit.
MAX_EXPANSION = 1100
_NAME_IS_UTF8 = 1 << 11


@dataclass(frozen=True)
class Upload:
    """A file to send, or else member number `member` of the archive at `path`."""

    path: Path
    details: Details
    member: int | None = None
    member_name: str = ""
    # Why it cannot be sent, if that is already known.
    problem: str | None = None

    @property
    def name(self) -> str:
        return self.path.name if self.member is None else PurePosixPath(self.member_name).name

    @property
    def location(self) -> Path:
        """Its path, with an archive treated as a folder. Any ".." in a member's name is dropped."""
        parts = self.member_name.split("/")
        return self.path.joinpath(*(part for part in parts if part != ".."))

    def __str__(self) -> str:
        return str(self.path) if self.member is None else f"{self.path}/{self.member_name}"

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the file, or a temporary copy of the member. Raise an error if it cannot be sent."""
        if self.problem:
            raise AkhbarError(self.problem)
        if self.member is None:
            check_bytes(self.path.stat().st_size)
            with self.path.open("rb") as file:
                yield file
            return
        # A member is never unpacked under its own name, which may point anywhere.
        with tempfile.TemporaryFile() as copy:
            try:
                archive = _open_archive(self.path)
                member = archive.infolist()[self.member]
                _check_member(member)
                with archive.open(member) as packed:
                    shutil.copyfileobj(packed, copy)
            except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
                raise AkhbarError("It cannot be unpacked: %(reason)s.", reason=error) from error
            yield copy


def find_uploads(
    paths: Sequence[Path],
    defaults: Details,
    date_order: str | None,
    warn: Callable[[str], object],
    is_excluded: Callable[[Path], bool] = lambda path: False,
) -> list[Upload]:
    """Return each file once, with its details.

    A file that is named twice takes the details of its own row in a manifest, or else of its nearest
    folder's row, or else the defaults. `is_excluded` is asked about each file found in a folder.
    """
    manifests = [p for p in paths if p.suffix.lower() in MANIFEST_SUFFIXES and not p.is_dir()]
    rows = [row for path in manifests for row in _manifest_rows(path, defaults, date_order, warn)]
    rows = _most_specific_first(rows, warn)
    unique: dict[object, Upload] = {}
    for wanted in [*rows, *(Upload(path, defaults) for path in paths if path not in manifests)]:
        found = list(_expand(wanted, is_excluded))
        if not found:
            warn(f"{wanted.path}: It holds no scans.")
        for upload in found:
            key = (upload.path.resolve(), upload.member) if is_file(upload.path) else upload
            unique.setdefault(key, upload)
    return list(unique.values())


def _manifest_rows(
    path: Path, defaults: Details, date_order: str | None, warn: Callable[[str], object]
) -> Iterator[Upload]:
    manifest = read_manifest(path, date_order)
    for warning in manifest.warnings:
        warn(warning)
    for listed in manifest.files:
        given = {name: value for name, value in asdict(listed.details).items() if value}
        yield Upload(listed.path, replace(defaults, **given), problem=listed.problem)


def _most_specific_first(rows: list[Upload], warn: Callable[[str], object]) -> list[Upload]:
    """Return the rows of files, then of folders from the deepest up. Warn of rows that disagree."""
    first_of: dict[Path, Upload] = {}
    for row in (row for row in rows if exists(row.path)):
        first = first_of.setdefault(row.path.resolve(), row)
        if (first.details, first.problem) != (row.details, row.problem):
            warn(f"{row.path}: It is listed again with other details. Only its first row is used.")
    folders = [row for row in rows if is_folder(row.path)]
    folders.sort(key=lambda row: -len(row.path.resolve().parts))
    return [row for row in rows if not is_folder(row.path)] + folders


def _expand(wanted: Upload, is_excluded: Callable[[Path], bool]) -> Iterator[Upload]:
    """Yield the files of a folder and the members of archives, each with the same details."""
    if wanted.problem:
        yield wanted
        return
    for path in find_scans(wanted.path):
        if path != wanted.path and is_excluded(path):
            continue
        if path.suffix.lower() in ARCHIVE_SUFFIXES:
            yield from _members(path, wanted.details)
        else:
            yield Upload(path, wanted.details)


def _members(path: Path, details: Details) -> list[Upload]:
    try:
        members = _open_archive(path).infolist()
    except (OSError, zipfile.BadZipFile) as error:
        return [Upload(path, details, problem=f"The archive cannot be opened: {error}.")]
    if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > MAX_EXPANDED:
        limits = f"{MAX_MEMBERS} files or {MAX_EXPANDED >> 30} GiB"
        return [
            Upload(path, details, problem=f"The archive is over the limit of {limits}. Split it.")
        ]
    return [
        Upload(path, details, number, name)
        for number, name in enumerate(map(_name_of, members))
        if not name.endswith("/") and not is_clutter(PurePosixPath(name))
    ]


def _name_of(member: zipfile.ZipInfo) -> str:
    """Return a member's name as its maker saw it, with slashes between folders."""
    name = member.filename
    # A Mac writes UTF-8 without saying so. Text in an older code page is hardly ever valid UTF-8.
    if not member.flag_bits & _NAME_IS_UTF8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name).replace("\\", "/")


def _check_member(member: zipfile.ZipInfo) -> None:
    check_bytes(member.file_size)
    if member.flag_bits & 1:
        raise AkhbarError("The archive is password-protected.")
    if member.file_size > MAX_EXPANSION * (member.compress_size + 1024):
        raise AkhbarError("It expands more than the limit of %(limit)s times.", limit=MAX_EXPANSION)


def file_version(path: Path) -> tuple[int, int] | None:
    """Return the file's size and time of change, or None if it cannot be found."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _open_archive(path: Path) -> zipfile.ZipFile:
    return _open_archive_version(path, file_version(path))


@lru_cache(maxsize=8)
def _open_archive_version(path: Path, version: object) -> zipfile.ZipFile:
    """Open an archive once, as reading a large one's index for each member takes quadratic time.

    `version` only serves as a key of the cache, so that a changed file is opened again.
    """
    return zipfile.ZipFile(path)
