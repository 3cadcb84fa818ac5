"""Background work on the archive that no user waits for."""

import logging
import threading
import time

from store import deletion, upgrade_copies
from store.archive import placing
from store.database import Database, is_full
from store.originals import ownership, strays, trash
from store.outages import is_outage
from store.saving import page_saving, page_sizes

log = logging.getLogger(__name__)
# While there is work it rests between steps, so that the database stays free for others.
STEP_SECONDS, REST_SECONDS, IDLE_SECONDS = 0.5, 0.3, 3
TRASH_SECONDS = 900


def tidy(database: Database, failures: int = 0) -> bool:
    """Spend a short while on deleting, refreshing and placing, and return whether work may be left.

    It passes over as many pages and documents as there have been `failures`.
    """
    if not deletion.purge(database, STEP_SECONDS):
        return True
    with database.read() as session:
        if is_full(session):
            return False
    end = time.monotonic() + STEP_SECONDS
    while time.monotonic() < end:
        # A page that cannot be refreshed must not hold up those after it.
        has_refreshed = page_saving.refresh_one(database, skip=failures)
        if not (placing.place_one(database, skip=failures) or has_refreshed):
            return False
    return True


def run(database: Database, stop: threading.Event) -> None:
    """Call `tidy` with rests in between, until `stop` is set."""
    pause, failures = 0.0, 0
    while not stop.wait(pause):
        try:
            if tidy(database, failures):
                pause = REST_SECONDS
            else:
                # The pages that were passed over get another try, after a long rest.
                pause, failures = (60 * IDLE_SECONDS if failures else IDLE_SECONDS), 0
        except Exception as error:
            log.warning("housekeeping failed, and will be tried again: %s", error)
            failures += not is_outage(error)
            pause = 10 * IDLE_SECONDS


def measure_stored_pages(database: Database, stop: threading.Event) -> None:
    """Measure the pages that were stored without their sizes, until `stop` is set.

    This too may wait long for a folder or bucket, and so has a thread of its own.
    """
    pause = 0.0
    while not stop.wait(pause):
        try:
            end = time.monotonic() + STEP_SECONDS
            while (has_measured := page_sizes.measure_one(database)) and time.monotonic() < end:
                pass
            pause = REST_SECONDS if has_measured else IDLE_SECONDS
        except Exception as error:
            log.warning("measuring the stored pages failed, and will be tried again: %s", error)
            pause = 10 * IDLE_SECONDS


def clean_up_scans(database: Database, stop: threading.Event) -> None:
    """Move deleted scans to the trash, and erase those that have been there a week, until `stop` is set.

    This may wait long for a folder or bucket, so it needs a thread apart from `run`.
    """
    pause, trash_is_due = 0.0, time.monotonic()
    while not stop.wait(pause):
        try:
            if time.monotonic() >= trash_is_due:
                upgrade_copies.delete_old(database)
                ownership.warn_if_claimed_by_another(database)
                trash.look_through(database)
                trash_is_due = time.monotonic() + TRASH_SECONDS
            strays.sweep(database, stop)
            pause = IDLE_SECONDS
        except Exception as error:
            log.warning("cleaning up the scans failed, and will be tried again: %s", error)
            pause = 10 * IDLE_SECONDS
