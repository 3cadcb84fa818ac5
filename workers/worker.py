"""Keep a number of worker processes reading, and replace any that dies or stops making progress.

Each has its own connection to the broker. They share no pipe or lock, so none can be killed at a
moment that leaves the others waiting.
"""

import logging
import multiprocessing
import signal
import threading
import time
from multiprocessing.process import BaseProcess

from store.database import Database
from store.outages import unless_outage
from store.settings import Settings
from store.submissions import progress
from workers.heartbeat import Heartbeat, process_name

log = logging.getLogger(__name__)
LOOK_SECONDS = 0.5
# A process is stalled once it has taken none of the work on offer for this many leases.
STALL_LEASES = 2
# A new process has at least this long to load before it can be replaced for that.
START_SECONDS = 45
# One that keeps dying is started no more often than this.
RESTART_SECONDS = 2
# A killed process is given this long to go, so that it is not judged a second time.
KILL_SECONDS = 2


def _consume() -> None:
    # Celery answers a hang-up by running the whole command again, but it is for the parent to act
    # on. A signal that is blocked before any thread starts never arrives, whatever its handler.
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGHUP})
    # Imported in the new process alone, so that this one stays small.
    from workers import consumer

    consumer.run()


class Slot:
    """A place for one worker process, which remembers since when it has been failing to work."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._fine_at, self._start_seconds = time.monotonic(), START_SECONDS
        self.start()

    def start(self) -> None:
        # ONNX Runtime and database connections do not survive a fork.
        process = multiprocessing.get_context("spawn").Process(target=_consume)
        process.start()
        self.process: BaseProcess = process
        self._started_at, self._has_worked = time.monotonic(), False

    @property
    def is_stalled(self) -> bool:
        return time.monotonic() > self._fine_at + self._patience

    def observe(self, working: set[str | None], is_work_offered: bool) -> None:
        """Note whether the process is doing its job, and kill it if it has long failed to."""
        is_working = process_name(self.process.pid) in working
        self._has_worked |= is_working
        if is_working or not is_work_offered:
            self._fine_at = time.monotonic()
        has_loaded = self._has_worked or time.monotonic() > self._started_at + self._start_seconds
        if self.is_stalled and has_loaded:
            log.warning("worker process %s takes none of the waiting work", self.process.pid)
            self.process.kill()
            self.process.join(KILL_SECONDS)
            # On an overloaded machine it may only have been slow to load, as the next will be.
            self._start_seconds = START_SECONDS if self._has_worked else 2 * self._start_seconds

    def replace_if_ended(self) -> None:
        """Start a new process if this one has ended, though not too soon after the last."""
        if not self.process.is_alive() and time.monotonic() > self._started_at + RESTART_SECONDS:
            ended = self.process
            log.warning(
                "worker process %s ended with %s; starting another", ended.pid, ended.exitcode
            )
            try:
                self.start()
            except OSError as error:
                # Memory may still be short, just after a process was killed for lack of it.
                log.warning("cannot start a worker process, and will try again: %s", error)
                self._started_at = time.monotonic()
            else:
                ended.close()


def run(processes: int, stop: threading.Event) -> None:
    """Run until `stop` is set, and then let each process finish the stage in hand."""
    settings = Settings()
    database, patience = Database(settings), STALL_LEASES * settings.lease_seconds
    heartbeat, slots = Heartbeat(database, "worker"), [Slot(patience) for _ in range(processes)]
    try:
        while not stop.wait(LOOK_SECONDS):
            working, is_work_offered = _look(database)
            for slot in slots:
                slot.observe(working, is_work_offered)
                slot.replace_if_ended()
            heartbeat.beat_if_due(sum(not slot.is_stalled for slot in slots))
    finally:
        for slot in slots:
            slot.process.terminate()
        heartbeat.stop()
        # No stage lasts longer, so a process that is still there then has stalled.
        end = time.monotonic() + settings.deadline_seconds + patience
        for slot in slots:
            slot.process.join(max(0, end - time.monotonic()))
            slot.process.kill()


def _look(database: Database) -> tuple[set[str | None], bool]:
    """Return the processes that are working, and whether there is work for those that are not."""
    with unless_outage(), database.read() as session:
        working = progress.working_processes(session, 4 * LOOK_SECONDS)
        return working, progress.is_work_offered(session)
    return set(), False
