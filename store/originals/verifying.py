"""Go through an archive's scans, and check each against the hash under which it is stored."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO

from sqlalchemy import ColumnElement, exists, select

from core.errors import NotFoundError
from store.database import Database
from store.originals import files
from store.originals.buckets import bucket_at
from store.originals.files import CHUNK, MissingFileError, StoredFile
from store.tables import File, StoredDocument

FILES_A_QUERY = 500
IS_IN_USE = exists().where(StoredDocument.file_id == File.id)
# It is called after each file of a long run.
Progress = Callable[[], object]


@dataclass
class Report:
    """How many files were dealt with, and the ids of those that are missing or damaged."""

    done: int = 0
    lost: list[str] = field(default_factory=list)


def for_each_file(
    database: Database,
    action: Callable[[File], object],
    *which: ColumnElement[bool],
    progress: Progress | None = None,
) -> Report:
    """Do something, with no transaction open, to each file in use that meets the conditions.

    A file that is lost does not stop the others, and one that is deleted meanwhile is passed over.
    """
    report = Report()
    for file in _files_in_use(database, *which):
        try:
            action(file)
            report.done += 1
        except MissingFileError:
            report.lost.append(file.id)
        except NotFoundError:
            continue
        if progress:
            progress()
    return report


def _files_in_use(database: Database, *which: ColumnElement[bool]) -> Iterator[File]:
    query = select(File).where(IS_IN_USE, *which).order_by(File.id)
    after = ""
    while True:
        with database.read() as session:
            found = session.scalars(query.where(File.id > after).limit(FILES_A_QUERY)).all()
        if not found:
            return
        yield from found
        after = found[-1].id


def check(database: Database, file_id: str) -> None:
    """Raise MissingFileError unless every byte of a stored file is right."""
    with StoredFile(database, file_id) as stored:
        stored.check()


@contextmanager
def checked_copy(database: Database, file_id: str) -> Iterator[IO[bytes]]:
    """Yield a temporary copy of a stored file, whose content has the hash that it should have."""
    with tempfile.SpooledTemporaryFile(16 * CHUNK) as copy:
        with StoredFile(database, file_id) as stored:
            shutil.copyfileobj(stored, copy, CHUNK)
            stored.check()
        yield copy


def verify(database: Database, file: File) -> None:
    """Check a file, after taking it back from the trash if it is there, and note how it was found."""
    if location := files.outside_place(file.location):
        bucket_at(location).take_back(file.id)
    check(database, file.id)
    with database.read() as session:
        was_damaged = files.was_damaged(session, file.id)
    if was_damaged:
        with database.write() as session:
            files.note_whole(session, file.id)


def verify_all(database: Database, progress: Progress | None = None) -> Report:
    """Verify every scan, wherever it is kept."""
    return for_each_file(database, lambda file: verify(database, file), progress=progress)
