"""Consistent, verified copies of a SQLite archive, and of the scans that are outside a database.

A backup never migrates its archive, so it must also work on the tables of earlier releases.
"""

import errno
import fcntl
import hashlib
import logging
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from sqlalchemy import URL, delete, inspect, select, update
from sqlalchemy.exc import DBAPIError

from core.errors import AkhbarError, NotFoundError
from store import deletion
from store.access import NOT_DELETED
from store.database import SQLITE_NAME, Database, copy_sqlite
from store.disk import sync
from store.originals import files, verifying
from store.originals.buckets import ARCHIVE_MARK, Bucket, bucket_at
from store.originals.ownership import ARCHIVE_ID
from store.originals.verifying import Progress, Report, checked_copy, for_each_file
from store.outages import StorageUnavailableError
from store.settings import Settings
from store.tables import Chunk, File, StoredDocument, StrayCopy, new_public_id

log = logging.getLogger(__name__)
# No archive has this id, so none takes a backup's folder for its own place.
_BACKUP_MARK = "backup"


def files_folder_of(backup: Path) -> Path:
    """Return where a backup's outside scans are, unless another folder is named."""
    return backup.with_name(f"{backup.name}.files")


def back_up(
    database: Database, target: Path, folder: Path | None = None, progress: Progress | None = None
) -> Report:
    """Copy the archive to a new file without any deleted words, and its outside scans to a folder.

    The file gets its name only when all of that is done and checked.
    """
    if database.file is None:
        raise AkhbarError("Back up PostgreSQL with pg_dump, and its scans with --files alone.")
    with _building(target) as file:
        if target.exists():
            raise FileExistsError(errno.EEXIST, "File exists", str(target))
        try:
            copy_sqlite(database.file, file)
            report = _finish_copy(database, file, folder or files_folder_of(target), progress)
            _seal(file)
        except (sqlite3.Error, DBAPIError) as error:
            raise AkhbarError("The backup failed: %(cause)s.", cause=str(error)) from error
    return report


