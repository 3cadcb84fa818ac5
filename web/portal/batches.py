"""The list of batches, and their downloads."""

from apiflask import APIBlueprint
from flask import Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from store.catalogue import batching, progress
from store.submissions import uploads
from web import downloads
from web.context import PER_PAGE, database, page_number, viewer

blueprint = APIBlueprint("batches", __name__, enable_openapi=False)


@blueprint.get("/batches")
def index() -> str:
    """Show the batches, the newest first."""
    with database().read() as session:
        found, total = progress.batches(session, viewer(), page_number(), PER_PAGE)
    return render_template(
        "batches.html",
        batches=found,
        busy=any(batch.seconds_left != 0 for batch in found),
        total=total,
        page=page_number(),
        per_page=PER_PAGE,
    )


@blueprint.get("/batches/<batch_id>/export")
def export(batch_id: str) -> Response:
    """Download a batch's results in a format."""
    with database().read() as session:
        batch = batching.get_batch(session, batch_id, viewer())
    return downloads.batch(batch, request.args.get("format", "text"))


@blueprint.post("/batches/<batch_id>/delete")
def delete(batch_id: str) -> ResponseReturnValue:
    """Delete a batch that has no documents."""
    with database().write() as session:
        uploads.delete_empty_batch(session, batching.get_batch(session, batch_id, viewer()))
    flash(gettext("The batch has been deleted."))
    return redirect(url_for(".index"), 303)
