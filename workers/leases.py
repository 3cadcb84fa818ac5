"""Run the stages of a job, each under a lease."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from core.errors import AkhbarError
from core.translatable import translatable
from store.database import Database
from store.outages import STORAGE_TROUBLE, StorageUnavailableError, is_outage, unless_outage
from store.settings import Settings
from store.submissions import jobs
from store.submissions.jobs import Claim, LeaseLostError, Stage
from workers.heartbeat import process_name

log = logging.getLogger(__name__)
DATABASE_TROUBLE = translatable(
    "The database is unavailable or its disk is full. Work will resume by itself."
)
STAGE_FAILED = translatable("The %(stage)s stage failed with %(error)s.")
POSTPONE_SECONDS = 3

# What follows a stage: a claim on the next one for this process, or the stage that is left to
# the chain's next task, or nothing.
Next = Claim | Stage | None
# Does a stage's work and commits it.
Work = Callable[[Claim], Next]


def run(
    database: Database, settings: Settings, job_id: int, stage: Stage, work: Work
) -> Stage | None:
    """Do a job's stage, and those that `work` goes on to. Return the stage that is left, if any."""
    following: Next
    # Nothing that can be a page's fault comes before the claim, so every such fault is counted.
    with database.write() as session:
        following = jobs.claim(
            session, job_id, stage, settings.lease_seconds, process_name(os.getpid())
        )
    while isinstance(following, Claim):
        following = _attempt(database, settings, following, work)
    return following


def _attempt(database: Database, settings: Settings, held: Claim, work: Work) -> Next:
    started = time.monotonic()
    try:
        with _renewing(database, held, settings):
            following = work(held)
    except LeaseLostError:
        log.info("%s: cancelled or taken over; the result is dropped", held)
    except Exception as error:
        is_expected = isinstance(error, AkhbarError) or is_outage(error)
        log.warning("%s attempt=%d: %s", held, held.attempts, error, exc_info=not is_expected)
        _give_up(database, held, error)
    else:
        log.info("%s: done in %.2f s", held, time.monotonic() - started)
        return following
    return None


def _give_up(database: Database, held: Claim, error: Exception) -> None:
    """Record why an attempt ended. Only an outage does not count against the page."""
    with suppress(LeaseLostError), database.write() as session:
        if isinstance(error, StorageUnavailableError):
            jobs.postpone(session, held, STORAGE_TROUBLE, POSTPONE_SECONDS)
        elif is_outage(error):
            jobs.postpone(session, held, DATABASE_TROUBLE, POSTPONE_SECONDS)
        elif isinstance(error, AkhbarError):
            jobs.fail(session, held, str(error), for_good=True)
        else:
            reason = STAGE_FAILED % {"stage": held.stage, "error": type(error).__name__}
            jobs.fail(session, held, reason)


@contextmanager
def _renewing(database: Database, held: Claim, settings: Settings) -> Iterator[None]:
    """Renew the lease while the block runs, but not past the stage's deadline."""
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
