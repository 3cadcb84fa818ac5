"""Keep waitress answering however many connections are open, idle or waiting."""

import socket
import threading
from typing import Any

from waitress.channel import HTTPChannel
from waitress.task import ThreadedTaskDispatcher

# waitress stops accepting at its limit, which also counts its own sockets. Idle ones go this early.
SPARE_CONNECTIONS = 16


class ThreadForEachRequest(ThreadedTaskDispatcher):
    """Starts a thread whenever none is free, as the lanes decide which requests wait."""

    def __init__(self) -> None:
        super().__init__()
        self._adding = threading.Lock()

    def add_task(self, task: object) -> None:
        with self._adding:
            with self.lock:
                threads = len(self.threads)
                is_none_free = len(self.queue) >= threads - self.active_count
            if is_none_free:
                self.set_thread_count(threads + 1)
            super().add_task(task)


class RoomMakingChannel(HTTPChannel):
    """A connection that, when the server is nearly full, closes the one that has been idle longest."""

    def __init__(
        self,
        server: Any,  # noqa: ANN401
        sock: socket.socket,
        addr: object,
        adj: Any,  # noqa: ANN401
        map: dict[int, Any],
    ) -> None:
        if len(map) >= adj.connection_limit - SPARE_CONNECTIONS:
            idle = (
                one for one in map.values() if isinstance(one, HTTPChannel) and not one.requests
            )
            if oldest := min(idle, key=lambda one: one.last_activity, default=None):
                oldest.handle_close()
        super().__init__(server, sock, addr, adj, map)

    def writable(self) -> bool:
        # waitress closes a connection that has timed out when it can next write to it. That is
        # never, if the client has stopped reading.
        if self.will_close and not self.requests:
            self.handle_close()
            return False
        return bool(super().writable())
