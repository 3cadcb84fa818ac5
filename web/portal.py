"""Uploading, following and reading documents."""

import io
from collections.abc import Sequence
from dataclasses import replace
from importlib import resources
from typing import IO

from apiflask import APIBlueprint
from flask import Response, get_template_attribute, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from core.errors import AkhbarError, NotFoundError, UnreadableFileError
from core.export import FORMATS
from core.export.pictures import jpeg, overlay
from core.options import DEFAULT_RATIO, Length, Mode
from core.review.highlights import hit_boxes, sentence_boxes
from core.summarize.stories import stories, summarize_story
from store import documents, progress, results, scans
from store.details import Details
from store.documents import Upload
from store.tables import HAS_RESULT, UNFINISHED, Status, StoredDocument
from web import downloads
from web.context import PER_PAGE, database, filters, page_number, viewer

blueprint = APIBlueprint("portal", __name__, enable_openapi=False)


def _document(document_id: str) -> StoredDocument:
    with database().read() as session:
        return documents.get(session, document_id, viewer())


@blueprint.get("/")
def home(refused: Sequence[tuple[str, str]] = (), accepted: int = 0) -> str:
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


@blueprint.post("/")
def upload() -> ResponseReturnValue:
    files = [
        (file.stream, file.filename) for file in request.files.getlist("file") if file.filename
    ]
    if not files:
        raise AkhbarError("Choose at least one file.")
    return _accept(files)


@blueprint.post("/sample")
def sample() -> ResponseReturnValue:
    return _accept(
        [
            (
                io.BytesIO(resources.files("web").joinpath("static/sample.png").read_bytes()),
                "नमूना.png",
            )
        ]
    )


def _accept(files: Sequence[tuple[IO[bytes], str]]) -> ResponseReturnValue:
    form = request.form
    details = Details.clean(form.get("title"), form.get("date"), form.get("collection"))
    length = Length(form.get("percent", 100 * DEFAULT_RATIO, type=float) / 100)
    mode = Mode.of(form.get("layout", "page"), form.get("model"))
    batch_id = None
    if len(files) > 1:
        with database().write() as session:
            batch_id = documents.create_batch(
                session, viewer(), details.title or f"{files[0][1]}, …"
            ).id
    accepted, refused = [], []
    for file, name in files:
        try:
            one = Upload(file, name, details, mode, length, batch_id, interactive=True)
            accepted.append(documents.accept(database(), viewer(), one))
        except UnreadableFileError as error:
            refused.append((name, str(error)))
    if refused:
        return home(refused, len(accepted)), 200 if accepted else 422
    return redirect(
        url_for(".home", batch=batch_id)
        if batch_id
        else url_for(".show", document_id=accepted[0].id),
        303,
    )


@blueprint.get("/batches")
def batches() -> str:
    with database().read() as session:
        found, total = progress.batches(session, viewer(), page_number(), PER_PAGE)
    return render_template(
        "batches.html", batches=found, total=total, page=page_number(), per_page=PER_PAGE
    )


@blueprint.get("/batches/<batch_id>/export")
def export_batch(batch_id: str) -> Response:
    with database().read() as session:
        found = documents.get_batch(session, batch_id, viewer())
    return downloads.batch(found, request.args.get("format", "text"))


@blueprint.get("/documents/<document_id>")
def show(document_id: str) -> str:
    """The status while the document is being read, and then the result, a page at a time."""
    with database().read() as session:
        document = documents.get(session, document_id, viewer())
        about = {
            "document": document,
            "pages": progress.of_pages(session, document),
            "error": progress.first_error(session, document),
        }
        if document.status not in HAS_RESULT:
            busy = document.status in UNFINISHED
            return render_template(
                "status.html",
                **about,
                busy=busy,
                obstacle=progress.obstacle(session) if busy else None,
            )
        page = results.load_page(session, document, min(page_number(), document.page_count))
        everything = {article.id: article for article in results.articles_of(session, document.id)}
    articles = [article for article in everything.values() if article.page == page.number]
    in_articles = {block_id for article in articles for block_id in article.block_ids}
    return render_template(
        "result.html",
        **about,
        page=page,
        articles=articles,
        everything=everything,
        formats=FORMATS,
        blocks={block.id: block for block in page.blocks},
        places={a.id: sentence_boxes(page, a) for a in articles},
        others=[block for block in page.blocks if block.id not in in_articles and block.lines],
        hits=hit_boxes(page, request.args.get("q", "")),
    )


@blueprint.get("/documents/<document_id>/articles/<article_id>/summary")
def summary(document_id: str, article_id: str) -> str:
    """For the slider: each sentence's rank at another length. Nothing is stored."""
    with database().read() as session:
        articles = results.articles_of(session, documents.get(session, document_id, viewer()).id)
    parts = next((parts for parts in stories(articles) if parts[0].id == article_id), None)
    if parts is None:
        raise NotFoundError("There is no such article.")
    # The slider shows the ranking itself, so that it always gives as many sentences as it says.
    story = summarize_story(
        [replace(parts[0], choices=()), *parts[1:]],
        Length(sentences=request.args.get("sentences", 1, type=int)),
    )
    return str(get_template_attribute("parts.html", "summary_items")(story.sentences))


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
        url_for(".home") if action == "delete" else url_for(".show", document_id=document_id), 303
    )
