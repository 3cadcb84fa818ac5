"""Consistent copies of a SQLite archive."""

import sqlite3
from contextlib import closing
from pathlib import Path

from core.errors import AkhbarError
from store.database import Database


def back_up(database: Database, target: Path) -> None:
    """Copy the archive to a new file, also while the service runs."""
    if database.file is None:
        raise AkhbarError("Back up PostgreSQL with pg_dump.")
    copy_database(database.file, target)


def copy_database(source: Path, target: Path) -> None:
    """Copy a SQLite file to a new one that only its owner can read."""
    # It holds password hashes and the cookie key. An existing file is never overwritten.
    target.touch(0o600, exist_ok=False)
    try:
        with closing(sqlite3.connect(source)) as connection:
            connection.execute("VACUUM INTO ?", [str(target)])
    except sqlite3.Error as error:
        target.unlink()
        raise AkhbarError("The backup failed: %(cause)s.", cause=str(error)) from error
