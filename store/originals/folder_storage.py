"""Objects in a folder. obstore's own store for folders does not sync, so it is not durable."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from store.disk import sync
from store.originals.storage import DiskError, StoredObject
from store.outages import StorageUnavailableError


class FolderStorage:
    """A `Storage` on a disk. Only its owner can read what it writes."""

    def __init__(self, root: Path) -> None:
        self._root = root

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except StorageUnavailableError:
            raise
        except OSError as error:
            kind = DiskError if error.errno == errno.EIO else StorageUnavailableError
            raise kind(f"Cannot use {self._root}: {error.strerror}.") from error

    @contextmanager
    def _adding(self, key: str) -> Iterator[Path]:
        """Yield a key's path with its folders made, and sync those folders afterwards."""
        folders = [self._root / folder for folder in reversed(Path(key).parents)]
        for folder in folders:
            folder.mkdir(0o700, parents=True, exist_ok=True)
        yield self._root / key
        for folder in reversed(folders):
            sync(folder)

    def write(self, key: str, file: IO[bytes]) -> None:
        with self._reaching(), self._adding(key) as path:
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

    def read(self, key: str, start: int, length: int) -> bytes | None:
        with self._reaching(), suppress(FileNotFoundError), (self._root / key).open("rb") as file:
            file.seek(start)
            return file.read(length)
        return None

    def find(self, key: str) -> StoredObject | None:
        with self._reaching(), suppress(FileNotFoundError):
            status = (self._root / key).stat()
            return StoredObject(key, status.st_size, status.st_mtime)
        return None

    def copy(self, source: str, target: str) -> bool:
        with (
            self._reaching(),
            suppress(FileNotFoundError),
            (self._root / source).open("rb") as file,
        ):
            self.write(target, file)
            return True
        return False

    def move(self, source: str, target: str) -> bool:
        path = self._root / source
        with self._reaching(), suppress(FileNotFoundError):
            # These are what a killed process left of its attempts to write the object.
            for unfinished in path.parent.glob(f"{path.name}.*.part"):
                unfinished.unlink(missing_ok=True)
            os.utime(path)
            with self._adding(target) as new_path:
                path.replace(new_path)
            return True
        return False

    def delete(self, key: str) -> None:
        with self._reaching():
            (self._root / key).unlink(missing_ok=True)

    def listing(self, folder: str) -> Iterator[StoredObject]:
        for parent, _, names in os.walk(self._root / folder):
            for name in names:
                if found := self.find(Path(parent, name).relative_to(self._root).as_posix()):
                    yield found
