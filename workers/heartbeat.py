"""Let the portal know which workers and dispatchers are making progress."""

import os
import socket
import time

from store.catalogue import progress
from store.database import Database
from store.outages import unless_outage


def process_name(pid: int | None, kind: str = "process") -> str:
    """Return a name that tells a process on this host from those on any other."""
    return f"{kind}-{pid}@{socket.gethostname()}"


class Heartbeat:
    """Reports to the database every few seconds. The main loop calls it, so a hang stops the reports."""

    def __init__(self, database: Database, kind: str) -> None:
        self._name = process_name(os.getpid(), kind)
        self._database, self._kind, self._due = database, kind, 0.0
        self._processes: int | None = None

    def beat_if_due(self, processes: int = 1) -> bool:
        """Report how many processes are making progress, and return whether a report was due.

        One is due at once when that number changes.
        """
        if time.monotonic() < self._due and processes == self._processes:
            return False
        self._due, self._processes = time.monotonic() + progress.BEAT_SECONDS, processes
        with unless_outage(), self._database.write() as session:
            progress.beat(session, self._name, self._kind, processes)
        return True

    def stop(self) -> None:
        """Remove this process from the list of those that are running."""
        with unless_outage(), self._database.write() as session:
            progress.sign_off(session, self._name)
