"""The copy of a SQLite archive that an upgrade keeps, so that one can go back to the old release.

It would keep documents that are deleted later, so it lasts only until the first deletion.
"""

import glob
import logging
import shutil
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from core.errors import AkhbarError
from store.database import Database, copy_sqlite

log = logging.getLogger(__name__)
KEPT_SECONDS = 7 * 24 * 3600
# The copy needs the database's size, and the migration's own journal may need as much again.
_ROOM_FOR_COPY = 2.2


def keep(file: Path, revision: str) -> None:
    """Copy an archive as the earlier release left it, if there is room."""
    copy = file.with_name(f"{file.name}.revision-{revision}")
    if shutil.disk_usage(file).free < _ROOM_FOR_COPY * file.stat().st_size:
        log.warning("There is no room for a copy of the archive, so it is upgraded without one.")
        return
    unfinished = copy.with_name(f"{copy.name}.part")
    unfinished.unlink(missing_ok=True)
    try:
        copy_sqlite(file, unfinished)
    except sqlite3.Error as error:
        raise AkhbarError(
            "The archive cannot be copied before its upgrade: %(cause)s.", cause=str(error)
        ) from error
    unfinished.replace(copy)
    log.warning(
        "The archive as it was before this upgrade is in %s, for a week or until a document is"
        " deleted. Move it elsewhere to keep it.",
        copy,
    )


def delete_all(database: Database) -> None:
    """Delete the archive's copies, however new."""
    for copy in _copies(database):
        _delete(copy)


def delete_old(database: Database) -> None:
    """Delete the archive's copies that have been kept for long enough."""
    for copy in _copies(database):
        with suppress(OSError):
            if copy.stat().st_mtime < time.time() - KEPT_SECONDS:
                _delete(copy)


def _copies(database: Database) -> list[Path]:
    if database.file is None:
        return []
    name = f"{glob.escape(database.file.name)}.revision-{'[0-9]' * 4}"
    return [copy for end in ("", ".part") for copy in database.file.parent.glob(name + end)]


def _delete(copy: Path) -> None:
    copy.unlink(missing_ok=True)
    log.warning("%s, from before an upgrade, has been deleted.", copy)
