"""The commands that move, check, back up and restore an archive's scans."""

import shlex
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from akhbar.commands.service import existing_database, explaining_errors, open_database
from core.errors import AkhbarError

if TYPE_CHECKING:
    from store.database import Database
    from store.originals.verifying import Progress, Report

# A long run says how far it has come after this many files.
REPORT_EVERY = 1000
LOST_SCANS_ADVICE = (
    "The scans of the documents above are missing or damaged. To mend them, send the same files"
    " again, or run `akhbar restore --files FOLDER` with a backup's folder that has them."
)


def _print_report(database: "Database", report: "Report", done: str) -> None:
    """Print what was done, and fail with the documents whose scans are lost."""
    from sqlalchemy import select

    from store.tables import StoredDocument

    click.echo(f"Files {done}: {report.done}", err=True)
    with database.read() as session:
        for file_id in report.lost:
            named = select(StoredDocument.id, StoredDocument.filename).filter_by(file_id=file_id)
            for document in session.execute(named):
                click.echo(f"{document.id}\t{document.filename}")
    if report.lost:
        raise AkhbarError(LOST_SCANS_ADVICE)


def _progress_printer() -> "Progress":
    """Return a function to call after each file, which now and then prints their number."""
    counter = count(1)

    def on_file() -> None:
        if (number := next(counter)) % REPORT_EVERY == 0:
            click.echo(f"{number} files so far", err=True)

    return on_file


def _parse_url(_: click.Context, __: click.Parameter, url: str | None) -> str | None:
    from store.storage_urls import standard_url

    try:
        return standard_url(url) if url else None
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


def _sweep(database: "Database") -> list[str]:
    """Finish deletions now, as the dispatcher would. Return why any place could not be swept."""
    from store import deletion
    from store.originals import strays

    deletion.purge(database)
    with database.write() as session:
        strays.retry_now(session)
    return strays.sweep(database)


def _raise_if_any(problems: list[str]) -> None:
    if problems:
        raise click.ClickException("\n".join(dict.fromkeys(problems)))


@click.group()
def files() -> None:
    """Look after the stored scans."""


@files.command()
@click.option("--into-database", is_flag=True, help="Needed when AKHBAR_FILES_URL is unset.")
def move(into_database: bool) -> None:
    """Copy all scans to AKHBAR_FILES_URL, or into the database, and use them from there.

    The service may run meanwhile. Stop it at any time, and run it again to go on. A folder or
    bucket keeps its copies until `akhbar files empty`.
    """
    from store.originals import moving

    database = open_database(create=False)
    if into_database == bool(database.settings.files_url):
        raise click.UsageError("Either set AKHBAR_FILES_URL, or give --into-database.")
    with explaining_errors():
        _print_report(database, moving.move_all(database, _progress_printer()), "moved")
        for place in moving.former_places(database):
            click.echo(_advice_on_former_place(database, place), err=True)


def _advice_on_former_place(database: "Database", place: str) -> str:
    """Return how to empty a place after a move, or why to leave it alone."""
    from store.originals import ownership

    if ownership.is_claimed_by_another(database, place):
        return f"The old place, {place}, is claimed by another database and keeps its scans."
    command = shlex.join(["akhbar", "files", "empty", place])
    return f"To delete the copies in the old place, run: {command}"


@files.command()
@click.argument("url", callback=_parse_url)
def empty(url: str) -> None:
    """Delete the copies that `move` has left in the folder or bucket at URL.

    Each goes to that place's trash, once its new copy has been verified.
    """
    from store.originals import moving

    database = open_database(create=False)
    with explaining_errors():
        report = moving.empty_former_place(database, url, _progress_printer())
        _raise_if_any(_sweep(database))
        _print_report(database, report, "put into the trash")


@files.command()
def verify() -> None:
    """Read every scan, and list the documents whose scans are missing or damaged.

    To mend one, send the same file again, or run `akhbar restore --files FOLDER`.
    """
    from store.originals import verifying

    database = open_database(create=False)
    with explaining_errors():
        _print_report(database, verifying.verify_all(database, _progress_printer()), "verified")


