"""Consistent copies of a SQLite archive, and of the scans that are outside a database."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, delete, inspect, select, update
from sqlalchemy.exc import DBAPIError

from core.errors import AkhbarError, NotFoundError
from store.access import NOT_DELETED
from store.database import SQLITE_NAME, Database
from store.originals import files, ownership
from store.originals.buckets import Folder, MissingFileError
from store.originals.moving import Report, checked_copy, files_in_use
from store.settings import Settings
from store.submissions import changing, deletion
from store.tables import File, StoredDocument, StrayCopy


def files_folder_of(backup: Path) -> Path:
    """Return where a backup's outside scans are, unless another folder is named."""
    return backup.with_name(f"{backup.name}.files")


def back_up(database: Database, target: Path, folder: Path | None = None) -> Report:
    """Copy the archive to a new file without any deleted words, and its outside scans to a folder."""
    if database.file is None:
        raise AkhbarError("Back up PostgreSQL with pg_dump, and its scans with --files alone.")
    copy_database(database.file, target)
    try:
        return _finish_copy(database, target, folder or files_folder_of(target))
    except BaseException as error:
        target.unlink()
        if isinstance(error, sqlite3.Error | DBAPIError):
            raise AkhbarError("The backup failed: %(cause)s.", cause=str(error)) from error
        raise


def back_up_files(database: Database, folder: Path, copy: Database | None = None) -> Report:
    """Copy the outside scans that a folder lacks: those of the archive, or of a `copy` of it."""
    backup, report = Folder(folder), Report()
    for file in files_in_use(copy or database, File.location.is_not(None)):
        try:
            if backup.size(file.id) != file.size:
                with checked_copy(database, file.id) as content:
                    backup.put(file.id, content)
            report.done += 1
        except MissingFileError:
            report.lost.append(file.id)
        except NotFoundError:
            if copy:
                _delete_documents(copy, file.id)
    return report


def _delete_documents(copy: Database, file_id: str) -> None:
    """Delete from a copy the documents of a file that the archive has deleted since."""
    with copy.write() as session:
        own = select(StoredDocument).where(StoredDocument.file_id == file_id, NOT_DELETED)
        for document in session.scalars(own).all():
            changing.remove(session, document)


def _finish_copy(database: Database, file: Path, folder: Path) -> Report:
    """Finish the deletions that a copy has under way, and fetch the scans that it refers to."""
    url = URL.create("sqlite", database=str(file.resolve()))
    copy, report = Database(database.settings, url=url), Report()
    try:
        if inspect(copy.engine).has_table(StrayCopy.__tablename__):
            with copy.write() as session:
                # Nothing that is done to the copy may reach the archive's own scans.
                session.execute(delete(StrayCopy))
                ownership.renew_id(session)
                outside = update(File).where(File.location.is_not(None))
                session.execute(outside.values(location=files.IN_BACKUP))
            deletion.purge(copy)
            report = back_up_files(database, folder, copy)
            deletion.purge(copy)
    finally:
        copy.engine.dispose()
        copy.disk.release_reserve()
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute("PRAGMA secure_delete=ON")
        connection.execute("INSERT INTO article_index (article_index) VALUES ('optimize')")
        connection.execute("PRAGMA journal_mode=DELETE")
    return report


def restore_database(backup: Path, settings: Settings) -> None:
    """Put a backup into a data folder that holds no archive."""
    if settings.database_url:
        raise AkhbarError(
            "With AKHBAR_DATABASE_URL set, restore the database first, then give only --files."
        )
    if not backup.is_file():
        raise AkhbarError("There is no backup at %(path)s.", path=str(backup))
    target = settings.local_file(SQLITE_NAME)
    if target.exists():
        raise AkhbarError(
            "%(path)s holds an archive already. Restore into a new folder or, to go on with a"
            " restore that was stopped, give only --files.",
            path=str(target.parent),
        )
    unfinished = target.with_name(f"{target.name}.part")
    unfinished.unlink(missing_ok=True)
    copy_database(backup, unfinished)
    unfinished.replace(target)


def copy_database(source: Path, target: Path) -> None:
    """Copy a SQLite file to a new one that only its owner can read."""
    # It holds password hashes and the cookie key. An existing file is never overwritten.
    target.touch(0o600, exist_ok=False)
    try:
        with closing(sqlite3.connect(source)) as connection:
            connection.execute("VACUUM INTO ?", [str(target)])
    except sqlite3.Error as error:
        target.unlink()
        raise AkhbarError("The backup failed: %(cause)s.", cause=str(error)) from error
