"""The review desk, and learning from what it produces."""

from apiflask import APIBlueprint
from flask import Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from core.document import Role
from core.models import network_hash
from core.recognize.confidence import DOUBTFUL
from core.review import corrections
from core.review.highlights import sentence_boxes
from store import documents, learning, results, review
from store.details import label
from store.jobs import PENDING
from web import downloads
from web.context import PER_PAGE, database, filters, page_number, require_admin, viewer

blueprint = APIBlueprint("review", __name__, url_prefix="/review", enable_openapi=False)
blueprint.before_request(require_admin)


@blueprint.get("/")
def queue() -> str:
    state = request.args.get("state")
    state = state if state in review.VERDICTS else review.VERDICTS[0]
    with database().read() as session:
        rows, total = review.queue(session, viewer(), state, filters(), page_number(), PER_PAGE)
    return render_template(
        "queue.html",
        rows=rows,
        total=total,
        page=page_number(),
        per_page=PER_PAGE,
        state=state,
        states=review.VERDICTS,
    )


@blueprint.get("/next")
def next_page() -> ResponseReturnValue:
    with database().read() as session:
        rows, _ = review.queue(session, viewer(), review.VERDICTS[0], filters(), 1, 1)
    return redirect(
        url_for(".desk", document_id=rows[0][0].document_id, number=rows[0][0].number)
        if rows
        else url_for(".queue")
    )


@blueprint.get("/<document_id>/<int:number>")
def desk(document_id: str, number: int) -> str:
    with database().read() as session:
        document = documents.get(session, document_id, viewer())
        row = results.page_row(session, document, number)
        read = results.current(session, row)
        summarised = {article.id: article for article in results.articles_of(session, document.id)}
        history = [
            (stored, corrections.parse(stored.change)) for stored in review.history(session, row)
        ]
    articles = [summarised.get(article.id, article) for article in read.articles]
    in_articles = {block_id for article in articles for block_id in article.block_ids}
    return render_template(
        "desk.html",
        document=document,
        row=row,
        page=read.page,
        articles=articles,
        history=history,
        blocks={block.id: block for block in read.page.blocks},
        roles=list(Role),
        doubtful=DOUBTFUL,
        others=[block for block in read.page.blocks if block.id not in in_articles],
        places={article.id: sentence_boxes(read.page, article) for article in articles},
    )


@blueprint.post("/<document_id>/<int:number>/<any(correct, undo, judge):action>")
def change(document_id: str, number: int, action: str) -> str:
    """Answers with the desk as it now stands."""
    with database().write() as session:
        document = documents.get(session, document_id, viewer(), lock=True)
        row = review.open_for_change(
            session, document, number, request.form.get("revision", -1, type=int)
        )
        if action == "correct":
            review.correct(
                session, document, row, viewer(), corrections.parse(request.form["change"])
            )
        elif action == "undo":
            review.undo(session, document, row, viewer())
        else:
            review.judge(session, row, viewer(), request.form["state"])
    return desk(document_id, number)


def _collection() -> str:
    return label(request.values.get("collection"), "collection") or ""


@blueprint.get("/learning")
def models() -> str:
    with database().read() as session:
        versions, names = (
            learning.versions(session),
            documents.labels_in_use(session, viewer())["collection"],
        )
    busy = any(job.state in PENDING for _, job in versions)
    return render_template(
        "learning.html", versions=versions, collections=names, busy=busy, network=network_hash()
    )


@blueprint.post("/learning")
def learn() -> ResponseReturnValue:
    with database().write() as session:
        learning.request(session, _collection(), viewer())
    return redirect(url_for(".models"), 303)


@blueprint.post("/learning/adopt")
def adopt() -> ResponseReturnValue:
    with database().write() as session:
        learning.adopt(session, _collection(), request.form.get("model", type=int))
    return redirect(url_for(".models"), 303)


@blueprint.get("/learning/lines.zip")
def lines() -> Response:
    return downloads.line_pairs(_collection())
