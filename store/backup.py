"""A consistent copy of a SQLite database."""

import sqlite3
from contextlib import closing
from pathlib import Path

from core.errors import AkhbarError
from store.database import Database


def back_up(database: Database, target: Path) -> None:
    if not database.is_sqlite:
        raise AkhbarError("Back up PostgreSQL with pg_dump.")
    # It holds password hashes and the cookie key. An existing file is never overwritten.
    target.touch(0o600, exist_ok=False)
    try:
        with closing(sqlite3.connect(str(database.engine.url.database))) as connection:
            connection.execute("VACUUM INTO ?", [str(target)])
    except sqlite3.Error as error:
        target.unlink()
        raise AkhbarError(f"The backup failed: {error}.") from error
