"""Run one stage of a job under a lease."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from sqlalchemy.exc import OperationalError

from core.errors import AkhbarError
from store import jobs
from store.database import Database
from store.jobs import Claim, LeaseLostError, Stage
from store.settings import Settings

log = logging.getLogger(__name__)
DATABASE_TROUBLE = "The database is unavailable or its disk is full. Work will resume by itself."
POSTPONE_SECONDS = 3

# Does the work and commits it. Returns whether the chain goes on.
Work = Callable[[Database, Claim, Settings], bool]


def run(database: Database, settings: Settings, job_id: int, stage: Stage, work: Work) -> bool:
    """Nothing that can be a page's fault comes before the claim, so every such fault is counted."""
    with database.write() as session:
        held = jobs.claim(session, job_id, stage, settings.lease_seconds)
    if held is None:
        return False
    about, started = f"document={held.document_id} page={held.page} stage={stage}", time.monotonic()
    try:
        with _renewing(database, held, settings):
            goes_on = work(database, held, settings)
    except LeaseLostError:
        log.info("%s: cancelled or taken over; the result is dropped", about)
    except Exception as error:
        log.warning(
            "%s attempt=%d: %s",
            about,
            held.attempts,
            error,
            exc_info=not isinstance(error, AkhbarError | OperationalError),
        )
        _give_up(database, held, error)
    else:
        log.info("%s: done in %.2f s", about, time.monotonic() - started)
        return goes_on
    return False


def _give_up(database: Database, held: Claim, error: Exception) -> None:
    with suppress(LeaseLostError), database.write() as session:
        if isinstance(error, OperationalError):
            jobs.postpone(session, held, DATABASE_TROUBLE, POSTPONE_SECONDS)
        elif isinstance(error, AkhbarError):
            jobs.fail(session, held, str(error), for_good=True)
        else:
            jobs.fail(session, held, f"The {held.stage} stage failed with {type(error).__name__}.")


@contextmanager
def _renewing(database: Database, held: Claim, settings: Settings) -> Iterator[None]:
    done, deadline = threading.Event(), time.monotonic() + settings.deadline_seconds

    def renew() -> None:
        with suppress(LeaseLostError):
            while not done.wait(settings.lease_seconds / 4) and time.monotonic() < deadline:
                with suppress(OperationalError), database.write() as session:
                    jobs.renew(session, held, settings.lease_seconds)

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()
