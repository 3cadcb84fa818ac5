"""Objects in S3. The endpoint, region and credentials come from the AWS_* variables."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import IO, TYPE_CHECKING

import regex
from obstore.exceptions import BaseError, PermissionDeniedError
from obstore.store import S3Store

from store.originals.storage import StoredObject
from store.outages import StorageUnavailableError

if TYPE_CHECKING:
    from obstore import ObjectMeta
    from obstore.store import ClientConfig

_RETRIES, _RETRY_SECONDS, _CONNECT_SECONDS = 2, 10, 3
# A server that sends nothing for this long is taken for unreachable.
_SILENCE_SECONDS = 15
# A request carries at most 5 MB, so this is enough at 70 kbit/s.
_REQUEST_SECONDS = 600
# Each part of an upload takes 5 MB of memory, and its share of a slow line.
_PARTS_AT_ONCE = 2
_ERROR_CODE = regex.compile(r"<Code>(\w+)</Code>")
# S3 denies access to an object that is not there, unless the account may list the bucket.
_CODES_OF_ABSENCE = ("NoSuchKey", "NotFound", "AccessDenied")


class S3Storage:
    """A `Storage` under a prefix of a bucket."""

    def __init__(self, url: str) -> None:
        self._url = url
        with self._reaching():
            self._store = _connect(url, {"read_timeout": timedelta(seconds=_SILENCE_SECONDS)})
            # The server is rightly silent while it receives or copies an object.
            self._patient_store = _connect(url, {})

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (BaseError, FileNotFoundError) as error:
            cause = _code_of(error) or str(error).partition("\n")[0]
            raise StorageUnavailableError(f"Cannot use {self._url}: {cause}") from error

    @contextmanager
    def _unless_absent(self) -> Iterator[None]:
        """Leave the block quietly if the object that it asks for is not there."""
        with self._reaching():
            try:
                yield
            except (FileNotFoundError, PermissionDeniedError) as error:
                if _code_of(error) not in (None, *_CODES_OF_ABSENCE):
                    raise

    def write(self, key: str, file: IO[bytes]) -> None:
        file.seek(0)
        with self._reaching():
            self._patient_store.put(key, file, max_concurrency=_PARTS_AT_ONCE)

    def read(self, key: str, start: int, length: int) -> bytes | None:
        try:
            with self._unless_absent():
                return bytes(self._store.get_range(key, start=start, length=length))
        except StorageUnavailableError:
            # A range that starts past the end is an error, which providers word differently.
            with suppress(StorageUnavailableError):
                if (found := self.find(key)) and found.size <= start:
                    return b""
            raise
        return None

    def find(self, key: str) -> StoredObject | None:
        with self._unless_absent():
            return _described(self._store.head(key))
        return None

    def copy(self, source: str, target: str) -> bool:
        if self.find(source) is None:
            return False
        with self._reaching():
            self._patient_store.copy(source, target)
        return True

    def move(self, source: str, target: str) -> bool:
        if is_copied := self.copy(source, target):
            self.delete(source)
        return is_copied

    def delete(self, key: str) -> None:
        with self._reaching(), suppress(FileNotFoundError):
            self._store.delete(key)

    def listing(self, folder: str) -> Iterator[StoredObject]:
        with self._reaching():
            for chunk in self._store.list(folder or None):
                yield from map(_described, chunk)


def _connect(url: str, options: "ClientConfig") -> S3Store:
    name, _, prefix = url.removeprefix("s3://").partition("/")
    endpoint = os.environ.get("AWS_ENDPOINT_URL") or os.environ.get("AWS_ENDPOINT", "")
    return S3Store(
        name,
        prefix=prefix or None,
        # Some providers lack it, and objects are deleted one at a time anyway.
        disable_bulk_delete=True,
        client_options={
            "allow_http": endpoint.startswith("http://"),
            "connect_timeout": timedelta(seconds=_CONNECT_SECONDS),
            "timeout": timedelta(seconds=_REQUEST_SECONDS),
            **options,
        },
        retry_config={"max_retries": _RETRIES, "retry_timeout": timedelta(seconds=_RETRY_SECONDS)},
    )


def _code_of(error: Exception) -> str | None:
    """Return the name that the server gave an error, such as NoSuchBucket."""
    match = _ERROR_CODE.search(str(error))
    return match[1] if match else None


def _described(found: "ObjectMeta") -> StoredObject:
    return StoredObject(found["path"], found["size"], found["last_modified"].timestamp())
