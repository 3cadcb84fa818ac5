"""Move originals between the database, a folder and S3. Any run may be stopped and repeated."""

import hashlib
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO

from sqlalchemy import ColumnElement, delete, select, update

from core.errors import NotFoundError
from store.database import Database
from store.originals import files, strays
from store.originals.buckets import Bucket, Folder, MissingFileError, bucket_at
from store.originals.files import CHUNK, CHUNKS_A_STEP, StoredFile
from store.submissions import deletion
from store.tables import Chunk, File, StrayCopy

FILES_A_QUERY = 500


@dataclass
class Report:
    """How many files were dealt with, and the ids of those that are missing or damaged."""

    done: int = 0
    lost: list[str] = field(default_factory=list)


def files_in_use(database: Database, *which: ColumnElement[bool]) -> Iterator[File]:
    """Yield the files that documents use and that meet the conditions, with no transaction open."""
    query = select(File).where(File.unused_after.is_(None), *which).order_by(File.id)
    after = ""
    while True:
        with database.read() as session:
            found = session.scalars(query.where(File.id > after).limit(FILES_A_QUERY)).all()
        if not found:
            return
        yield from found
        after = found[-1].id


@contextmanager
def checked_copy(database: Database, file_id: str) -> Iterator[IO[bytes]]:
    """Yield a temporary copy of a stored file, whose content has the hash that it should have."""
    with tempfile.SpooledTemporaryFile(16 * CHUNK) as copy:
        with StoredFile(database, file_id) as stored:
            shutil.copyfileobj(stored, copy, CHUNK)
        if files.digest(copy) != file_id:
            raise files.missing_file()
        yield copy


def move_all(database: Database, on_moved: Callable[[], object] = lambda: None) -> Report:
    """Bring every file to the place that the settings name. The service may run meanwhile."""
    target, report = database.settings.files_url, Report()
    for file in files_in_use(database, File.location.is_distinct_from(target)):
        try:
            # A folder that was copied or renamed by hand needs only to be recorded.
            if not (target and _record_if_there(database, file, target)):
                with checked_copy(database, file.id) as copy:
                    _transfer(database, file, copy, target, gives_up_source=True)
        except MissingFileError:
            report.lost.append(file.id)
        except NotFoundError:
            continue
        else:
            report.done += 1
        on_moved()
        _delete_moved_chunks(database, File.id == file.id)
        deletion.purge(database)
    if target:
        _delete_moved_chunks(database, File.location == target)
    deletion.purge(database)
    return report


def restore_all(database: Database, backup: Folder) -> Report:
    """Bring the files that a restored database lacks from a backup to where the settings name."""
    target, report = database.settings.files_url, Report()
    with database.write() as session:
        # These name the places of the archive that was backed up, which may still be in use.
        session.execute(delete(StrayCopy))
        elsewhere = File.location.is_not(None), File.location.is_distinct_from(target)
        session.execute(update(File).where(*elsewhere).values(location=files.IN_BACKUP))
    for file in files_in_use(database, File.location.is_not(None)):
        if not (target and _record_if_there(database, file, target)):
            if not _holds(backup, file):
                report.lost.append(file.id)
                continue
            with backup.path_of(file.id).open("rb") as copy:
                _transfer(database, file, copy, target, gives_up_source=False)
        report.done += 1
    return report


def unknown_files(database: Database) -> Iterator[str]:
    """Yield the ids in the configured folder or bucket that the database has no record of."""
    location = database.settings.files_url
    for file_id, written in bucket_at(location).listing() if location else ():
        with database.read() as session:
            is_known = session.get(File, file_id) or session.get(StrayCopy, (file_id, location))
        if not is_known and written < time.time() - strays.WRITING_SECONDS:
            yield file_id


def _holds(bucket: Bucket, file: File) -> bool:
    """Return whether a bucket has a file, with every byte right."""
    if bucket.size(file.id) != file.size:
        return False
    digest, step = hashlib.sha256(), CHUNKS_A_STEP * CHUNK
    for start in range(0, file.size, step):
        digest.update(bucket.read(file.id, start, min(step, file.size - start)) or b"")
    return digest.hexdigest() == file.id


def _record_if_there(database: Database, file: File, target: str) -> bool:
    """Note that a file is at the target if it is there already, and return whether it is."""
    if not _holds(bucket_at(target), file):
        return False
    with database.read() as session:
        # Unless an earlier run wrote it, the target may be the source under another name.
        is_own_copy = session.get(StrayCopy, (file.id, target)) is not None
    _record(database, file, target, gives_up_source=is_own_copy)
    return True


def _transfer(
    database: Database, file: File, copy: IO[bytes], target: str | None, gives_up_source: bool
) -> None:
    if target:
        with database.write() as session:
            strays.note_writing(session, file.id, target)
        bucket_at(target).put(file.id, copy)
    else:
        for start in range(0, -(-file.size // CHUNK), CHUNKS_A_STEP):
            with database.write() as session:
                if session.get(File, file.id, with_for_update=True):
                    numbers = files.missing_chunks(session, copy, file.id)
                    files.write_chunks(
                        session, copy, file.id, [n for n in numbers if n < start + CHUNKS_A_STEP]
                    )
    _record(database, file, target, gives_up_source, copy)


def _record(
    database: Database,
    file: File,
    target: str | None,
    gives_up_source: bool,
    copy: IO[bytes] | None = None,
) -> None:
    """Switch a file over to its new place, unless it has been deleted meanwhile."""
    with database.write() as session:
        row = session.get(File, file.id, with_for_update=True)
        if row is None or row.unused_after is not None:
            return
        if target:
            strays.forget(session, file.id, target)
            if bucket_at(target).size(file.id) != file.size:
                raise files.missing_file()
        elif copy:
            files.write_chunks(session, copy, file.id, files.missing_chunks(session, copy, file.id))
        if gives_up_source and row.location and row.location not in (target, files.IN_BACKUP):
            strays.note_unwanted(session, file.id, row.location)
        row.location = target


def _delete_moved_chunks(database: Database, which: ColumnElement[bool]) -> None:
    moved = select(File.id).join(Chunk).where(which, File.location.is_not(None)).limit(1)
    while True:
        with database.write() as session:
            if (file_id := session.scalar(moved.with_for_update(of=File))) is None:
                return
            files.delete_some_chunks(session, file_id)
