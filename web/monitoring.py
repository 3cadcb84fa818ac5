"""Health and Prometheus metrics."""

import threading
from concurrent.futures import Future

from apiflask import APIBlueprint
from flask import Response
from sqlalchemy import select

from store.catalogue import progress
from store.database import Database, is_full
from store.disk import DISK_FULL
from store.tables import Status
from web import errors
from web.api.tokens import bearer
from web.context import database, require_admin

blueprint = APIBlueprint("monitoring", __name__, enable_openapi=False)
# The health check answers within a second, even if the database never does.
HEALTH_SECONDS = 0.9


@blueprint.get("/healthz")
def health() -> dict[str, str] | Response:
    """Answer 200 if an upload could be stored now, which needs only the database and its disk."""
    is_disk_full = Future[bool]()
    threading.Thread(target=_check_disk, args=(database(), is_disk_full), daemon=True).start()
    try:
        if is_disk_full.result(HEALTH_SECONDS):
            return errors.answer(503, "unavailable", DISK_FULL)
    except TimeoutError:
        return errors.answer(503, "unavailable", "The database did not answer within a second.")
    return {"status": "ok"}


def _check_disk(db: Database, is_disk_full: Future[bool]) -> None:
    try:
        with db.read() as session:
            session.execute(select(1))
            is_disk_full.set_result(is_full(session))
    except Exception as error:
        is_disk_full.set_exception(error)


@blueprint.get("/metrics")
@blueprint.auth_required(bearer)
def metrics() -> Response:
    """Give an admin's Prometheus the gauges of the queue, the workers and the disk."""
    require_admin()
    with database().read() as session:
        counts = progress.document_counts(session)
        gauges: dict[str, dict[str, float]] = {
            "documents": {f'{{status="{status}"}}': counts.get(status, 0) for status in Status},
            "pending_jobs": {
                f'{{queue="{queue}"}}': depth
                for queue, depth in progress.queue_depths(session).items()
            },
            "worker_processes": {
                "": sum(worker.processes for worker in progress.alive(session, "worker"))
            },
            "dispatchers": {"": len(progress.alive(session, "dispatcher"))},
            "disk_full": {"": int(is_full(session))},
            "damaged_scans": {"": progress.count_with_damaged_scans(session)},
            "pages_per_minute": {"": progress.pages_a_minute(session)},
        }
    text = "".join(
        f"# TYPE akhbar_{name} gauge\n"
        + "".join(f"akhbar_{name}{labels} {value}\n" for labels, value in samples.items())
        for name, samples in gauges.items()
    )
    return Response(text, content_type="text/plain; version=0.0.4; charset=utf-8")
