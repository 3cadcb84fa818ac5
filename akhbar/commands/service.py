"""The commands that run the service."""

import signal
import socket
import threading
from pathlib import Path
from typing import TYPE_CHECKING

import click

from akhbar import supervisor
from akhbar.commands import workers_option
from core.errors import AkhbarError
from workers.logs import start_logging

if TYPE_CHECKING:
    from store.database import Database

host_option = click.option("--host", default="127.0.0.1", show_default=True)
port_option = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
supervised_option = click.option("--supervised", is_flag=True, hidden=True)


def open_database() -> "Database":
    """The configured database, migrated."""
    from pydantic import ValidationError
    from sqlalchemy.exc import OperationalError

    from store import schema
    from store.database import Database
    from store.settings import Settings

    try:
        schema.migrate(database := Database(Settings()))
    except ValidationError as error:
        problems = (f"AKHBAR_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise AkhbarError("; ".join(problems)) from error
    except OperationalError as error:
        raise AkhbarError(f"Cannot use the database: {error.orig}") from error
    return database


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
    """Run a Celery worker."""
    if supervised:
        supervisor.end_with_parent()
    else:
        open_database()
    from workers.worker import run

    run(workers)


@click.command()
@supervised_option
def dispatcher(supervised: bool) -> None:
    """Publish waiting jobs to the broker, and recover lost ones."""
    if supervised:
        supervisor.end_with_parent()
    else:
        open_database()
    from workers.dispatcher import run

    start_logging()
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    run(stop)


@click.command()
@click.argument("kind", type=click.Choice(["worker", "dispatcher"]))
def alive(kind: str) -> None:
    """A health check: fails unless one on this host has just reported to the database."""
    from store import progress

    with open_database().read() as session:
        names = [heartbeat.name for heartbeat in progress.alive(session, kind)]
    if not any(name.endswith(f"@{socket.gethostname()}") for name in names):
        raise AkhbarError(f"No {kind} is alive on this host.")


@click.command()
def migrate() -> None:
    """Bring the database up to this release. The other commands do so too."""
    open_database()


@click.command()
@click.argument("target", type=click.Path(dir_okay=False, path_type=Path))
def backup(target: Path) -> None:
    """Copy the SQLite database to a new file, also while the service runs."""
    from store.backup import back_up

    back_up(open_database(), target)
