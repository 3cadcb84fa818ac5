"""Keep waitress answering however many connections are open, idle or waiting."""

import socket
import threading
import time
from typing import Any

from waitress.channel import HTTPChannel
from waitress.task import ThreadedTaskDispatcher

# waitress stops accepting at its limit, which also counts its own sockets. So idle connections are
# closed when there is room for only this many more.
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
            channels = (one for one in map.values() if isinstance(one, RoomMakingChannel))
            idle = (one for one in channels if not one.requests or one.is_blocked_by_client)
            if oldest := min(idle, key=lambda one: one.last_activity, default=None):
                oldest.handle_close()
        super().__init__(server, sock, addr, adj, map)

    @property
    def is_blocked_by_client(self) -> bool:
        """Whether a further request waits, with its thread, until the client reads its answers."""
        return len(self.requests) > 1 and self.total_outbufs_len > self.adj.outbuf_high_watermark

    def writable(self) -> bool:
        # waitress closes a timed-out connection only once it can write to it, and never times out
        # one with a request waiting. A client that stops reading would thus stay for ever.
        is_silent = time.time() - self.last_activity > self.adj.channel_timeout
        if (self.will_close and not self.requests) or (is_silent and self.is_blocked_by_client):
            self.handle_close()
            return False
        return bool(super().writable())
