"""Move originals between the database, a folder and S3. Any run may be stopped and repeated."""

import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import IO

from sqlalchemy import ColumnElement, exists, select

from core.errors import NotFoundError
from store.database import Database
from store.originals import files, ownership, strays
from store.originals.buckets import Folder, MissingFileError, bucket_at, holds
from store.originals.files import CHUNK, CHUNKS_A_STEP, StoredFile
from store.outages import StorageUnavailableError
from store.submissions import deletion
from store.tables import Chunk, File, StoredDocument, StrayCopy

FILES_A_QUERY = 500
_IS_IN_USE = exists().where(StoredDocument.file_id == File.id)


@dataclass
class Report:
    """How many files were dealt with, and the ids of those that are missing or damaged."""

    done: int = 0
    lost: list[str] = field(default_factory=list)


def files_in_use(database: Database, *which: ColumnElement[bool]) -> Iterator[File]:
    """Yield the files that documents use and that meet the conditions, with no transaction open."""
    query = select(File).where(_IS_IN_USE, *which).order_by(File.id)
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
    _require_own(database, target)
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
    """Bring the files that the archive lacks from a backup to where the settings name.

    A file's row changes only once its new copy is there.
    """
    target, report = database.settings.files_url, Report()
    _require_own(database, target)
    for file in files_in_use(database, File.location.is_not(None)):
        is_there = target and _record_if_there(database, file, target)
        if not (is_there or _is_whole_where_it_is(database, file)):
            if not holds(backup, file.id, file.size):
                report.lost.append(file.id)
                continue
            with backup.path_of(file.id).open("rb") as copy:
                _transfer(database, file, copy, target, gives_up_source=False)
        report.done += 1
    return report


def _require_own(database: Database, location: str | None) -> None:
    if location:
        with database.read() as session:
            ownership.require(session, location)


def _is_whole_where_it_is(database: Database, file: File) -> bool:
    """Return whether a file is whole in the place that its row names, and that is this archive's."""
    if file.location and file.location != files.IN_BACKUP:
        with suppress(StorageUnavailableError), database.read() as session:
            is_own = not ownership.is_anothers(session, file.location)
            return is_own and holds(bucket_at(file.location), file.id, file.size)
    return False


def unknown_files(database: Database) -> Iterator[str]:
    """Yield the ids in the configured folder or bucket that the database has no record of."""
    location = database.settings.files_url
    for file_id, written in bucket_at(location).listing() if location else ():
        with database.read() as session:
            is_known = session.get(File, file_id) or session.get(StrayCopy, (file_id, location))
        if not is_known and written < time.time() - strays.WRITING_SECONDS:
            yield file_id


def _record_if_there(database: Database, file: File, target: str) -> bool:
    """Note that a file is at the target if it is there already, and return whether it is."""
    if not holds(bucket_at(target), file.id, file.size):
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
        if row is None or not session.scalar(
            select(File.id).filter_by(id=file.id).where(_IS_IN_USE)
        ):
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
