"""Search, and the printable digest."""

from itertools import islice

from apiflask import APIBlueprint
from flask import render_template, request

from store import digest, documents, search
from web.context import PER_PAGE, database, filters, page_number, viewer

blueprint = APIBlueprint("search", __name__, enable_openapi=False)
MAX_DIGEST = 500


@blueprint.get("/search")
def find() -> str:
    query = request.args.get("q", "")
    with database().read() as session:
        hits, total = search.search(session, query, viewer(), filters(), page_number(), PER_PAGE)
        labels = documents.labels_in_use(session, viewer())
    return render_template(
        "search.html",
        query=query,
        hits=hits,
        total=total,
        capped=total == search.MAX_RANKED,
        page=page_number(),
        per_page=PER_PAGE,
        labels=labels,
    )


@blueprint.get("/digest")
def show_digest() -> str:
    query = request.args.get("q", "").strip()
    with database().read() as session:
        if query:
            found = [
                (hit.document, hit.article)
                for hit in search.search(session, query, viewer(), filters(), 1, MAX_DIGEST + 1)[0]
            ]
        else:
            firsts = (
                pair
                for pair in digest.articles(session, viewer(), filters())
                if not pair[1].continued_from
            )
            found = list(islice(firsts, MAX_DIGEST + 1))
    return render_template(
        "digest.html", query=query, entries=found[:MAX_DIGEST], more=len(found) > MAX_DIGEST
    )
