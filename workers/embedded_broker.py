"""A kombu transport that keeps messages in a SQLite file, for a service that has no Redis.

kombu's own SQLAlchemy transport ignores priorities, and keeps every message that it has delivered.
"""

import json
import sqlite3
from functools import cached_property
from pathlib import Path
from queue import Empty
from typing import Any, ClassVar

from kombu.transport import virtual

from store.database import make_private

_SET_UP = """
    PRAGMA journal_mode=WAL;
    -- The dispatcher sends again what a power cut loses, so nothing waits for the disk.
    PRAGMA synchronous=NORMAL;
    CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, queue, priority, body);
"""
_TAKE = """
    DELETE FROM messages WHERE id = (
        SELECT id FROM messages WHERE queue IN ({queues}) ORDER BY priority, queue = ?, id LIMIT 1
    ) RETURNING queue, priority, body
"""


class Channel(virtual.Channel):
    """Delivers as Redis does: the lowest priority number first, and within it the queues in turn."""

    def __init__(self, connection: virtual.Transport, **options: object) -> None:
        super().__init__(connection, **options)
        # The shared queue that gave the last new job. The other one goes first next time.
        self._last_queue = ""

    @cached_property
    def _sqlite(self) -> sqlite3.Connection:
        file = Path(self.connection.client.transport_options["file"])
        make_private(file)
        sqlite = sqlite3.connect(file, timeout=30, isolation_level=None, check_same_thread=False)
        sqlite.executescript(_SET_UP)
        return sqlite

    def close(self) -> None:
        super().close()
        if sqlite := self.__dict__.pop("_sqlite", None):
            sqlite.close()

    def _put(self, queue: str, message: dict[str, Any], **_: object) -> None:
        row = queue, self._get_message_priority(message), json.dumps(message)
        self._sqlite.execute("INSERT INTO messages (queue, priority, body) VALUES (?, ?, ?)", row)

    def _get_many(self, queues: list[str], timeout: float | None = None) -> None:
        take = _TAKE.format(queues=", ".join("?" * len(queues)))
        if not (rows := self._sqlite.execute(take, [*queues, self._last_queue]).fetchall()):
            raise Empty
        [(queue, priority, body)] = rows
        if priority:
            self._last_queue = queue
        self.connection._deliver(json.loads(body), queue)

    def _size(self, queue: str) -> int:
        count = self._sqlite.execute("SELECT count(*) FROM messages WHERE queue = ?", [queue])
        return int(count.fetchone()[0])

    def _purge(self, queue: str) -> int:
        return self._sqlite.execute("DELETE FROM messages WHERE queue = ?", [queue]).rowcount


class Transport(virtual.Transport):
    """Takes the file's path from the transport option `file`."""

    Channel = Channel
    # An idle process waits this many seconds before it looks again.
    polling_interval = 0.1
    # Without this, kombu warns that it is connecting to "localhost".
    default_connection_params: ClassVar[dict[str, str]] = {}
    driver_type = driver_name = "sqlite"
    connection_errors = (sqlite3.OperationalError,)
