"""Keep enough room on a SQLite archive's disk for people to log in and delete something."""

import errno
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from core.errors import AkhbarError
from core.translatable import translatable

RESERVE_BYTES = 32 << 20
# On a small disk the reserve is at most this share of it.
RESERVE_SHARE = 1 / 16
# After a write has failed for lack of room, the disk counts as full for this long.
FULL_SECONDS = 10
DISK_FULL = translatable(
    "The disk is full. Nothing stored is lost: delete documents or free some space, and reading"
    " will go on."
)


class DiskFullError(AkhbarError):
    code = "unavailable"


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the disk."""
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    except OSError as error:
        # Some network drives cannot sync a folder, and have no need to.
        if error.errno != errno.EINVAL or not path.is_dir():
            raise
    finally:
        os.close(handle)


class Disk:
    """The room that a database has. Of a database on a server, only failed writes tell."""

    def __init__(self, database_file: Path | None) -> None:
        self._reserve = database_file and database_file.with_name(f"{database_file.name}.reserve")
        self._failed_at = -float("inf")

    def note_failed_write(self) -> None:
        self._failed_at = time.monotonic()

    def has_just_failed(self) -> bool:
        return time.monotonic() < self._failed_at + FULL_SECONDS

    def has_room(self, size: int, reusable: int) -> bool:
        """Return whether `size` more bytes leave the reserve untouched.

        `reusable` is the space inside the database's file that deletions have freed.
        """
        if self._reserve is None:
            return True
        free, reserve = self._usage(self._reserve)
        # The journal needs room on the disk itself, however much the file has inside it.
        return free > reserve / 4 and free + reusable > size + 1.5 * reserve

    def tend_reserve(self) -> None:
        """Give up the reserve file if the disk has filled, or make it if there is room."""
        if self._reserve is None:
            return
        with suppress(OSError):
            free, reserve = self._usage(self._reserve)
            if free < reserve / 4:
                self.release_reserve()
            elif free > 3 * reserve and not self._reserve.exists():
                with self._reserve.open("xb") as file:
                    if hasattr(os, "posix_fallocate"):
                        os.posix_fallocate(file.fileno(), 0, reserve)
                    else:
                        file.write(bytes(reserve))

    def release_reserve(self) -> None:
        if self._reserve:
            self._reserve.unlink(missing_ok=True)

    @staticmethod
    def _usage(reserve: Path) -> tuple[int, int]:
        """Return the disk's free bytes, and the size that its reserve should have."""
        usage = shutil.disk_usage(reserve.parent)
        return usage.free, min(RESERVE_BYTES, int(RESERVE_SHARE * usage.total))
