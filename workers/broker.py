"""The message broker: Redis, or an embedded one in a SQLite file."""

from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from celery import Celery

from core.errors import AkhbarError
from store.job_queue.jobs import Queue
from store.settings import Settings


def embedded_file(settings: Settings) -> Path:
    """Return the path of the embedded broker's SQLite file."""
    return settings.local_file("broker.sqlite")


def configuration(settings: Settings) -> dict[str, object]:
    """Return Celery's settings for the configured broker."""
    if not settings.broker_url:
        return {
            "broker_transport": "workers.embedded_broker:Transport",
            "broker_transport_options": {"file": str(embedded_file(settings))},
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


def empty_queues(app: Celery) -> list[Queue]:
    """Return the shared queues in which no message waits."""
    with app.connection_for_write() as connection:
        channel = connection.default_channel
        return [queue for queue in Queue if not channel.queue_declare(queue.value).message_count]
