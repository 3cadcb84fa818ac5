"""Consistent copies of a SQLite archive."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, inspect
from sqlalchemy.exc import DBAPIError

from core.errors import AkhbarError
from store import deletion
from store.database import Database
from store.tables import Chore


def back_up(database: Database, target: Path) -> None:
    """Copy the archive to a new file, also while the service runs, without any deleted words."""
    if database.file is None:
        raise AkhbarError("Back up PostgreSQL with pg_dump.")
    copy_database(database.file, target)
    try:
        _erase_deleted(database, target)
    except (sqlite3.Error, DBAPIError) as error:
        target.unlink()
        raise AkhbarError("The backup failed: %(cause)s.", cause=str(error)) from error


def _erase_deleted(database: Database, file: Path) -> None:
    """Finish, in a copy, the deletions and the compaction that the archive has under way."""
    url = URL.create("sqlite", database=str(file.resolve()))
    copy = Database(database.settings, url=url)
    if inspect(copy.engine).has_table(Chore.__tablename__):
        deletion.purge(copy)
    copy.engine.dispose()
    copy.disk.release_reserve()
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute("PRAGMA secure_delete=ON")
        connection.execute("INSERT INTO article_index (article_index) VALUES ('optimize')")
        connection.execute("PRAGMA journal_mode=DELETE")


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
