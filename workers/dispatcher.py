"""Publish waiting jobs a few at a time, take back those whose lease has run out, and start briefings."""

import logging
import threading

from sqlalchemy.orm import Session

from store.catalogue import progress
from store.database import Database, is_full
from store.job_queue import jobs
from store.reports import briefing_jobs
from store.settings import Settings
from workers import broker, housekeeping
from workers.app import app, configure
from workers.heartbeat import Heartbeat
from workers.tasks import tasks_for

log = logging.getLogger(__name__)
PAUSE_SECONDS, PAUSE_AFTER_ERROR = 0.15, 2.0


def run(stop: threading.Event) -> None:
    """Dispatch until `stop` is set. Any number of dispatchers may run at once."""
    database = Database(Settings())
    heartbeat, pause = Heartbeat(database, "dispatcher"), 0.0
    configure(database.settings)
    for chores in (
        housekeeping.run,
        housekeeping.clean_up_scans,
        housekeeping.measure_stored_pages,
    ):
        threading.Thread(target=chores, args=(database, stop), daemon=True).start()
    while not stop.wait(pause):
        try:
            with database.read() as session:
                overdue, ready = jobs.overdue(session), _ready(session)
            _take_back(database, overdue)
            _publish(database, ready)
            if heartbeat.beat_if_due():
                start_briefings(database)
                _find_lost_messages(database)
            pause = PAUSE_SECONDS
        except Exception as error:
            log.warning("cannot dispatch, and will try again: %s", error)
            pause = PAUSE_AFTER_ERROR
    heartbeat.stop()


def start_briefings(database: Database) -> None:
    """Queue a job for each briefing whose time has come."""
    with database.read() as session:
        due = briefing_jobs.due(session)
    for briefing_id in due:
        with database.write() as session:
            briefing_jobs.start_if_due(
                session, briefing_id, database.settings.briefing_wait_seconds
            )


def _take_back(database: Database, overdue: list[int]) -> None:
    for job_id in overdue:
        with database.write() as session:
            if held := jobs.expire(session, job_id):
                log.warning("%s attempt=%d: the lease ran out", held, held.attempts)


def _ready(session: Session) -> list[int]:
    """Return the ids of the jobs to publish now."""
    ready = [job_id for queue in jobs.Queue for job_id in jobs.publishable(session, queue)]
    # With nobody to take them, messages would only pile up as their leases ran out. On a full
    # disk, the work would use up the room that logging in and deleting need.
    if not ready or not progress.reporting(session, "worker") or is_full(session):
        return []
    return ready


def _publish(database: Database, ready: list[int]) -> None:
    if not ready:
        return
    with database.write() as session:
        orders = jobs.mark_published(session, ready, database.settings.lease_seconds)
    for sent, order in enumerate(orders):
        try:
            tasks_for(order).apply_async()
        except Exception:
            with database.write() as session:
                jobs.unpublish(session, [unsent.job_id for unsent in orders[sent:]])
            raise


def _find_lost_messages(database: Database) -> None:
    empty = broker.empty_queues(app)
    with database.write() as session:
        jobs.end_leases_of_lost_messages(session, empty, database.settings.lease_seconds)
