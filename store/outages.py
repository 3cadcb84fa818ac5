"""Tell trouble that passes, such as a restart or a full disk, from an error that will recur."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

_SQLITE_CANNOT_WRITE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_SQLITE_UNAVAILABLE = (
    *_SQLITE_CANNOT_WRITE,
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
)
_POSTGRESQL_DISK_FULL, _POSTGRESQL_CANCELLED = "53100", "57014"
# Connections, deadlocks, resources, shutdowns, I/O, a lock's or an idle transaction's time limit,
# and a standby that cannot be written to. A statement's own time limit may well recur.
_POSTGRESQL_UNAVAILABLE = ("08", "40", "53", "57P", "58", "55P03", "25P03", "25006")


class StorageUnavailableError(OSError):
    """The folder or bucket of scans cannot be reached."""


def is_outage(error: BaseException) -> bool:
    """Return whether the same work may succeed later, once the database or the disk is back."""
    if isinstance(error, PoolTimeoutError | StorageUnavailableError) or is_disk_full(error):
        return True
    if not isinstance(error, DBAPIError):
        return False
    if isinstance(error.orig, sqlite3.Error):
        return _sqlite_code(error.orig) in _SQLITE_UNAVAILABLE
    if state := getattr(error.orig, "sqlstate", None):
        return bool(state.startswith(_POSTGRESQL_UNAVAILABLE))
    # With no code, either the server was not reached or the driver itself refused the statement.
    was_not_reached = error.connection_invalidated or error.statement is None
    return isinstance(error, OperationalError) and was_not_reached


@contextmanager
def unless_outage() -> Iterator[None]:
    """Leave the block quietly if an outage or a statement's time limit interrupts it."""
    try:
        yield
    except Exception as error:
        state = getattr(getattr(error, "orig", None), "sqlstate", None)
        if not (is_outage(error) or state == _POSTGRESQL_CANCELLED):
            raise


def is_disk_full(error: BaseException) -> bool:
    """Return whether a write failed for lack of room. SQLite reports a quota as an I/O error."""
    cause = error.orig if isinstance(error, DBAPIError) else error
    if isinstance(cause, OSError):
        return cause.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    if isinstance(cause, sqlite3.Error):
        return _sqlite_code(cause) in _SQLITE_CANNOT_WRITE
    return getattr(cause, "sqlstate", None) == _POSTGRESQL_DISK_FULL


def _sqlite_code(error: sqlite3.Error) -> int:
    """Return the primary result code, which is the low byte of the extended one."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
