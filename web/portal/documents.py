"""The list of documents, and what can be done with one."""

from collections.abc import Sequence

from apiflask import APIBlueprint
from flask import Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from core.export import FORMATS
from store import documents, progress
from store.tables import UNFINISHED, Status, StoredDocument
from web import downloads
from web.context import PER_PAGE, database, filters, page_number, viewer

blueprint = APIBlueprint("documents", __name__, enable_openapi=False)


def _document(document_id: str) -> StoredDocument:
    with database().read() as session:
        return documents.get(session, document_id, viewer())


@blueprint.get("/")
def index(refused: Sequence[tuple[str, str]] = (), accepted: int = 0) -> str:
    with database().read() as session:
        found, total = documents.listing(session, viewer(), filters(), page_number(), PER_PAGE)
        batch = (
            progress.of_batch(session, documents.get_batch(session, name, viewer()))
            if (name := filters().batch)
            else None
        )
        return render_template(
            "home.html",
            documents=found,
            total=total,
            page=page_number(),
            per_page=PER_PAGE,
            batch=batch,
            labels=documents.labels_in_use(session, viewer()),
            statuses=list(Status),
            formats=FORMATS,
            busy=any(d.status in UNFINISHED for d in found) or (batch and batch.seconds_left != 0),
            refused=refused,
            accepted=accepted,
        )


@blueprint.get("/documents/<document_id>/export")
def export(document_id: str) -> Response:
    return downloads.result(_document(document_id), request.args.get("format", "text"))


@blueprint.get("/documents/<document_id>/original")
def original(document_id: str) -> Response:
    return downloads.original(_document(document_id))


@blueprint.post("/documents/<document_id>/<any(details, cancel, retry, reprocess, delete):action>")
def act(document_id: str, action: str) -> ResponseReturnValue:
    with database().write() as session:
        document = documents.get(session, document_id, viewer(), lock=True)
        if action == "details":
            documents.set_details(
                document,
                **{name: request.form.get(name) for name in ("title", "date", "collection")},
            )
        elif action == "cancel":
            documents.cancel(session, document)
        elif action == "delete":
            documents.remove(session, document)
        else:
            documents.retry(session, document, every_page=action == "reprocess")
    return redirect(
        url_for("documents.index")
        if action == "delete"
        else url_for("results.show", document_id=document_id),
        303,
    )
