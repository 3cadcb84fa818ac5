"""Keep the worker and the dispatcher running for as long as the portal runs."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

log = logging.getLogger(__name__)
# A worker gets this long to finish its stage. A page that is cut short is read after the next start.
GRACE_SECONDS = 8


def _start(arguments: Sequence[str]) -> subprocess.Popen[bytes]:
    # -P keeps a `core` or `web` folder in the working directory from hiding ours.
    command = [sys.executable, "-P", "-m", "akhbar", *arguments, "--supervised"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)


def _kill(child: subprocess.Popen[bytes]) -> None:
    """Kill the child, and the worker processes in its session."""
    # A child whose input is closed was killed before, and its id may now be another process's.
    if child.stdin and not child.stdin.closed:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
        child.communicate()


def _restart(ended: subprocess.Popen[bytes], arguments: Sequence[str]) -> subprocess.Popen[bytes]:
    """Return a new child, or the one that has ended if none can be started just now."""
    log.warning("the %s ended with %d; starting another", arguments[0], ended.returncode)
    _kill(ended)
    try:
        return _start(arguments)
    except OSError as error:
        log.warning("cannot start the %s, and will try again: %s", arguments[0], error)
        return ended


@contextmanager
def supervising(commands: Sequence[Sequence[str]]) -> Iterator[None]:
    """Run each command as a child while the block runs, and start again any that ends."""
    children, stop = [_start(arguments) for arguments in commands], threading.Event()

    def restart_ended_children() -> None:
        while not stop.wait(1):
            for n, child in enumerate(children):
                if child.poll() is not None:
                    children[n] = _restart(child, commands[n])

    watcher = threading.Thread(target=restart_ended_children, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stop.set()
        watcher.join()
        for child in children:
            child.terminate()
        with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
            for child in children:
                child.wait(GRACE_SECONDS)
        for child in children:
            _kill(child)


def end_with_parent() -> None:
    """Stop this process when standard input ends, which means that the parent was killed."""

    def wait_for_end() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(GRACE_SECONDS)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=wait_for_end, daemon=True).start()
