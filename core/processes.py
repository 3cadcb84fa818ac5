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
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import count
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle, send_handle
from typing import IO, Any, TypeVar, cast

from core.errors import AkhbarError

Result = TypeVar("Result")
# Time is counted in looks of this length, so the time that a program spends suspended is left out.
LOOK_SECONDS = 0.1
# Starting a process takes about this long, so abandoned work is given as long to finish.
GRACE_SECONDS = 2
# The time that a process takes to start is not counted as its first work's, but it has this limit.
START_SECONDS = 120
# A process that has not been needed for this long is ended.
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
        self, size: int, prepare: Callable[[], object] | None = None, niceness: int = 0
    ) -> None:
        self._places, self._prepare, self._niceness = threading.Semaphore(size), prepare, niceness
        self._lock, self._is_closed = threading.Lock(), False
        # The process that was used last comes last. It is taken first, as its caches are warm.
        self._idle: deque[_Process] = deque()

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

        def check(spent: float) -> None:
            if self._is_closed or (spent >= GRACE_SECONDS and is_abandoned()):
                raise AbandonedError
            if spent >= seconds:
                raise OutOfTimeError

        with self._places:
            check(0)
            process = self._take_idle() or self._start()
            try:
                result, error = process.call(work, arguments, check)
            except BaseException:
                process.kill()
                raise
            self._give_back(process)
        if error:
            raise error
        return cast(Result, result)

    def close(self) -> None:
        """End all the processes. Work that is in hand raises AbandonedError."""
        with self._lock:
            self._is_closed = True
            while self._idle:
                self._idle.pop().kill()

    def _take_idle(self) -> "_Process | None":
        with self._lock:
            while self._idle:
                if (process := self._idle.pop()).is_alive():
                    return process
                process.kill()
        return None

    def _start(self) -> "_Process":
        """Return a new process that is ready. A failure is an OSError, as no work is to blame."""

        def check(spent: float) -> None:
            if self._is_closed:
                raise AbandonedError
            if spent >= START_SECONDS:
                raise OutOfTimeError

        process = _Process(self._prepare, self._niceness)
        try:
            process.call(os.getpid, (), check)
        except BaseException as error:
            process.kill()
            if isinstance(error, CrashedError | OutOfTimeError):
                raise OSError("A new process could not start. Memory may be short.") from error
            raise
        return process

    def _give_back(self, process: "_Process") -> None:
        with self._lock:
            process.idle_since = time.monotonic()
            self._idle.append(process)
            while self._idle and (
                self._is_closed or self._idle[0].idle_since < time.monotonic() - IDLE_SECONDS
            ):
                self._idle.popleft().kill()


class _Process:
    """One process of a pool, as its parent sees it."""

    def __init__(self, prepare: Callable[[], object] | None, niceness: int) -> None:
        # ONNX Runtime and database connections do not survive a fork.
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        with theirs:
            self._process = context.Process(target=_serve, args=(theirs, prepare), daemon=True)
            self._process.start()
        if niceness:
            os.setpriority(os.PRIO_PROCESS, cast(int, self._process.pid), os.nice(0) + niceness)
        self.idle_since = time.monotonic()

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def call(
        self, work: Callable[..., object], arguments: object, check: Callable[[float], None]
    ) -> tuple[object, Exception | None]:
        """Return the work's result and its error. `check` is given the seconds so far, and may raise."""
        files: list[IO[bytes]] = []
        try:
            files = _send(self._connection, (work, arguments))
            for looks in count(1):
                if self._connection.poll(LOOK_SECONDS):
                    break
                check(looks * LOOK_SECONDS)
            return cast(tuple[object, Exception | None], _receive(self._connection)[0])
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


def _serve(connection: Connection, prepare: Callable[[], object] | None) -> None:
    """Do the work that comes through the pipe, until the parent ends."""
    # Ctrl-C reaches every process of a terminal, and it is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if prepare:
        prepare()
    while True:
        try:
            (work, arguments), received = _receive(connection)
        except (EOFError, ConnectionError):
            return
        _do(partial(work, *arguments), received, connection)


def _do(work: Callable[[], object], received: list[IO[bytes]], connection: Connection) -> None:
    with ExitStack() as files:
        for file in received:
            files.callback(file.close)
        outcome: tuple[object, Exception | None]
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
