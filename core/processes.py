"""Run heavy or risky work in a bounded pool of processes, any of which may die or be killed.

Each process has a pipe of its own and does one piece of work at a time. So a crash costs only that
work, and work that is too slow or no longer wanted is stopped by killing its process.
"""

import io
import multiprocessing
import os
import pickle
import signal
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import count
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle, send_handle
from typing import IO, Any, TypeVar, cast

from core.errors import AkhbarError
from core.runtime import tune_process

Result = TypeVar("Result")
# What a piece of work returned, and what it raised.
_Outcome = tuple[object, Exception | None]
# Work is checked on this often. Its time is counted in these steps, so that a laptop's sleep or
# Ctrl-Z does not use up its limit.
LOOK_SECONDS = 0.1
# Starting a process takes about this long, so abandoned work is given as long to finish.
GRACE_SECONDS = 2
# The time that a process takes to start is not counted as its first work's, but it has this limit.
START_SECONDS = 120
# A process that has not been needed for this long is ended, unless it is the pool's last idle one.
IDLE_SECONDS = 300


class WorkStoppedError(Exception):
    """The work's process ended before it gave a result."""


class CrashedError(WorkStoppedError):
    """The process crashed, met an unexpected exception, or was killed for lack of memory."""


class OutOfTimeError(WorkStoppedError):
    """The work was stopped because it took longer than it was allowed."""


class AbandonedError(WorkStoppedError):
    """The work was stopped because nobody wants its result any longer."""


class ProcessPool:
    """At most `size` processes, which start when they are needed and call `prepare` first.

    With a `niceness` they run at a priority that is so much lower than this process's.
    """

    def __init__(
        self, size: int, prepare: Callable[[], object] = os.getpid, niceness: int = 0
    ) -> None:
        self._size, self._prepare, self._niceness = size, prepare, niceness
        self._closed, self._changed = threading.Event(), threading.Condition()
        # The process that was used last comes last. It is taken first, as its caches are warm.
        self._idle: list[_Process] = []
        # The numbers of all processes, of those that are starting, and of threads that wait for one.
        self._count = self._starting = self._waiting = 0
        self._start_error: Exception | None = None
        threading.Thread(target=self._end_unused_processes, daemon=True).start()

    def run(
        self,
        work: Callable[..., Result],
        *arguments: object,
        seconds: float,
        is_abandoned: Callable[[], bool] = lambda: False,
    ) -> Result:
        """Return `work(*arguments)` from another process, or raise WorkStoppedError.

        An AkhbarError or OSError of the work's is raised here. Everything is pickled, except that
        a file on disk travels as its descriptor: it can only be read, and must be sought first.
        """
        process = self._take()
        try:
            result, error = self._call(process, partial(work, *arguments), seconds, is_abandoned)
        except BaseException:
            self._end(process)
            raise
        self._make_idle(process, is_new=False)
        if error:
            raise error
        return cast(Result, result)

    def start_process(self) -> None:
        """Begin to start one more process, if there is room, without waiting for it."""
        with self._changed:
            if self._count < self._size:
                threading.Thread(target=self._start, daemon=True).start()
                self._count += 1
                self._starting += 1

    def close(self) -> None:
        """End all the processes. Work that is in hand raises AbandonedError."""
        with self._changed:
            self._closed.set()
            self._changed.notify_all()
            while self._idle:
                self._end(self._idle.pop())
            self._changed.wait_for(lambda: not self._starting)

    def _take(self) -> "_Process":
        """Return the first process to be free: a new one, or one that finishes its work sooner."""
        with self._changed:
            earlier_error = self._start_error
            self._waiting += 1
            try:
                while not self._closed.is_set():
                    while self._idle:
                        if (process := self._idle.pop()).is_alive():
                            return process
                        self._end(process)
                    if self._start_error is not earlier_error:
                        # This is no CrashedError, for which the work would be blamed.
                        message = "A new process could not start. Memory may be short."
                        raise OSError(message) from self._start_error
                    if self._starting < self._waiting:
                        self.start_process()
                    self._changed.wait()
                raise AbandonedError
            finally:
                self._waiting -= 1

    def _call(
        self,
        process: "_Process",
        work: Callable[[], object],
        seconds: float,
        is_abandoned: Callable[[], bool] = lambda: False,
    ) -> _Outcome:
        def check(spent: float) -> None:
            if self._closed.is_set() or (spent >= GRACE_SECONDS and is_abandoned()):
                raise AbandonedError
            if spent >= seconds:
                raise OutOfTimeError

        return process.call(work, check)

    def _start(self) -> None:
        process = None
        try:
            process = _Process(self._niceness)
            _, error = self._call(process, self._prepare, START_SECONDS)
        except Exception as failure:
            error = failure
        with self._changed:
            self._starting -= 1
            if process and not error:
                self._make_idle(process, is_new=True)
            else:
                self._start_error = error
                self._end(process)

    def _make_idle(self, process: "_Process", is_new: bool) -> None:
        with self._changed:
            if self._closed.is_set():
                self._end(process)
            else:
                process.idle_since = time.monotonic()
                self._idle.insert(0 if is_new else len(self._idle), process)
                self._changed.notify_all()

    def _end(self, process: "_Process | None") -> None:
        """Kill a process and free its place. One that never began is None."""
        if process:
            process.kill()
        with self._changed:
            self._count -= 1
            self._changed.notify_all()

    def _end_unused_processes(self) -> None:
        """Give back their memory and connections. The last one used stays, for the next work."""
        while not self._closed.wait(IDLE_SECONDS / 10):
            with self._changed:
                for process in self._idle[:-1]:
                    if time.monotonic() - process.idle_since > IDLE_SECONDS:
                        self._idle.remove(process)
                        self._end(process)


