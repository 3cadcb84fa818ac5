"""The commands that move, check, back up and restore an archive's scans."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from akhbar.commands.service import existing_database, explaining_errors, open_database
from core.errors import AkhbarError

if TYPE_CHECKING:
    from store.database import Database
    from store.originals.moving import Report

# A long move says how far it has come after this many files.
REPORT_EVERY = 1000


def _show(database: "Database", report: "Report", done: str) -> None:
    """Print what was done, and fail with the documents whose scans are lost."""
    from sqlalchemy import select

    from store.tables import StoredDocument

    click.echo(f"Files {done}: {report.done}", err=True)
    with database.read() as session:
        for file_id in report.lost:
            for document in session.scalars(select(StoredDocument).filter_by(file_id=file_id)):
                click.echo(f"{document.id}\t{document.filename}")
    if report.lost:
        raise AkhbarError("The scans of the documents above are missing or damaged.")


@click.group()
def files() -> None:
    """Look after the stored scans."""


@files.command()
@click.option("--into-database", is_flag=True, help="Needed when AKHBAR_FILES_URL is unset.")
def move(into_database: bool) -> None:
    """Move all scans to AKHBAR_FILES_URL, or into the database.

    The service may run meanwhile. Stop it at any time, and run it again to go on.
    """
    from itertools import count

    from store.originals import moving

    database, counter = open_database(create=False), count(1)
    if into_database == bool(database.settings.files_url):
        raise click.UsageError("Either set AKHBAR_FILES_URL, or give --into-database.")

    def on_moved() -> None:
        if (number := next(counter)) % REPORT_EVERY == 0:
            click.echo(f"{number} files so far", err=True)

    with explaining_errors():
        _show(database, moving.move_all(database, on_moved), "moved")


@files.command()
@click.option("--unknown", is_flag=True, help="Also delete the files that the database never knew.")
def sweep(unknown: bool) -> None:
    """Delete the scans that no document uses, and list those that the database does not know.

    Unknown files may be another archive's, or be newer than a restored database.
    """
    from store.originals import moving, strays
    from store.submissions import deletion

    database = open_database(create=False)
    for file_id in moving.unknown_files(database):
        click.echo(file_id)
        if unknown and database.settings.files_url:
            with database.write() as session:
                strays.note_unwanted(session, file_id, database.settings.files_url)
    deletion.purge(database)


@files.command()
def claim() -> None:
    """Mark the place at AKHBAR_FILES_URL as this archive's.

    The archive that had it can then neither add scans to it nor delete any.
    """
    from store.originals import ownership

    database = open_database(create=False)
    if not database.settings.files_url:
        raise click.UsageError("AKHBAR_FILES_URL is not set.")
    with explaining_errors(), database.read() as session:
        ownership.claim(session, database.settings.files_url)


files_option = click.option(
    "--files",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for scans that are kept outside the database.  [default: FILE.files]",
)
file_argument = click.argument(
    "file", required=False, type=click.Path(dir_okay=False, path_type=Path)
)


def _folder(file: Path | None, folder: Path | None) -> Path:
    from store.originals.backup import files_folder_of

    if folder:
        return folder
    if file is None:
        raise click.UsageError("Give FILE, or --files for the scans alone.")
    return files_folder_of(file)


@click.command()
@file_argument
@files_option
def backup(file: Path | None, folder: Path | None) -> None:
    """Copy the SQLite database to a new FILE, and outside scans to a folder, while the service runs.

    Scans that the folder has are not copied again. With PostgreSQL give only --files.
    """
    from store.originals.backup import back_up, back_up_files

    folder, database = _folder(file, folder), existing_database()
    with explaining_errors():
        report = back_up(database, file, folder) if file else back_up_files(database, folder)
    if report.done or report.lost or not file:
        _show(database, report, f"in {folder}")


@click.command()
@file_argument
@files_option
def restore(file: Path | None, folder: Path | None) -> None:
    """Make a new archive from a backup, with its outside scans where AKHBAR_FILES_URL names.

    After pg_restore, or to go on after an interruption, give only --files.
    """
    from store.originals import moving
    from store.originals.backup import restore_database
    from store.originals.buckets import Folder
    from store.settings import Settings

    if folder and not folder.is_dir():
        raise AkhbarError("There is no backup at %(path)s.", path=str(folder))
    folder = _folder(file, folder)
    with explaining_errors():
        if file:
            restore_database(file, Settings())
        database = open_database(create=False)
        try:
            report = moving.restore_all(database, Folder(folder))
        except OSError as error:
            if not file:
                raise
            raise AkhbarError(
                "%(cause)s\nThe database is restored, but not yet its scans. To go on, run: %(command)s",
                cause=str(error),
                command=shlex.join(["akhbar", "restore", "--files", str(folder)]),
            ) from error
        _show(database, report, "restored")


COMMANDS = (files, backup, restore)
