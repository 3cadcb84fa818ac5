"""Limit the answers that are held, in memory or on disk, for visitors who read slowly or never."""

import io
import threading
from typing import IO

from web.serving.fair_queue import too_many_waiting
from web.serving.senders import Sender

# No new answer is made once this many bytes wait for one address, or for all visitors together.
MAX_BYTES, MAX_VISITORS_BYTES = 512 << 20, 2 << 30


class UnsentAnswers:
    """The bodies of one lane's answers to visitors. The server closes each when it has been sent."""

    def __init__(self) -> None:
        self._bodies: list[tuple[Sender, IO[bytes], int]] = []
        self._lock = threading.Lock()

    def require_room(self, sender: Sender) -> None:
        """Raise BusyError for a visitor if too many bytes are still waiting to be sent."""
        with self._lock:
            self._bodies = bodies = [entry for entry in self._bodies if not entry[1].closed]
        own = sum(size for one, _, size in bodies if one == sender)
        everyone = sum(size for _, _, size in bodies)
        if sender.is_visitor and (own >= MAX_BYTES or everyone >= MAX_VISITORS_BYTES):
            raise too_many_waiting()

    def add(self, sender: Sender, body: IO[bytes]) -> None:
        """Count an answer's body until it is closed."""
        if sender.is_visitor:
            size = body.seek(0, io.SEEK_END)
            body.seek(0)
            with self._lock:
                self._bodies.append((sender, body, size))