@contextmanager
def _building(target: Path) -> Iterator[Path]:
    """Yield a path for a file that takes the target's name, durably, if the block succeeds."""
    workplace = target.with_name(f"{target.name}.unfinished")
    workplace.mkdir(0o700, exist_ok=True)
    with (lock_file := workplace / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise AkhbarError("Another process is writing %(path)s.", path=str(target)) from error
        try:
            for left_by_a_killed_run in set(workplace.iterdir()) - {lock_file}:
                left_by_a_killed_run.unlink()
            yield (file := workplace / SQLITE_NAME)
            sync(file)
            file.replace(target)
            sync(target.parent)
        finally:
            shutil.rmtree(workplace, ignore_errors=True)


def back_up_files(
    database: Database,
    folder: Path,
    copy: Database | None = None,
    progress: Progress | None = None,
) -> Report:
    """Check each scan of the archive, or of a `copy` of it, as a restore would find it.

    An outside scan that is missing or damaged in the folder is copied there from the archive.
    The report also names the scans that are lost in the archive alone.
    """
    backup, fetched = bucket_at(folder.resolve().as_uri()), set[str]()

    @cache
    def prepare_folder() -> None:
        _require_apart(database, backup)
        if backup.mark(ARCHIVE_MARK) is None:
            backup.set_mark(ARCHIVE_MARK, _BACKUP_MARK)

    def back_up_file(file: File) -> None:
        if file.location is None:
            verifying.check(copy or database, file.id)
            return
        prepare_folder()
        if backup.holds(file.id, file.size):
            return
        try:
            with checked_copy(database, file.id) as content:
                backup.put(file.id, content)
            fetched.add(file.id)
        except NotFoundError:
            if copy:
                _delete_documents(copy, file.id)
            raise

    report = for_each_file(copy or database, back_up_file, progress=progress)
    try:
        lost = _lost_in_archive(database, set(report.lost), fetched)
    except StorageUnavailableError as error:
        log.warning("The backup is made, but the archive's own scans cannot be checked: %s", error)
    else:
        report.lost = sorted({*report.lost, *lost})
    return report


def _lost_in_archive(database: Database, suspects: set[str], fetched: set[str]) -> list[str]:
    """Return the scans that are missing or damaged in the archive, though a backup may have them.

    Reading one there notes its damage, so that `akhbar submit` can mend it.
    """

    def check(file: File) -> None:
        if (location := files.outside_place(file.location)) is None:
            is_trusted = file.id not in suspects
        else:
            # Downloading a whole bucket every night would be slow and dear, so sizes must do there.
            is_trusted = file.id in fetched or (
                location.startswith("s3://") and bucket_at(location).size(file.id) == file.size
            )
        if not is_trusted:
            verifying.check(database, file.id)

    return for_each_file(database, check).lost


def _require_apart(database: Database, backup: Bucket) -> None:
    """Refuse a folder from which the archive deletes scans, as it does from a former place too."""
    with database.read() as session:
        used = session.scalars(select(File.location).union(select(StrayCopy.location)))
        places = {*used, database.settings.files_url}
    folders = [bucket_at(place) for place in places if place and place.startswith("file:")]
    # A folder that cannot be read is not the backup's, and must not stop it.
    if any(backup.is_same_place_as(folder) for folder in folders if _is_readable(folder)):
        raise AkhbarError(
            "The backup needs a folder other than the archive's own, past or present."
        )


def _is_readable(place: Bucket) -> bool:
    try:
        place.mark(ARCHIVE_MARK)
    except StorageUnavailableError:
        return False
    return True


def _delete_documents(copy: Database, file_id: str) -> None:
    """Delete from a copy the documents of a file that the archive has deleted since."""
    with copy.write() as session:
        own = select(StoredDocument).where(StoredDocument.file_id == file_id, NOT_DELETED)
        for document in session.scalars(own).all():
            deletion.hide(session, document)


def _finish_copy(database: Database, file: Path, folder: Path, progress: Progress | None) -> Report:
    """Finish the deletions that a copy has under way, and fetch the scans that it refers to."""
    copy = Database(database.settings, url=URL.create("sqlite", database=str(file.resolve())))
    try:
        if not inspect(copy.engine).has_table(StrayCopy.__tablename__):
            return _check_first_release(copy)
        with copy.write() as session:
            # Nothing that is done to the copy may reach the archive's own scans.
            session.execute(delete(StrayCopy))
            outside = update(File).where(File.location.is_not(None))
            session.execute(outside.values(location=files.IN_BACKUP))
        deletion.purge(copy)
        report = back_up_files(database, folder, copy, progress)
        deletion.purge(copy)
        return report
    finally:
        copy.engine.dispose()


def _check_first_release(copy: Database) -> Report:
    """Check the scans of a copy with the tables of release 0.1.0, which has them all in chunks."""
    report = Report()
    with copy.read() as session:
        for file_id in session.scalars(select(StoredDocument.file_id).distinct()).all():
            chunks = select(Chunk.data).filter_by(file_id=file_id).order_by(Chunk.number)
            digest = hashlib.sha256()
            for chunk in session.scalars(chunks, execution_options={"yield_per": 1}):
                digest.update(chunk)
            if digest.hexdigest() == file_id:
                report.done += 1
            else:
                report.lost.append(file_id)
    return report


def _seal(file: Path) -> None:
    """Make a copy of a database an archive of its own, in one file, and check its structure."""
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute("PRAGMA secure_delete=ON")
        connection.execute(
            "UPDATE secrets SET value = ? WHERE name = ?", [new_public_id(), ARCHIVE_ID]
        )
        connection.execute("INSERT INTO article_index (article_index) VALUES ('optimize')")
        connection.execute("PRAGMA journal_mode=DELETE")
        if (finding := connection.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(finding)


def restore_database(backup: Path, settings: Settings) -> None:
    """Put a backup into a data folder that holds no archive."""
    if settings.database_url:
        raise AkhbarError(
            "With AKHBAR_DATABASE_URL set, restore the database first, then give only --files."
        )
    if not backup.is_file():
        raise AkhbarError("There is no backup at %(path)s.", path=str(backup))
    with _building(target := settings.local_file(SQLITE_NAME)) as file:
        # The journal of a database that was deleted would be applied to the restored one.
        if target.exists() or target.with_name(f"{target.name}-wal").exists():
            raise AkhbarError(
                "%(path)s holds an archive already. Restore into a new folder or, to go on with a"
                " restore that was stopped, give only --files.",
                path=str(target.parent),
            )
        try:
            copy_sqlite(backup, file)
            _seal(file)
        except sqlite3.Error as error:
            raise AkhbarError(
                "%(path)s is damaged, or is no backup: %(cause)s.",
                path=str(backup),
                cause=str(error),
            ) from error
