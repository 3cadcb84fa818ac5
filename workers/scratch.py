"""A worker's private folder, in which each stage of a page leaves its result for the next."""

import fcntl
import os
import pickle
import secrets
import shutil
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from store.job_queue.jobs import Claim, Stage
from store.settings import Settings


class ScratchLostError(Exception):
    """An earlier stage's result is gone, as after a restart, so the page must start again."""


class Scratch:
    """Holds a folder for each attempt at a page, named by the job's id and token.

    The results are pickled. That is safe because only this worker's processes can write here, and
    no file outlives the worker.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # It names the worker in the table of jobs, and its own queue in the broker.
        self.host_name = f"host-{folder.name}@{socket.gethostname()}"

    def save(self, held: Claim, result: object) -> None:
        """Keep the result of the stage that is claimed."""
        path = self._attempt_folder(held.job_id, held.token) / held.stage
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with path.open("wb") as file:
            pickle.dump(result, file, pickle.HIGHEST_PROTOCOL)

    def load(self, held: Claim, stage: Stage) -> Any:  # noqa: ANN401
        """Return the result of an earlier stage of the same attempt."""
        path = self._attempt_folder(held.job_id, held.token) / stage
        try:
            with path.open("rb") as file:
                return pickle.load(file)
        except FileNotFoundError:
            raise ScratchLostError(f"{path} is gone, so the page starts again") from None

    def attempts(self) -> set[tuple[int, int]]:
        """Return the job's id and the token of each attempt that has files here."""
        names = (path.name.partition("-") for path in self.folder.glob("[0-9]*-[0-9]*"))
        return {(int(job_id), int(token)) for job_id, _, token in names}

    def remove(self, job_id: int, token: int) -> None:
        """Remove the files of one attempt, if it has any."""
        shutil.rmtree(self._attempt_folder(job_id, token), ignore_errors=True)

    def clear(self) -> None:
        """Remove the files of every attempt."""
        for attempt in self.attempts():
            self.remove(*attempt)

    def _attempt_folder(self, job_id: int, token: int) -> Path:
        return self.folder / f"{job_id}-{token}"


@contextmanager
def own_scratch(settings: Settings) -> Iterator[Scratch]:
    """Yield an empty scratch folder that no other worker uses, and empty it afterwards.

    The folders of workers that have ended are emptied first, and one of them is used again. The
    new worker then has the old one's queue, so the pages that wait there start again at once.
    """
    root = settings.local_file("scratch")
    root.mkdir(mode=0o700, exist_ok=True)
    root.chmod(0o700)
    with ExitStack() as locks:
        # Workers that start together take turns here.
        with _locked(root / "starting", wait=True):
            unused = [folder for folder in sorted(root.glob("*/")) if _clear_if_unused(folder)]
            folder = unused[0] if unused else root / secrets.token_hex(6)
            folder.mkdir(mode=0o700, exist_ok=True)
            locks.enter_context(_locked(folder, wait=True))
        scratch = Scratch(folder)
        locks.callback(scratch.clear)
        yield scratch


def _clear_if_unused(folder: Path) -> bool:
    """Empty a scratch folder and return True, unless a running worker has it."""
    try:
        with _locked(folder, wait=False):
            Scratch(folder).clear()
    except BlockingIOError:
        return False
    return True


@contextmanager
def _locked(path: Path, wait: bool) -> Iterator[None]:
    """Hold the lock file PATH.lock. The system releases it if this process is killed."""
    # Hosts may share a home folder over NFS, where they see each other's locks only on plain files.
    handle = os.open(path.with_name(f"{path.name}.lock"), os.O_WRONLY | os.O_CREAT, 0o600)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(handle)
