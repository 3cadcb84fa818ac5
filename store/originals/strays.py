"""Move to the trash what broken uploads, deletions and moves leave in a folder or bucket.

A copy is noted in the database before it is written and when it is given up, so the sweep never
has to list the bucket, and never touches a file that this archive did not write.
"""

import logging
import threading
from contextlib import suppress

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from store.database import Database, Now, insert_into, upsert
from store.originals import ownership
from store.originals.buckets import bucket_at
from store.originals.ownership import Owner
from store.outages import StorageUnavailableError
from store.pacing import Pacer
from store.tables import File, StrayCopy, UsedTrash

log = logging.getLogger(__name__)
# No upload to a bucket takes this long.
WRITING_SECONDS = 6 * 3600
RETRY_SECONDS = 300
# A former place that is out of reach may be gone for good, so it is tried seldom and quietly.
FORMER_PLACE_RETRY_SECONDS = 24 * 3600
_IS_DUE = StrayCopy.unused_after < Now()


def note_writing(session: Session, file_id: str, location: str) -> None:
    """Have a copy that is about to be written swept away later, unless `forget` is called first."""
    until = {"unused_after": Now() + WRITING_SECONDS}
    row = insert_into(session, StrayCopy).values(file_id=file_id, location=location, **until)
    session.execute(row.on_conflict_do_update(index_elements=["file_id", "location"], set_=until))


def note_left_behind(session: Session, file_id: str, location: str) -> None:
    """Note a copy in a file's former place. It stays until the file or that place is given up."""
    row = insert_into(session, StrayCopy).values(file_id=file_id, location=location)
    session.execute(row.on_conflict_do_nothing())


def note_unwanted(session: Session, file_id: str, location: str) -> None:
    """Have a copy swept away soon, unless it is being written again."""
    note_left_behind(session, file_id, location)
    give_up_left_behind(session, file_id, location)


def give_up_left_behind(session: Session, file_id: str, location: str | None = None) -> None:
    """Have a file's copies in its former places swept away soon: all, or the one in `location`."""
    left = update(StrayCopy).filter_by(file_id=file_id, unused_after=None).values(unused_after=0)
    session.execute(left.filter_by(location=location) if location else left)


def forget(session: Session, file_id: str, location: str) -> None:
    """Keep a copy from the sweep."""
    session.execute(delete(StrayCopy).filter_by(file_id=file_id, location=location))


def retry_now(session: Session) -> None:
    """End the wait of the copies that an earlier sweep could not reach."""
    waiting = update(StrayCopy).where(StrayCopy.unused_after <= Now() + RETRY_SECONDS)
    session.execute(waiting.values(unused_after=0))


def sweep(database: Database, stop: threading.Event | None = None) -> list[str]:
    """Trash the copies that are due. Return why any place could not be swept; its copies wait."""
    pacer, troubles = Pacer(database), []
    while not (stop and stop.is_set()) and (stray := _take_next(database)):
        try:
            _sweep_one(database, stray)
        except StorageUnavailableError as error:
            log.warning("cannot delete a scan, and will try again: %s", error)
            troubles.append(str(error))
            _put_off(database, stray, RETRY_SECONDS)
        pacer.let_others_write()
    return troubles


def _put_off(database: Database, stray: StrayCopy, seconds: float) -> None:
    """Have a copy wait, with all the others in its place that are due."""
    is_own = (StrayCopy.file_id == stray.file_id) & (StrayCopy.unused_after == stray.unused_after)
    with database.write() as session:
        waiting = update(StrayCopy).where(is_own | _IS_DUE).filter_by(location=stray.location)
        session.execute(waiting.values(unused_after=Now() + seconds))


def _take_next(database: Database) -> StrayCopy | None:
    """Return a copy that is due, and put it off, so that it is tried again if this process dies."""
    due = select(StrayCopy).where(_IS_DUE).limit(1)
    with database.read() as session:
        if session.scalar(due) is None:
            return None
    with database.write() as session:
        if stray := session.scalar(due.with_for_update(skip_locked=True)):
            stray.unused_after = session.scalars(select(Now() + RETRY_SECONDS)).one()
        return stray


def _sweep_one(database: Database, stray: StrayCopy) -> None:
    bucket = bucket_at(stray.location)
    with database.read() as session:
        is_needed = _is_needed(session, stray)
    owner = None if is_needed else _owner_of(database, stray.location)
    if owner is Owner.NOBODY:
        _put_off(database, stray, FORMER_PLACE_RETRY_SECONDS)
        return
    if is_trashed := owner is Owner.THIS_DATABASE:
        with database.write() as session:
            upsert(session, UsedTrash, "location", location=stray.location, used_at=Now())
        bucket.trash(stray.file_id)
    with database.write() as session:
        own = delete(StrayCopy).filter_by(file_id=stray.file_id, location=stray.location)
        session.execute(own.filter_by(unused_after=stray.unused_after))
        # No lock was held, so an upload of the same scan may have found it in place meanwhile.
        is_needed = _is_being_written(session, stray) or _is_needed(session, stray)
    if is_trashed and is_needed:
        bucket.take_back(stray.file_id)


def _is_being_written(session: Session, stray: StrayCopy) -> bool:
    own = select(StrayCopy).filter_by(file_id=stray.file_id, location=stray.location)
    return session.scalar(own.where(StrayCopy.unused_after > Now() + RETRY_SECONDS)) is not None


def _is_needed(session: Session, stray: StrayCopy) -> bool:
    return session.scalar(select(File.location).filter_by(id=stray.file_id)) == stray.location


def _owner_of(database: Database, location: str) -> Owner:
    """Return who has the claim on a place. One that is out of use and out of reach is nobody's.

    For a place that is still in use, a missing claim is an error, as the claim may yet come.
    """
    if location != database.settings.files_url and not ownership.is_in_use(database, location):
        with suppress(StorageUnavailableError):
            return ownership.owner_of(database, location)
        return Owner.NOBODY
    if ownership.owner_of(database, location) is not Owner.THIS_DATABASE:
        raise StorageUnavailableError(
            f"This database has no claim on {location}, so its deleted scans stay there. Mount its"
            f" disk or, if no other archive uses that place, run `akhbar files claim {location}`."
        )
    return Owner.THIS_DATABASE
