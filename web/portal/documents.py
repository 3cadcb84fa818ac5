"""The list of documents, and what can be done with one."""

import secrets

from apiflask import APIBlueprint
from flask import Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from core.export import FORMATS
from core.intake.limits import MAX_BYTES
from core.languages import all_languages
from store import deletion
from store.archive import describing
from store.catalogue import batching, documents, progress
from store.job_queue import job_control
from store.readings import notices
from store.submissions import uploads
from store.tables import UNFINISHED, Status, StoredDocument
from web import downloads, errors
from web.context import PER_PAGE, database, filters, page_number, public, viewer
from web.forms import changed_details, page_of_form

blueprint = APIBlueprint("documents", __name__, enable_openapi=False)


def _document(document_id: str) -> StoredDocument:
    with database().read() as session:
        return documents.get(session, document_id, viewer())


@blueprint.get("/")
def index() -> ResponseReturnValue:
    """Show the upload form and the user's documents, or a batch's progress and its documents."""
    if viewer().is_reader:
        return redirect(url_for("browse.index"))
    chosen = filters()
    with database().read() as session:
        found, total = documents.listing(
            session, viewer(), chosen, page_number(), PER_PAGE, only_own=not viewer().is_admin
        )
        batch = batching.get_batch(session, chosen.batch, viewer()) if chosen.batch else None
        batch_progress = progress.of_batch(session, batch) if batch else None
        is_busy = any(document.status in UNFINISHED for document in found)
        return render_template(
            "documents.html",
            documents=found,
            notices=notices.of_documents(session, found),
            total=total,
            page=page_number(),
            per_page=PER_PAGE,
            batch=batch_progress,
            refusals=uploads.refusals_of(batch) if batch else [],
            labels=documents.labels_in_use(session, viewer()),
            statuses=list(Status),
            formats=FORMATS,
            busy=is_busy or (batch_progress and batch_progress.seconds_left != 0),
            obstacle=progress.obstacle(session) if is_busy else None,
            form_key=secrets.token_hex(16),
            languages=all_languages(),
            limits={
                "files": (errors.MAX_FORM_FILES, errors.too_many_files()),
                "bytes": (MAX_BYTES, errors.too_many_bytes()),
            },
        )


@blueprint.get("/documents/<document_id>/export")
@public
def export(document_id: str) -> Response:
    """Download the result in a format."""
    return downloads.result(_document(document_id), request.args.get("format", "text"))


@blueprint.get("/documents/<document_id>/original")
@public
def original(document_id: str) -> Response:
    """Download the file as it was uploaded."""
    return downloads.original(_document(document_id))


@blueprint.post("/documents/<document_id>/details")
def save_details(document_id: str) -> ResponseReturnValue:
    """Save only the details that the user changed, as others may have been read in the meantime."""
    with database().write() as session:
        document = documents.get(session, document_id, viewer(), lock=True)
        changes = describing.changes_in_form(document, changed_details())
        describing.set_details(session, document, viewer(), changes)
    flash(gettext("The details have been saved."))
    return _back_to_form(document_id)


@blueprint.post("/documents/<document_id>/<any(cancel, retry, reprocess):action>")
def act(document_id: str, action: str) -> ResponseReturnValue:
    """Stop reading the document, or read its failed pages or all of them again."""
    with database().write() as session:
        document = documents.get(session, document_id, viewer(), lock=True)
        if action == "cancel":
            job_control.cancel(session, document)
        else:
            job_control.retry(session, document, every_page=action == "reprocess")
            flash(gettext("%(name)s has been queued again.", name=document.filename))
    return _back_to_form(document_id)


@blueprint.post("/documents/<document_id>/delete")
def delete(document_id: str) -> ResponseReturnValue:
    """Delete the document with all that was made from it."""
    document = _document(document_id)
    deletion.delete_document(database(), document.id, viewer())
    flash(gettext("%(name)s has been deleted.", name=document.filename))
    return redirect(url_for(".index"), 303)


def _back_to_form(document_id: str) -> ResponseReturnValue:
    return redirect(page_of_form() or url_for("results.show", document_id=document_id), 303)
