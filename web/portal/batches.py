"""The list of batches, and their downloads."""

from apiflask import APIBlueprint
from flask import Response, render_template, request

from store import documents, progress
from web import downloads
from web.context import PER_PAGE, database, page_number, viewer

blueprint = APIBlueprint("batches", __name__, enable_openapi=False)


@blueprint.get("/batches")
def index() -> str:
    with database().read() as session:
        found, total = progress.batches(session, viewer(), page_number(), PER_PAGE)
    return render_template(
        "batches.html", batches=found, total=total, page=page_number(), per_page=PER_PAGE
    )


@blueprint.get("/batches/<batch_id>/export")
def export(batch_id: str) -> Response:
    with database().read() as session:
        found = documents.get_batch(session, batch_id, viewer())
    return downloads.batch(found, request.args.get("format", "text"))