class _Process:
    """One process of a pool, as its parent sees it."""

    def __init__(self, niceness: int) -> None:
        # ONNX Runtime and database connections do not survive a fork.
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        with theirs:
            self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
            self._process.start()
        if niceness:
            os.setpriority(os.PRIO_PROCESS, cast(int, self._process.pid), os.nice(0) + niceness)
        self.idle_since = time.monotonic()

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def call(self, work: Callable[[], object], check: Callable[[float], None]) -> _Outcome:
        """Return the work's result and its error. `check` is given the seconds so far, and may raise."""
        files: list[IO[bytes]] = []
        try:
            files = _send(self._connection, work)
            for looks in count(1):
                if self._connection.poll(LOOK_SECONDS):
                    break
                check(looks * LOOK_SECONDS)
            return cast(_Outcome, _receive(self._connection)[0])
        except (EOFError, ConnectionError) as error:
            raise CrashedError from error
        finally:
            # The other process has moved the position that the two share. Only a seek from the end
            # makes a buffered file forget where it believes itself to be.
            for file in files:
                file.seek(0, io.SEEK_END)

    def kill(self) -> None:
        self._process.kill()
        self._process.join()
        self._connection.close()


def _serve(connection: Connection) -> None:
    """Do the work that comes through the pipe, until the parent ends."""
    tune_process()
    # Ctrl-C reaches every process of a terminal, and it is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    while True:
        try:
            work, received = _receive(connection)
        except (EOFError, ConnectionError):
            return
        _do(work, received, connection)


def _do(work: Callable[[], object], received: list[IO[bytes]], connection: Connection) -> None:
    with ExitStack() as files:
        for file in received:
            files.callback(file.close)
        outcome: _Outcome
        try:
            outcome = work(), None
        except (AkhbarError, OSError) as error:
            outcome = None, error
        for file in _send(connection, outcome):
            files.callback(file.close)


def _end_with_parent() -> None:
    cast(multiprocessing.Process, multiprocessing.parent_process()).join()
    os._exit(1)


def _send(connection: Connection, value: object) -> list[IO[bytes]]:
    """Send a value, and return the files in it that went as descriptors."""
    files: list[IO[bytes]] = []

    class Pickler(pickle.Pickler):
        def persistent_id(self, part: Any) -> object:  # noqa: ANN401
            # A spooled file keeps its bytes in this attribute, in memory while they are few.
            inner = part._file if isinstance(part, tempfile.SpooledTemporaryFile) else part
            if isinstance(inner, io.BufferedRandom | io.BufferedReader):
                files.append(part)
                return len(files) - 1
            return None if inner is part else inner

    Pickler(pickled := io.BytesIO()).dump(value)
    connection.send((pickled.getvalue(), len(files)))
    for file in files:
        file.flush()
        send_handle(connection, file.fileno(), None)
    return files


def _receive(connection: Connection) -> tuple[Any, list[IO[bytes]]]:
    """Return what `_send` sent, and the files in it that came as descriptors."""
    pickled, file_count = connection.recv()
    files: list[IO[bytes]] = [os.fdopen(recv_handle(connection), "rb") for _ in range(file_count)]

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, key: object) -> object:
            return files[key] if isinstance(key, int) else key

    return Unpickler(io.BytesIO(pickled)).load(), files
