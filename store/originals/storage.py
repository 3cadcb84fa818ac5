"""What Akhbar needs of a folder or of S3: objects that are kept under keys."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Protocol

from store.outages import StorageUnavailableError


class DiskError(StorageUnavailableError):
    """An input/output error, which may come from one bad sector or from a disk that is gone."""


@dataclass(frozen=True)
class StoredObject:
    """An object's key, its length in bytes, and when it was written in seconds since 1970."""

    key: str
    size: int
    written: float


class Storage(Protocol):
    """Objects under keys. The methods raise StorageUnavailableError when they cannot be reached."""

    def write(self, key: str, file: IO[bytes]) -> None:
        """Store an object whole and durably, or not at all."""

    def read(self, key: str, start: int, length: int) -> bytes | None:
        """Return as much of this range as the object has, or None if it is not there."""

    def find(self, key: str) -> StoredObject | None:
        """Describe an object, or return None if it is not there."""

    def copy(self, source: str, target: str) -> bool:
        """Copy an object, and return False if it is not there."""

    def move(self, source: str, target: str) -> bool:
        """Rename an object, which then counts as newly written. Return False if it is not there."""

    def delete(self, key: str) -> None:
        """Delete an object if it is there."""

    def listing(self, folder: str) -> Iterator[StoredObject]:
        """Yield the objects at any depth in a folder. The empty name stands for the top."""
