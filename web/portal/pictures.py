"""Pictures of a document's pages."""

from apiflask import APIBlueprint
from flask import Response, request

from core.export.pictures import jpeg, overlay
from store import documents, results, scans
from web.context import database, viewer

blueprint = APIBlueprint("pictures", __name__, enable_openapi=False)


@blueprint.get("/documents/<document_id>/pages/<int:number>.jpg")
def scan(document_id: str, number: int) -> Response:
    with database().read() as session:
        document = documents.get(session, document_id, viewer())
        row = results.page_row(session, document, number)
    response = Response(scans.preview(database(), document, row), mimetype="image/jpeg")
    # Checked with the server each time, so a shared browser shows it to nobody else.
    response.headers["Cache-Control"] = "private, no-cache"
    response.set_etag(f"{document.id}-{number}-{row.rotation}")
    response.make_conditional(request)
    return response


@blueprint.get("/documents/<document_id>/pages/<int:number>/overlay.jpg")
def overlay_picture(document_id: str, number: int) -> Response:
    with database().read() as session:
        document = documents.get(session, document_id, viewer())
        read = results.current(session, results.page_row(session, document, number))
    return Response(
        jpeg(overlay(scans.scan(database(), document, number), read.page, read.articles)),
        mimetype="image/jpeg",
    )
