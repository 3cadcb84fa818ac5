"""Claim a job's stage, keep its lease while the work runs, and record why the work failed."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from core.errors import AkhbarError
from core.problems import Problem
from core.translatable import Message
from store.database import Database
from store.job_queue import jobs
from store.job_queue.jobs import Claim, Claimant, LeaseLostError, Stage
from store.outages import StorageUnavailableError, is_disk_full, is_outage, unless_outage
from workers.heartbeat import process_name
from workers.scratch import Scratch, ScratchLostError

log = logging.getLogger(__name__)
POSTPONE_SECONDS = 3


@dataclass(frozen=True)
class Host:
    """What a worker's processes share: the database, and one scratch folder."""

    database: Database
    scratch: Scratch

    @property
    def claimant(self) -> Claimant:
        lease = self.database.settings.lease_seconds
        return Claimant(process_name(os.getpid()), self.scratch.host_name, lease)


# A function that does a claimed stage and commits it. If it returns a claim, that job is done next.
Work = Callable[[Host, Claim], Claim | None]


def run(host: Host, job_id: int, stage: Stage, work: Work) -> bool:
    """Claim a job's stage and do it. Return False if it could not be claimed, or failed."""
    # The claim comes first, so that a page that crashes its process always uses up an attempt.
    with host.database.write() as session:
        held = jobs.claim(session, job_id, stage, host.claimant)
    if held is None:
        return False
    while held:
        started = time.monotonic()
        try:
            with renewing(host.database, held):
                following = work(host, held)
        except Exception as error:
            host.scratch.remove(held.job_id, held.token)
            record_failure(host.database, held, error)
            return False
        log.info("%s: done in %.2f s", held, time.monotonic() - started)
        held = following
    return True


def record_failure(database: Database, held: Claim, error: Exception) -> None:
    """Record why an attempt ended. An outage or a lost scratch file does not count against the page."""
    if isinstance(error, LeaseLostError):
        log.info("%s: cancelled or taken over; the result is dropped", held)
        return
    is_expected = isinstance(error, AkhbarError | ScratchLostError) or is_outage(error)
    log.warning("%s attempt=%d: %s", held, held.attempts, error, exc_info=not is_expected and error)
    with suppress(LeaseLostError), database.write() as session:
        if isinstance(error, ScratchLostError):
            jobs.postpone(session, held, None, jobs.AT_ONCE)
        elif is_outage(error):
            jobs.postpone(session, held, Message(_kind_of_outage(error)), POSTPONE_SECONDS)
        elif isinstance(error, AkhbarError):
            jobs.fail(session, held, error.explanation, may_retry=False)
        else:
            values = {"stage": held.stage, "error": type(error).__name__}
            jobs.fail(session, held, Message(Problem.STAGE_FAILED, values))


def _kind_of_outage(error: Exception) -> Problem:
    if isinstance(error, StorageUnavailableError):
        return Problem.STORAGE_UNAVAILABLE
    if isinstance(error, OSError) and is_disk_full(error):
        return Problem.WORKER_DISK_FULL
    return Problem.DATABASE_UNAVAILABLE


@contextmanager
def renewing(database: Database, held: Claim) -> Iterator[None]:
    """Renew the lease while the block runs, but not past the stage's deadline."""
    settings = database.settings
    done, deadline = threading.Event(), time.monotonic() + settings.deadline_seconds

    def renew() -> None:
        with suppress(LeaseLostError):
            while not done.wait(settings.lease_seconds / 4) and time.monotonic() < deadline:
                with unless_outage(), database.write() as session:
                    jobs.renew(session, held, settings.lease_seconds)

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()
