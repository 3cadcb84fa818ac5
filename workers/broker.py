"""The message broker: Redis, or an embedded one in a SQLite file."""

import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from celery import Celery
from kombu.transport import sqlalchemy as embedded
from sqlalchemy import URL

from core.errors import AkhbarError
from store.database import make_private
from store.settings import Settings
from store.submissions.jobs import Queue

# How long an idle process waits to look again. It is no transport option, and is 1 s by default.
embedded.Transport.polling_interval = 0.2


def embedded_file(settings: Settings) -> Path:
    return settings.local_file("broker.sqlite")


def configuration(settings: Settings) -> dict[str, object]:
    """Return Celery's settings for the configured broker."""
    if not settings.broker_url:
        url = URL.create("sqlite", database=str(embedded_file(settings)))
        return {
            "broker_url": f"sqla+{url.render_as_string()}",
            "broker_transport_options": {"connect_args": {"timeout": 30}},
            "worker_enable_remote_control": False,
        }
    if not settings.broker_url.startswith(("redis://", "rediss://")):
        raise AkhbarError("AKHBAR_BROKER_URL must start with redis:// or rediss://.")
    # Remote control stays on: without its traffic a busy worker never notices that Redis restarted.
    return {
        "broker_url": _checking_certificates(settings.broker_url),
        "broker_transport_options": {
            "max_retries": 0,
            "socket_connect_timeout": 1,
            "socket_timeout": 2,
        },
    }


def _checking_certificates(url: str) -> str:
    """Return a URL under which TLS checks the server, unless the URL itself says otherwise.

    kombu checks nothing by default, and options in the URL replace all of Celery's own.
    """
    if not url.startswith("rediss://"):
        return url
    address, _, query = url.partition("?")
    options = {"ssl_cert_reqs": "required", **dict(parse_qsl(query))}
    if options["ssl_cert_reqs"] not in ("none", "CERT_NONE"):
        options.setdefault("ssl_check_hostname", "true")
    return f"{address}?{urlencode(options)}"


def prepare(app: Celery, settings: Settings) -> None:
    """Create the embedded broker's tables and queues, which racing processes would trip over."""
    if settings.broker_url:
        return
    make_private(embedded_file(settings))
    with closing(sqlite3.connect(settings.local_file("broker.lock"), timeout=60)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        with closing(sqlite3.connect(embedded_file(settings), timeout=30)) as connection:
            connection.execute("PRAGMA journal_mode=WAL")
        with app.connection_for_write() as connection:
            for queue in Queue:
                connection.default_channel.queue_declare(queue.value)


def empty_queues(app: Celery) -> list[Queue]:
    """Return the queues in which no message waits."""
    with app.connection_for_write() as connection:
        channel = connection.default_channel
        return [queue for queue in Queue if not channel.queue_declare(queue.value).message_count]


def sweep(settings: Settings) -> None:
    """Delete the embedded broker's consumed messages, which it keeps for ever."""
    if not settings.broker_url:
        with (
            closing(sqlite3.connect(embedded_file(settings), timeout=30)) as connection,
            connection,
        ):
            connection.execute("DELETE FROM kombu_message WHERE NOT visible")
