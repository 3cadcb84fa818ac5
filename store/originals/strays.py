"""Sweep away what broken uploads, deletions and moves leave in a folder or bucket.

A copy is noted in the database before it is written and when it is given up, so the sweep never
has to list the bucket, and never touches a file that this archive did not write.
"""

import logging

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from store.database import Now, insert_into
from store.originals import ownership
from store.originals.buckets import bucket_at
from store.outages import StorageUnavailableError
from store.tables import File, StrayCopy

log = logging.getLogger(__name__)
# No upload to a bucket takes this long.
WRITING_SECONDS = 6 * 3600
RETRY_SECONDS = 300


def note_writing(session: Session, file_id: str, location: str) -> None:
    """Have a copy that is about to be written swept away later, unless `forget` is called first."""
    until = {"unused_after": Now() + WRITING_SECONDS}
    row = insert_into(session, StrayCopy).values(file_id=file_id, location=location, **until)
    session.execute(row.on_conflict_do_update(index_elements=["file_id", "location"], set_=until))


def note_unwanted(session: Session, file_id: str, location: str) -> None:
    """Have a copy swept away soon, unless it is being written again."""
    row = insert_into(session, StrayCopy).values(file_id=file_id, location=location, unused_after=0)
    session.execute(row.on_conflict_do_nothing())


def forget(session: Session, file_id: str, location: str) -> None:
    """Keep a copy from the sweep. This waits for a sweep of it that is under way."""
    session.execute(delete(StrayCopy).filter_by(file_id=file_id, location=location))


def is_sweep_due(session: Session) -> bool:
    """Return whether there is a copy to sweep away."""
    due = select(StrayCopy.file_id).where(StrayCopy.unused_after < Now())
    return session.scalar(due.limit(1)) is not None


def sweep_one(session: Session) -> None:
    """Delete a copy that is due. If its bucket cannot be reached, all of that bucket's wait."""
    due = select(StrayCopy).where(StrayCopy.unused_after < Now())
    if (stray := session.scalar(due.limit(1).with_for_update())) is None:
        return
    try:
        location = session.scalar(select(File.location).filter_by(id=stray.file_id))
        if location != stray.location and not ownership.is_anothers(session, stray.location):
            bucket_at(stray.location).delete(stray.file_id)
    except StorageUnavailableError as error:
        log.warning("cannot delete a scan, and will try again: %s", error)
        for waiting in session.scalars(due.filter_by(location=stray.location)):
            waiting.unused_after = Now() + RETRY_SECONDS
    else:
        session.delete(stray)
