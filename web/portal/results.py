"""A document's progress, and then its result."""

from dataclasses import replace

from apiflask import APIBlueprint
from flask import get_template_attribute, render_template, request

from core.errors import NotFoundError
from core.export import FORMATS
from core.options import Length
from core.review.highlights import hit_boxes, sentence_boxes
from core.summarize.stories import stories, summarize_story
from store import documents, progress, results
from store.tables import HAS_RESULT, UNFINISHED
from web.context import database, page_number, viewer

blueprint = APIBlueprint("results", __name__, enable_openapi=False)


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
