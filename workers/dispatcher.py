"""Publish waiting jobs a few at a time, and take back those whose lease has run out."""

import logging
import threading

from store import jobs, progress
from store.database import Database
from store.settings import Settings
from workers import broker
from workers.app import app, settings
from workers.heartbeat import Heartbeat
from workers.tasks import rest_of_chain

log = logging.getLogger(__name__)
PAUSE_SECONDS, PAUSE_AFTER_ERROR = 0.15, 2.0


def dispatch(database: Database, settings: Settings) -> None:
    """One round. Any number of dispatchers may run at once."""
    with database.read() as session:
        overdue = jobs.overdue(session)
        # With nobody to take them, messages would only pile up as their leases ran out.
        ready = (
            [n for queue in jobs.Queue for n in jobs.publishable(session, queue)]
            if progress.alive(session, "worker")
            else []
        )
    for job_id in overdue:
        with database.write() as session:
            if held := jobs.expire(session, job_id):
                log.warning(
                    "document=%s page=%d stage=%s attempt=%d: the lease ran out",
                    held.document_id,
                    held.page,
                    held.stage,
                    held.attempts,
                )
    if not ready:
        return
    with database.write() as session:
        orders = jobs.mark_published(session, ready, settings.lease_seconds)
    for sent, order in enumerate(orders):
        try:
            rest_of_chain(order).apply_async()
        except Exception:
            with database.write() as session:
                jobs.unpublish(session, [unsent.job_id for unsent in orders[sent:]])
            raise


def run(stop: threading.Event) -> None:
    database = Database(settings)
    heartbeat, pause = Heartbeat(database, "dispatcher"), 0.0
    broker.prepare(app, settings)
    while not stop.wait(pause):
        try:
            dispatch(database, settings)
            if heartbeat.beat_if_due():
                broker.sweep(settings)
                empty = broker.empty_queues(app)
                with database.write() as session:
                    jobs.give_up_on_messages(session, empty, settings.lease_seconds)
            pause = PAUSE_SECONDS
        except Exception as error:
            log.warning("cannot dispatch, and will try again: %s", error)
            pause = PAUSE_AFTER_ERROR
    heartbeat.stop()
