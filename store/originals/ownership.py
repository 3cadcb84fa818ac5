"""Which archive a folder or bucket belongs to.

Files are named by their content, so of two archives in one place either would delete the other's
scans. A place therefore holds a mark with its archive's id, and no other archive writes or deletes
there. A place that holds scans but has no mark is a disk that is not mounted.
"""

from sqlalchemy import exists, select, text
from sqlalchemy.orm import Session

from store.database import is_sqlite, upsert
from store.originals.buckets import bucket_at
from store.outages import StorageUnavailableError
from store.tables import File, Secret, new_public_id

_ARCHIVE_ID = "archive_id"


def renew_id(session: Session) -> None:
    """Make a copy of a database an archive of its own."""
    upsert(session, Secret, "name", name=_ARCHIVE_ID, value=new_public_id())


def _archive_id(session: Session) -> str:
    value = session.get_one(Secret, _ARCHIVE_ID).value
    if is_sqlite(session):
        return value
    # A dump holds the row, but pg_restore gives each table a new number. pg_upgrade keeps them.
    table = session.scalar(text("SELECT CAST(CAST('secrets' AS regclass) AS oid)"))
    return f"{value}-{table}"


def is_anothers(session: Session, location: str) -> bool:
    """Return whether a place is marked as another archive's."""
    return bucket_at(location).mark() not in (None, _archive_id(session))


def require(session: Session, location: str) -> None:
    """Make sure that this archive may write to a place, and mark one that is used for the first time."""
    if (mark := bucket_at(location).mark()) == _archive_id(session):
        return
    if mark is not None:
        raise StorageUnavailableError(
            f"{location} holds the scans of another archive. Give this one a place of its own or,"
            " if it replaces that archive, run `akhbar files claim`."
        )
    if not session.scalar(select(exists().where(File.location == location))):
        claim(session, location)
    # Another upload may have marked it, and stored its file, since the first look.
    elif bucket_at(location).mark() is None:
        raise StorageUnavailableError(
            f"{location} is not as Akhbar left it. Mount its disk or, if the scans there are lost,"
            " run `akhbar files claim` and restore them."
        )


def claim(session: Session, location: str) -> None:
    """Mark a place as this archive's, whoever's it was."""
    bucket_at(location).set_mark(_archive_id(session))
