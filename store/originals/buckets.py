"""A folder, or a prefix in S3, that holds originals under the hash of their content."""

import hashlib
import io
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import IO, Protocol
from urllib.parse import unquote

import regex

from core.errors import AkhbarError
from store.outages import StorageUnavailableError

# What else lies in the folder or bucket is not Akhbar's, and is never touched.
_KEY = regex.compile(r"(?P<start>[0-9a-f]{2})/(?P<id>(?P=start)[0-9a-f]{62})")
_S3_URL = regex.compile(r"s3://(?P<bucket>[\w.-]+)(?:/(?P<prefix>.*))?")
# Some requests are made while the database is locked, so an outage must show soon.
_RETRIES, _CONNECT_SECONDS, _REQUEST_SECONDS = 2, 3, 60
# Each part of an upload takes 5 MB of memory.
_PARTS_AT_ONCE = 4
_HASHED_AT_ONCE = 8 << 20
# The file that says whose the place is. See `store.originals.ownership`.
_MARK = "akhbar-archive-id"


class MissingFileError(AkhbarError):
    """The database has a file that its folder or bucket lacks."""

    code = "unavailable"


class Bucket(Protocol):
    """Its methods raise StorageUnavailableError when it cannot be reached or written to."""

    def put(self, file_id: str, file: IO[bytes]) -> None:
        """Store a file whole and durably, or not at all."""

    def read(self, file_id: str, start: int, length: int) -> bytes | None:
        """Return some of a file's bytes, or None if it is not there."""

    def size(self, file_id: str) -> int | None:
        """Return a file's length in bytes, or None if it is not there."""

    def delete(self, file_id: str) -> None:
        """Delete a file if it is there."""

    def listing(self) -> Iterator[tuple[str, float]]:
        """Yield each file's id, and when it was written in seconds since 1970."""

    def mark(self) -> str | None:
        """Return the id of the archive that the place belongs to, if it is marked."""

    def set_mark(self, archive_id: str) -> None:
        """Mark the place as an archive's."""


def holds(bucket: Bucket, file_id: str, size: int) -> bool:
    """Return whether a bucket has a file, with every byte right."""
    if bucket.size(file_id) != size:
        return False
    digest = hashlib.sha256()
    for start in range(0, size, _HASHED_AT_ONCE):
        digest.update(bucket.read(file_id, start, min(_HASHED_AT_ONCE, size - start)) or b"")
    return digest.hexdigest() == file_id


def standard_url(url: str) -> str:
    """Return the one spelling of a folder's or bucket's URL under which files are recorded."""
    if url.startswith("file:///"):
        return Path(unquote(url.removeprefix("file://"))).as_uri()
    if match := _S3_URL.fullmatch(url):
        prefix = filter(None, (match["prefix"] or "").split("/"))
        return "/".join([f"s3://{match['bucket']}", *prefix])
    raise ValueError("it must be file:///folder or s3://bucket/prefix")


@cache
def bucket_at(url: str) -> Bucket:
    """Return the folder or bucket with a URL that `standard_url` gave."""
    if url.startswith("s3://"):
        return _S3(url)
    return _MarkedFolder(Path(unquote(url.removeprefix("file://"))))


def _key(file_id: str) -> str:
    return f"{file_id[:2]}/{file_id}"


