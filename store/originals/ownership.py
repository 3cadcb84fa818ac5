"""Which database has the claim on a folder or bucket.

Scans are named by their content, so of two archives in one place either would delete the other's.
A place is therefore marked with its archive's id and with where that archive's database is. A copy
of the database carries the id along, but it is somewhere else, so it only reads.

No mark can tell a clone of a whole machine from the original. `store.originals.trash` covers that.
"""

import logging
from contextlib import suppress
from enum import Enum, auto

from sqlalchemy import exists, select, text
from sqlalchemy.orm import Session

from store.database import Database, is_sqlite, whereabouts
from store.originals.buckets import ARCHIVE_MARK, DATABASE_MARK, bucket_at
from store.outages import StorageUnavailableError
from store.tables import File, Secret

log = logging.getLogger(__name__)
ARCHIVE_ID = "archive_id"
# Where the database was when it was upgraded from release 0.2.0, whose marks hold only the id.
_UPGRADED_IN = "upgraded_in"


class Owner(Enum):
    """Who has the claim on a place."""

    THIS_DATABASE = auto()
    ANOTHER_DATABASE = auto()
    NOBODY = auto()


def owner_of(database: Database, location: str) -> Owner:
    """Return who has the claim on a place, and complete a claim that release 0.2.0 made."""
    bucket = bucket_at(location)
    if (marked_id := bucket.mark(ARCHIVE_MARK)) is None:
        return Owner.NOBODY
    with database.read() as session:
        archive_id, here = _archive_id(session), whereabouts(session.connection())
        upgraded_in = session.get_one(Secret, _UPGRADED_IN).value
    if marked_id != archive_id:
        return Owner.ANOTHER_DATABASE
    claimant = bucket.mark(DATABASE_MARK)
    # A copy that has moved, or that has been given another place, must not inherit this one.
    if claimant is None and here == upgraded_in and location == database.settings.files_url:
        bucket.set_mark(DATABASE_MARK, claimant := here)
    return Owner.THIS_DATABASE if claimant == here else Owner.ANOTHER_DATABASE


def require(database: Database, location: str) -> None:
    """Make sure that this database may write to a place, and claim one that is used for the first time."""
    owner = owner_of(database, location)
    if owner is Owner.NOBODY and not is_in_use(database, location):
        _claim_unmarked(database, location)
    # Another upload may have marked it, and stored its scan, since the first look.
    if owner is Owner.NOBODY:
        owner = owner_of(database, location)
    if owner is Owner.ANOTHER_DATABASE:
        raise StorageUnavailableError(_claimed_by_another(location))
    if owner is Owner.NOBODY:
        raise StorageUnavailableError(
            f"{location} is not as Akhbar left it. Mount its disk, or check the endpoint and the"
            " credentials. If the scans there are lost, run `akhbar files claim` and restore them."
        )


def warn_if_claimed_by_another(database: Database) -> None:
    """Log why uploads will be refused, if another database has the claim on the configured place."""
    if (location := database.settings.files_url) and is_claimed_by_another(database, location):
        log.warning("Uploads will be refused. %s", _claimed_by_another(location))


def is_claimed_by_another(database: Database, location: str) -> bool:
    """Return whether a place is known to be another database's. Asking never takes the claim."""
    # A place that cannot be reached is reported by whatever needs it.
    with suppress(StorageUnavailableError):
        # Without this mark, asking for the owner might take the claim.
        is_marked = bucket_at(location).mark(DATABASE_MARK) is not None
        return is_marked and owner_of(database, location) is Owner.ANOTHER_DATABASE
    return False


def _claimed_by_another(location: str) -> str:
    return (
        f"{location} holds the scans of another archive, or of this one before its database was"
        " copied, moved or restored. Give this one a place of its own or, if it replaces the other,"
        f" run `akhbar files claim {location}`."
    )


def claim(database: Database, location: str) -> None:
    """Mark a place as this database's, whoever's it was."""
    with database.read() as session:
        archive_id, here = _archive_id(session), whereabouts(session.connection())
    bucket_at(location).set_mark(DATABASE_MARK, here)
    bucket_at(location).set_mark(ARCHIVE_MARK, archive_id)


def is_in_use(database: Database, location: str) -> bool:
    """Return whether the database has any of its scans in a place."""
    with database.read() as session:
        return bool(session.scalar(select(exists().where(File.location == location))))


def _claim_unmarked(database: Database, location: str) -> None:
    # In S3, a mark that may not be read looks like one that is not there.
    if not (bucket := bucket_at(location)).reads_back():
        raise StorageUnavailableError(f"What is written to {location} cannot be read back.")
    if bucket.mark(ARCHIVE_MARK) is None:
        claim(database, location)


def _archive_id(session: Session) -> str:
    value = session.get_one(Secret, ARCHIVE_ID).value
    if is_sqlite(session):
        return value
    # A dump that is restored over its own database gives each table a new number.
    table = session.scalar(text("SELECT CAST(CAST('secrets' AS regclass) AS oid)"))
    return f"{value}-{table}"
