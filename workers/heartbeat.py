"""Let the portal know which workers and dispatchers are alive."""

import os
import socket
import time
from contextlib import suppress

from sqlalchemy.exc import OperationalError

from store import progress
from store.database import Database


class Heartbeat:
    def __init__(self, database: Database, kind: str, processes: int = 1) -> None:
        self.name = f"{kind}-{os.getpid()}@{socket.gethostname()}"
        self._database, self._kind, self._processes, self._due = database, kind, processes, 0.0

    def beat_if_due(self) -> bool:
        if time.monotonic() < self._due:
            return False
        self._due = time.monotonic() + progress.BEAT_SECONDS
        with suppress(OperationalError), self._database.write() as session:
            progress.beat(session, self.name, self._kind, self._processes)
        return True

    def stop(self) -> None:
        with suppress(OperationalError), self._database.write() as session:
            progress.sign_off(session, self.name)
