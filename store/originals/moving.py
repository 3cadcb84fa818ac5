"""Move originals between the database, a folder and S3. Any run may be stopped and repeated.

A move only copies and records, because a copy of this database may still need the old place.
Emptying that is a step of its own, which needs the claim on it.
"""

import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import IO

from sqlalchemy import ColumnElement, exists, select
from sqlalchemy.orm import Session

from core.errors import AkhbarError, NotFoundError
from store.database import Database
from store.originals import files, ownership, strays, verifying
from store.originals.buckets import bucket_at, key_of
from store.originals.files import MissingFileError
from store.originals.ownership import Owner
from store.originals.verifying import IS_IN_USE, Progress, Report, checked_copy, for_each_file
from store.outages import StorageUnavailableError
from store.tables import Chunk, File, StrayCopy


def move_all(database: Database, progress: Progress | None = None) -> Report:
    """Bring every file to the place that the settings name. The service may run meanwhile."""
    if target := database.settings.files_url:
        ownership.require(database, target)

    def move(file: File) -> None:
        # A folder that was copied or renamed by hand needs only to be recorded.
        if not _record_if_there(database, file, target):
            with checked_copy(database, file.id) as copy:
                _transfer(database, file, copy, target)
        _delete_moved_chunks(database, File.id == file.id)

    report = for_each_file(
        database, move, File.location.is_distinct_from(target), progress=progress
    )
    if target:
        _delete_moved_chunks(database, File.location == target)
    return report


def former_places(database: Database) -> list[str]:
    """Return the folders and buckets in which moves have left copies."""
    with database.read() as session:
        places = select(StrayCopy.location).filter_by(unused_after=None).distinct()
        return sorted(session.scalars(places))


def empty_former_place(database: Database, place: str, progress: Progress | None = None) -> Report:
    """Give up the copies that moves have left in a place, each once its new copy is verified."""
    if place not in former_places(database):
        raise AkhbarError("No move has left scans in %(place)s.", place=place)
    if (owner := ownership.owner_of(database, place)) is Owner.NOBODY:
        raise StorageUnavailableError(
            f"{place} is not mounted or cannot be read. If it was renamed, there is nothing to empty."
        )
    if owner is not Owner.THIS_DATABASE:
        raise StorageUnavailableError(
            f"This database has no claim on {place}, so the scans there may be another archive's."
            f" If no other uses them, run `akhbar files claim {place}` first."
        )

    @cache
    def require_elsewhere(location: str) -> None:
        if bucket_at(place).is_same_place_as(bucket_at(location)):
            raise StorageUnavailableError(f"{place} is {location} under another name.")

    def give_up(file: File) -> None:
        if location := files.outside_place(file.location):
            require_elsewhere(location)
        verifying.verify(database, file)
        with database.write() as session:
            strays.give_up_left_behind(session, file.id, place)

    is_left = exists().where(StrayCopy.file_id == File.id, StrayCopy.location == place)
    return for_each_file(database, give_up, is_left, progress=progress)


def restore_all(database: Database, backup: Path, progress: Progress | None = None) -> Report:
    """Bring the files that the archive lacks from a backup to where the settings name.

    A file's row changes only once its new copy is there.
    """
    if target := database.settings.files_url:
        ownership.require(database, target)

    @cache
    def is_own(location: str) -> bool:
        try:
            return ownership.owner_of(database, location) is Owner.THIS_DATABASE
        except StorageUnavailableError:
            return False

    def restore(file: File) -> None:
        may_stay = file.location is None or (
            file.location != files.IN_BACKUP and is_own(file.location)
        )
        if (may_stay and _is_whole(database, file)) or _record_if_there(database, file, target):
            return
        with _open_in_backup(backup, file) as copy:
            _transfer(database, file, copy, target)
        _delete_moved_chunks(database, File.id == file.id)

    return for_each_file(database, restore, progress=progress)


def _open_in_backup(backup: Path, file: File) -> IO[bytes]:
    if not bucket_at(backup.resolve().as_uri()).holds(file.id, file.size):
        raise files.missing_file()
    return (backup / key_of(file.id)).open("rb")


def _is_whole(database: Database, file: File) -> bool:
    try:
        verifying.verify(database, file)
    except MissingFileError:
        return False
    return True


def unknown_files(database: Database) -> Iterator[str]:
    """Yield the ids in the configured folder or bucket that the database has no record of."""
    location = database.settings.files_url
    for file_id, written in bucket_at(location).listing() if location else ():
        with database.read() as session:
            is_known = session.get(File, file_id) or session.get(StrayCopy, (file_id, location))
        if not is_known and written < time.time() - strays.WRITING_SECONDS:
            yield file_id


def _record_if_there(database: Database, file: File, target: str | None) -> bool:
    """Record that a file is in the target folder or bucket if it is whole there, and say if it is."""
    if target is None or not files.keep_if_whole(database, file.id, file.size, target):
        return False
    _record(database, file, target)
    return True


def _transfer(database: Database, file: File, copy: IO[bytes], target: str | None) -> None:
    """Write a file to the target, and record that once it has been read back from there."""
    if target is None:
        files.write_to_database(database, copy, file.id)
        with database.write() as session:
            _require_in_use(session, file)
            files.put(session, copy, file.id)
        return
    bucket_at(target).put(file.id, copy)
    if not _record_if_there(database, file, target):
        raise StorageUnavailableError(f"What was written to {target} is not what is read back.")


def _record(database: Database, file: File, target: str) -> None:
    with database.write() as session:
        files.record_whole_copy(session, _require_in_use(session, file), target)


def _require_in_use(session: Session, file: File) -> File:
    """Return a file's row, locked, unless its documents have been deleted meanwhile."""
    row = session.scalar(select(File).where(File.id == file.id, IS_IN_USE).with_for_update(of=File))
    if row is None:
        raise NotFoundError("The document has been deleted.")
    return row


def _delete_moved_chunks(database: Database, which: ColumnElement[bool]) -> None:
    """Delete the chunks of files that are now outside. No other database can need those."""
    moved = select(File.id).join(Chunk).where(which, File.location.is_not(None)).limit(1)
    while True:
        with database.write() as session:
            if (file_id := session.scalar(moved.with_for_update(of=File))) is None:
                return
            files.delete_some_chunks(session, file_id)
