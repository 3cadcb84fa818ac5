"""Pauses in a long run of write transactions."""

import time

from store.database import Database

# SQLite lets a waiting writer in only if the lock is free when it next looks, every 0.1 s.
PAUSE_SECONDS, WORK_SECONDS = 0.12, 0.3


class Pacer:
    """Keeps one run of transactions from shutting out other writers."""

    def __init__(self, database: Database) -> None:
        self._is_needed, self._paused = database.is_sqlite, time.monotonic()

    def let_others_write(self) -> None:
        """Pause, if the run has gone on for long. It is called between transactions."""
        if self._is_needed and time.monotonic() > self._paused + WORK_SECONDS:
            time.sleep(PAUSE_SECONDS)
            self._paused = time.monotonic()
