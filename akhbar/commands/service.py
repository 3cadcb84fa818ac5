"""The commands that run the service."""

import socket
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from akhbar import supervisor
from akhbar.commands import workers_option
from core.errors import AkhbarError
from workers.logs import start_logging
from workers.stop_signals import on_stop_signals

if TYPE_CHECKING:
    from store.database import Database

host_option = click.option("--host", default="127.0.0.1", show_default=True)
port_option = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
supervised_option = click.option("--supervised", is_flag=True, hidden=True)


@contextmanager
def explaining_errors() -> Iterator[None]:
    """Turn bad settings and an unusable database into errors for the user."""
    from pydantic import ValidationError
    from sqlalchemy.exc import DBAPIError

    try:
        yield
    except ValidationError as error:
        problems = (f"AKHBAR_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise AkhbarError("A setting is wrong: %(cause)s", cause="; ".join(problems)) from error
    except DBAPIError as error:
        raise AkhbarError("Cannot use the database: %(cause)s", cause=str(error.orig)) from error


def open_database(create: bool = True) -> "Database":
    """Return the configured database, migrated. With `create` false it must hold an archive."""
    from store import schema
    from store.database import Database
    from store.settings import Settings

    with explaining_errors():
        schema.migrate(database := Database(Settings()) if create else existing_database())
    return database


def existing_database() -> "Database":
    """Return the configured database as it is, with nothing created and nothing migrated."""
    from store import schema
    from store.database import Database
    from store.settings import Settings

    with explaining_errors():
        database = Database(Settings(), create=False)
        with database.engine.connect() as connection:
            if schema.stored_revision(connection) is None:
                raise AkhbarError("The database holds no archive. Check where the settings point.")
    return database


def _stop_on_signal() -> threading.Event:
    """Return an event that Ctrl-C, SIGTERM or a hang-up sets."""
    stop = threading.Event()
    on_stop_signals(lambda *_: stop.set())
    return stop


@click.command()
@host_option
@port_option
@workers_option
def serve(host: str, port: int, workers: int) -> None:
    """Run the portal, the workers and the dispatcher. Ctrl-C stops them all."""
    from store.settings import Settings
    from web.server import Server
    from workers import broker

    start_logging()
    server = Server(open_database(), host, port)
    # A bad broker address is refused here, and not over and over by the worker.
    broker.configuration(Settings())
    with supervisor.supervising([["worker", "--workers", str(workers)], ["dispatcher"]]):
        server.run()


@click.command()
@host_option
@port_option
def web(host: str, port: int) -> None:
    """Run the portal and the API alone."""
    from web.server import Server

    start_logging()
    Server(open_database(), host, port).run()


@click.command()
@workers_option
@supervised_option
def worker(workers: int, supervised: bool) -> None:
    """Run worker processes, and replace any that dies or stalls."""
    from store.settings import Settings
    from workers import broker
    from workers.worker import run

    start_logging()
    if supervised:
        supervisor.end_with_parent()
    else:
        open_database()
        broker.configuration(Settings())
    run(workers, _stop_on_signal())


@click.command()
@supervised_option
def dispatcher(supervised: bool) -> None:
    """Publish waiting jobs to the broker, recover lost ones, and finish deletions."""
    start_logging()
    if supervised:
        supervisor.end_with_parent()
    else:
        open_database()
    from workers.dispatcher import run

    run(_stop_on_signal())


@click.command()
@click.argument("kind", type=click.Choice(["worker", "dispatcher"]))
def alive(kind: str) -> None:
    """A health check: fails unless one on this host is making progress. It changes nothing."""
    from store.catalogue import progress

    with explaining_errors(), existing_database().read() as session:
        here = f"@{socket.gethostname()}"
        reports = [beat for beat in progress.reporting(session, kind) if beat.name.endswith(here)]
    if not reports:
        raise AkhbarError("No %(kind)s is alive on this host.", kind=kind)
    if not any(report.processes for report in reports):
        raise AkhbarError("The worker on this host takes none of the waiting work.")


@click.command()
def migrate() -> None:
    """Bring the database up to this release. Starting the service does so too."""
    open_database()


@click.command()
@click.argument("document_ids", metavar="[DOCUMENT_ID]...", nargs=-1)
def assemble(document_ids: tuple[str, ...]) -> None:
    """Separate stored pages into articles again, with no new OCR: these documents, or all.

    Corrections and approved pages are kept.
    """
    from store.saving import assembly

    database, outcomes = open_database(create=False), Counter[str]()
    for document in assembly.documents_to_assemble(database, document_ids):
        outcomes.update(assembly.assemble_again(database, document))
    for outcome in assembly.Outcome:
        click.echo(f"{outcomes[outcome]} pages {outcome}")
