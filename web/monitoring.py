"""Health and Prometheus metrics."""

from apiflask import APIBlueprint
from flask import Response
from sqlalchemy import select

from store.database import is_full
from store.disk import DISK_FULL
from store.submissions import progress
from store.tables import Status
from web import errors
from web.api.tokens import bearer
from web.context import database, require_admin

blueprint = APIBlueprint("monitoring", __name__, enable_openapi=False)


@blueprint.get("/healthz")
def health() -> dict[str, str] | Response:
    """Answer 200 if an upload could be stored now, which needs only the database and its disk."""
    with database().read() as session:
        session.execute(select(1))
        if is_full(session):
            return errors.answer(503, "unavailable", DISK_FULL)
    return {"status": "ok"}


@blueprint.get("/metrics")
@blueprint.auth_required(bearer)
def metrics() -> Response:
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
            "pages_per_minute": {"": progress.pages_a_minute(session)},
        }
    text = "".join(
        f"# TYPE akhbar_{name} gauge\n"
        + "".join(f"akhbar_{name}{labels} {value}\n" for labels, value in samples.items())
        for name, samples in gauges.items()
    )
    return Response(text, content_type="text/plain; version=0.0.4; charset=utf-8")
