"""A folder, or a prefix in S3, that holds scans under the hash of their content.

ab/ab12…            a scan
trash/ab/ab12…      a deleted scan, which can still be read and taken back
akhbar-…            small marks, which say whose the place is
"""

import hashlib
import io
import secrets
from collections.abc import Iterator
from functools import cache
from typing import IO

import regex

from store.originals.folder_storage import FolderStorage
from store.originals.storage import DiskError, Storage
from store.outages import StorageUnavailableError
from store.storage_urls import folder_of

# The marks with the id of the place's archive, and with where that archive's database is.
ARCHIVE_MARK, DATABASE_MARK = "akhbar-archive-id", "akhbar-database"
_PROBE_MARK = "akhbar-probe"
_LONGEST_MARK = 1 << 14
_TRASH = "trash/"
# What else lies in the folder or bucket is not Akhbar's, and is never touched.
_KEY = regex.compile(r"(?P<start>[0-9a-f]{2})/(?P<id>(?P=start)[0-9a-f]{62})")
_HASHED_AT_ONCE = 4 << 20


@cache
def bucket_at(url: str) -> "Bucket":
    """Return the folder or bucket with a URL that `standard_url` gave."""
    if url.startswith("s3://"):
        # Imported here so that an archive without S3 starts without it.
        from store.originals.s3_storage import S3Storage

        return Bucket(S3Storage(url), url)
    return Bucket(FolderStorage(folder_of(url)), url)


def key_of(file_id: str) -> str:
    """Return the key under which a scan is kept."""
    return f"{file_id[:2]}/{file_id}"


class Bucket:
    """A place for scans. Its methods raise StorageUnavailableError when it cannot be used.

    They may wait long for the network, so none is called with a lock or a transaction held.
    """

    def __init__(self, storage: Storage, url: str) -> None:
        self._storage, self.url = storage, url

    def put(self, file_id: str, file: IO[bytes]) -> None:
        """Store a scan whole and durably, or not at all."""
        self._require_mark()
        self._storage.write(key_of(file_id), file)

    def read(self, file_id: str, start: int, length: int) -> bytes | None:
        """Return some of a scan's bytes, from the trash if need be, or None if it is not there."""
        for key in (key_of(file_id), _TRASH + key_of(file_id)):
            if (data := self._read_scan(key, start, length)) is not None:
                return data
        self._require_mark()
        return None

    def size(self, file_id: str) -> int | None:
        """Return a scan's length in bytes, or None unless it is there outside the trash."""
        found = self._storage.find(key_of(file_id))
        return found.size if found else None

    def holds(self, file_id: str, size: int) -> bool:
        """Return whether a scan is there, outside the trash and with every byte right."""
        if self.size(file_id) != size:
            return False
        key, digest = key_of(file_id), hashlib.sha256()
        for start in range(0, size, _HASHED_AT_ONCE):
            digest.update(self._read_scan(key, start, min(_HASHED_AT_ONCE, size - start)) or b"")
        return digest.hexdigest() == file_id

    def listing(self, in_trash: bool = False) -> Iterator[tuple[str, float]]:
        """Yield each scan's id, and when it was written or trashed in seconds since 1970."""
        folder = _TRASH if in_trash else ""
        for found in self._storage.listing(folder):
            if match := _KEY.fullmatch(found.key.removeprefix(folder)):
                yield match["id"], found.written

    def trash(self, file_id: str) -> None:
        """Move a scan to the trash, if it is there."""
        if not self._storage.move(key_of(file_id), _TRASH + key_of(file_id)):
            self._require_mark()

    def take_back(self, file_id: str) -> bool:
        """Bring a scan back from the trash if it is only there, and return whether it was."""
        # The trash keeps its copy. Two moves that crossed in S3 would otherwise delete both.
        key = key_of(file_id)
        return self._storage.find(key) is None and self._storage.copy(_TRASH + key, key)

    def erase_from_trash(self, file_id: str, trashed_before: float) -> None:
        """Delete a scan from the trash for good, unless it has been put there again since."""
        found = self._storage.find(key := _TRASH + key_of(file_id))
        if found and found.written < trashed_before:
            self._storage.delete(key)

    def mark(self, name: str) -> str | None:
        """Return the text of a mark, or None if it is not there."""
        data = self._storage.read(name, 0, _LONGEST_MARK)
        return None if data is None else data.decode(errors="replace").strip()

    def set_mark(self, name: str, text: str) -> None:
        """Write a mark."""
        self._storage.write(name, io.BytesIO(text.encode()))

    def is_same_place_as(self, other: "Bucket") -> bool:
        """Return whether what is written here can be read through the other."""
        name = f"{_PROBE_MARK}-{secrets.token_hex(8)}"
        self.set_mark(name, name)
        try:
            return other.mark(name) == name
        finally:
            self._storage.delete(name)

    def reads_back(self) -> bool:
        """Return whether what is written here can be read again."""
        return self.is_same_place_as(self)

    def _require_mark(self) -> None:
        """Refuse a place without its mark, which is the wrong place and no loss of scans."""
        if self.mark(ARCHIVE_MARK) is None:
            raise StorageUnavailableError(
                f"{self.url} lacks {ARCHIVE_MARK}. Check that its disk is mounted, or that the"
                " endpoint and the credentials are right. If it has moved, give its new address in"
                " AKHBAR_FILES_URL, and run `akhbar files move`."
            )

    def _read_scan(self, key: str, start: int, length: int) -> bytes | None:
        """Read a range, which counts as empty if a disk that otherwise works cannot read it."""
        try:
            return self._storage.read(key, start, length)
        except DiskError:
            # Only a write tells whether the disk works, as a read may come from memory.
            if not self.reads_back():
                raise
            return b""