class Folder:
    """A `Bucket` on a disk. obstore's own does not sync what it writes, so is not durable."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def path_of(self, file_id: str) -> Path:
        """Return where a file is, or would be."""
        return self.root / _key(file_id)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageUnavailableError(f"Cannot use {self.root}: {error.strerror}.") from error

    def put(self, file_id: str, file: IO[bytes]) -> None:
        self._write(self.path_of(file_id), file)

    def _write(self, path: Path, file: IO[bytes]) -> None:
        with self._reaching():
            self.root.mkdir(0o700, parents=True, exist_ok=True)
            path.parent.mkdir(0o700, exist_ok=True)
            handle, unfinished = tempfile.mkstemp(".part", f"{path.name}.", path.parent)
            try:
                with os.fdopen(handle, "wb") as out:
                    file.seek(0)
                    shutil.copyfileobj(file, out)
                    out.flush()
                    os.fsync(handle)
                Path(unfinished).replace(path)
            finally:
                Path(unfinished).unlink(missing_ok=True)
            for folder in (path.parent, self.root):
                handle = os.open(folder, os.O_RDONLY)
                try:
                    os.fsync(handle)
                finally:
                    os.close(handle)

    def read(self, file_id: str, start: int, length: int) -> bytes | None:
        with (
            self._reaching(),
            suppress(FileNotFoundError),
            self.path_of(file_id).open("rb") as file,
        ):
            file.seek(start)
            return file.read(length)
        return None

    def size(self, file_id: str) -> int | None:
        with self._reaching(), suppress(FileNotFoundError):
            return self.path_of(file_id).stat().st_size
        return None

    def delete(self, file_id: str) -> None:
        with self._reaching():
            # With the file go the parts that a killed process left.
            for path in (self.root / file_id[:2]).glob(f"{file_id}*"):
                path.unlink(missing_ok=True)

    def listing(self) -> Iterator[tuple[str, float]]:
        for path in self.root.glob("??/*"):
            if match := _KEY.fullmatch(path.relative_to(self.root).as_posix()):
                with suppress(FileNotFoundError):
                    yield match["id"], path.stat().st_mtime

    def mark(self) -> str | None:
        with self._reaching(), suppress(FileNotFoundError):
            return (self.root / _MARK).read_text(errors="replace").strip()
        return None

    def set_mark(self, archive_id: str) -> None:
        self._write(self.root / _MARK, io.BytesIO(archive_id.encode()))


class _MarkedFolder(Folder):
    """An archive's own folder. Without its mark it is a disk that is not mounted, and no loss of files."""

    def _require_mark(self) -> None:
        if self.mark() is None:
            raise StorageUnavailableError(f"{self.root} lacks {_MARK}. Is its disk mounted?")

    def put(self, file_id: str, file: IO[bytes]) -> None:
        self._require_mark()
        super().put(file_id, file)

    def read(self, file_id: str, start: int, length: int) -> bytes | None:
        if (data := super().read(file_id, start, length)) is None:
            self._require_mark()
        return data

    def delete(self, file_id: str) -> None:
        self._require_mark()
        super().delete(file_id)


class _S3:
    """A `Bucket` in S3. The endpoint, region and credentials come from the AWS_* variables."""

    def __init__(self, url: str) -> None:
        from obstore.store import S3Store

        self._url = url
        name, _, prefix = url.removeprefix("s3://").partition("/")
        endpoint = os.environ.get("AWS_ENDPOINT_URL") or os.environ.get("AWS_ENDPOINT", "")
        with self._reaching():
            self._store = S3Store(
                name,
                prefix=prefix or None,
                client_options={
                    "allow_http": endpoint.startswith("http://"),
                    "connect_timeout": timedelta(seconds=_CONNECT_SECONDS),
                    "timeout": timedelta(seconds=_REQUEST_SECONDS),
                },
                retry_config={"max_retries": _RETRIES, "retry_timeout": timedelta(seconds=10)},
            )

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        from obstore.exceptions import BaseError

        try:
            yield
        except (BaseError, FileNotFoundError) as error:
            cause = str(error).partition("\n")[0]
            raise StorageUnavailableError(f"Cannot use {self._url}: {cause}") from error

    def put(self, file_id: str, file: IO[bytes]) -> None:
        file.seek(0)
        with self._reaching():
            self._store.put(_key(file_id), file, max_concurrency=_PARTS_AT_ONCE)

    def read(self, file_id: str, start: int, length: int) -> bytes | None:
        with self._reaching(), suppress(FileNotFoundError):
            return bytes(self._store.get_range(_key(file_id), start=start, length=length))
        return None

    def size(self, file_id: str) -> int | None:
        with self._reaching(), suppress(FileNotFoundError):
            return self._store.head(_key(file_id))["size"]
        return None

    def delete(self, file_id: str) -> None:
        with self._reaching(), suppress(FileNotFoundError):
            self._store.delete(_key(file_id))

    def listing(self) -> Iterator[tuple[str, float]]:
        with self._reaching():
            for found in (found for chunk in self._store.list() for found in chunk):
                if match := _KEY.fullmatch(found["path"]):
                    yield match["id"], found["last_modified"].timestamp()

    def mark(self) -> str | None:
        with self._reaching(), suppress(FileNotFoundError):
            return bytes(self._store.get(_MARK).bytes()).decode(errors="replace").strip()
        return None

    def set_mark(self, archive_id: str) -> None:
        with self._reaching():
            self._store.put(_MARK, archive_id.encode())