@files.command()
@click.option("--unknown", is_flag=True, help="Also delete the files that the database never knew.")
def sweep(unknown: bool) -> None:
    """Delete the scans that no document uses, and list those that the database does not know.

    A deleted scan waits a week in the trash. Unknown files may be another archive's, or be newer
    than a restored database.
    """
    from store.originals import moving, ownership, strays, trash

    database = open_database(create=False)
    with explaining_errors():
        place, problems = database.settings.files_url, _sweep(database)
        if unknown and place:
            ownership.require(database, place)
        for file_id in moving.unknown_files(database):
            click.echo(file_id)
            if unknown and place:
                with database.write() as session:
                    strays.note_unwanted(session, file_id, place)
        _raise_if_any(problems + strays.sweep(database) + trash.look_through(database))


@files.command()
@click.argument("url", required=False, callback=_parse_url)
def claim(url: str | None) -> None:
    """Mark the place at URL, or at AKHBAR_FILES_URL, as this database's.

    The database that had it can then neither add scans to it nor delete any.
    """
    from store.originals import ownership

    database = open_database(create=False)
    if not (place := url or database.settings.files_url):
        raise click.UsageError("AKHBAR_FILES_URL is not set.")
    with explaining_errors():
        ownership.claim(database, place)
    click.echo(f"This database now has the claim on {place}.", err=True)


files_option = click.option(
    "--files",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for scans that are kept outside the database.  [default: FILE.files]",
)
file_argument = click.argument(
    "file", required=False, type=click.Path(dir_okay=False, path_type=Path)
)


def _scans_folder(file: Path | None, folder: Path | None) -> Path:
    """Return the folder of a backup's scans: the one that was given, or the one beside the file."""
    from store.backup import files_folder_of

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

    Every scan in the backup is verified, and one that is whole in the folder is not copied again.
    With PostgreSQL give only --files.
    """
    from store.backup import back_up, back_up_files

    folder, database = _scans_folder(file, folder), existing_database()
    with explaining_errors():
        if file:
            report = back_up(database, file, folder, _progress_printer())
        else:
            report = back_up_files(database, folder, progress=_progress_printer())
    if report.lost:
        click.echo(f"The backup is kept in {file or folder}, and can be restored.", err=True)
    _print_report(database, report, "verified in the backup")


@click.command()
@file_argument
@files_option
def restore(file: Path | None, folder: Path | None) -> None:
    """Make a new archive from a backup, with its outside scans where AKHBAR_FILES_URL names.

    After pg_restore, or to go on after an interruption, give only --files.
    """
    from store.backup import restore_database
    from store.originals import moving
    from store.settings import Settings

    if folder and not folder.is_dir():
        raise AkhbarError("There is no backup at %(path)s.", path=str(folder))
    folder = _scans_folder(file, folder)
    with explaining_errors():
        if file:
            restore_database(file, Settings())
        database = open_database(create=False)
        try:
            report = moving.restore_all(database, folder, _progress_printer())
        except OSError as error:
            if not file:
                raise
            raise AkhbarError(
                "%(cause)s\nThe database is restored, but not yet its scans. To go on, run: %(command)s",
                cause=str(error),
                command=_command_to_finish_restore(folder),
            ) from error
        if report.lost and not folder.is_dir():
            click.echo(
                f"There is no folder {folder}. If the backup's scans are in another, run:"
                " akhbar restore --files FOLDER",
                err=True,
            )
        _print_report(database, report, "restored")


def _command_to_finish_restore(folder: Path) -> str:
    """Return the command that finishes a restore whose database is in place."""
    if folder.is_dir():
        return shlex.join(["akhbar", "restore", "--files", str(folder)])
    # With no folder to copy from, all that is left is to find the scans that the place still has.
    return "akhbar files move"
