"""A deleted scan waits a week in its place's own trash, in case another archive still needs it.

Every archive looks through the trash of its places, with or without the claim, and takes back the
scans that its documents use. Only the database with the claim erases the others.
"""

import logging
import time

from sqlalchemy import delete, select

from store.database import Database, Now
from store.originals import files, ownership
from store.originals.buckets import bucket_at
from store.originals.ownership import Owner
from store.outages import StorageUnavailableError
from store.tables import File, UsedTrash

log = logging.getLogger(__name__)
KEPT_SECONDS = 7 * 24 * 3600


def look_through(database: Database) -> list[str]:
    """Take back what is needed, and erase what is old. Return why any place could not be listed."""
    with database.read() as session:
        used = select(File.location).union(select(UsedTrash.location))
        locations = {*session.scalars(used), database.settings.files_url}
    troubles = []
    for location in sorted(filter(None, map(files.outside_place, locations))):
        try:
            _look_through(database, location)
        except StorageUnavailableError as error:
            log.warning("cannot look through the trash: %s", error)
            troubles.append(str(error))
            _forget_if_long_unused(database, location)
    return troubles


def _look_through(database: Database, location: str) -> None:
    bucket, limit = bucket_at(location), time.time() - KEPT_SECONDS
    trashed = dict(bucket.listing(in_trash=True))
    for file_id in trashed:
        with database.read() as session:
            is_needed = session.scalar(select(File.location).filter_by(id=file_id)) == location
        if is_needed and bucket.take_back(file_id):
            log.warning(
                "Scan %s was in the trash of %s, and has been taken back. Another archive may be"
                " deleting scans there.",
                file_id,
                location,
            )
    old = [file_id for file_id, trashed_at in trashed.items() if trashed_at < limit]
    if old and ownership.owner_of(database, location) is Owner.THIS_DATABASE:
        for file_id in old:
            bucket.erase_from_trash(file_id, limit)
    if not trashed:
        _forget_if_long_unused(database, location)


def _forget_if_long_unused(database: Database, location: str) -> None:
    """Stop looking at a trash that is empty or out of reach, once a disk has had weeks to return."""
    is_long_past = UsedTrash.used_at < Now() - 4 * KEPT_SECONDS
    with database.write() as session:
        session.execute(delete(UsedTrash).where(UsedTrash.location == location, is_long_past))
