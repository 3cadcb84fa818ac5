"""Share a lane's slots fairly among those who are waiting for one."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from core.errors import AkhbarError
from core.processes import AbandonedError
from web.serving.lanes import Lane
from web.serving.senders import Sender

# A waiting request checks this often whether its client has disconnected.
POLL_SECONDS = 1


class BusyError(AkhbarError):
    code = "unavailable"


def too_many_waiting() -> BusyError:
    """Return the error for a request that finds the queue full."""
    return BusyError("Too many requests are waiting. Try again in a moment.")


class FairQueue:
    """The slots of one lane. Senders take turns, and each one's requests keep their order."""

    def __init__(self, lane: Lane) -> None:
        self._lane, self._lock = lane, threading.Lock()
        self._holders: list[Sender] = []
        # The sender that has waited longest for a slot comes first.
        self._waiting: dict[Sender, deque[threading.Event]] = {}

    @contextmanager
    def slot_for(self, sender: Sender, is_gone: Callable[[], bool]) -> Iterator[None]:
        """Wait for a slot, and hold it while the block runs.

        Raise BusyError if the queue is full, and AbandonedError if the client disconnects.
        """
        granted = self._join(sender)
        try:
            while not granted.wait(POLL_SECONDS) and not is_gone():
                pass
            if is_gone():
                raise AbandonedError
            yield
        finally:
            self._leave(sender, granted)

    def _join(self, sender: Sender) -> threading.Event:
        with self._lock:
            visitors = sum(len(self._waiting[one]) for one in self._waiting if one.is_visitor)
            own, most = len(self._waiting.get(sender, ())), self._lane.max_waiting
            if own >= most or (sender.is_visitor and visitors >= 2 * most):
                raise too_many_waiting()
            self._waiting.setdefault(sender, deque()).append(granted := threading.Event())
            self._grant_slots()
        return granted

    def _leave(self, sender: Sender, granted: threading.Event) -> None:
        with self._lock:
            if granted.is_set():
                self._holders.remove(sender)
            else:
                self._waiting[sender].remove(granted)
            # The sender goes to the back, behind those who arrived while it was being served.
            if own := self._waiting.pop(sender, None):
                self._waiting[sender] = own
            self._grant_slots()

    def _grant_slots(self) -> None:
        while sender := next(filter(self._has_room_for, self._waiting), None):
            own = self._waiting.pop(sender)
            self._holders.append(sender)
            own.popleft().set()
            if own:
                self._waiting[sender] = own

    def _has_room_for(self, sender: Sender) -> bool:
        lane, holders = self._lane, self._holders
        visitors = sum(holder.is_visitor for holder in holders)
        return (
            len(holders) < lane.slots
            and holders.count(sender) < lane.slots / 2
            and not (sender.is_visitor and visitors >= lane.visitor_slots)
        )
