"""A user's topics in the portal."""

from apiflask import APIBlueprint
from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from store.catalogue import documents
from store.reports import topics
from web.context import database, viewer

blueprint = APIBlueprint("topics", __name__, enable_openapi=False)


@blueprint.get("/topics")
def index() -> str:
    """List the topics, each with how many of its stories are new. The query fills the form in."""
    with database().read() as session:
        rows = [
            (
                topic,
                topics.filters_of(topic),
                *map(len, topics.matching_ids(session, viewer(), topic)),
            )
            for topic in topics.listing(session, viewer())
        ]
        labels = documents.labels_in_use(session, viewer())
    return render_template("search/topics.html", rows=rows, labels=labels)


@blueprint.post("/topics")
@blueprint.post("/topics/<topic_id>")
def save(topic_id: str | None = None) -> ResponseReturnValue:
    """Add a topic, or change one."""
    form = request.form
    name, query, spellings = (form.get(field, "") for field in ("name", "q", "spellings"))
    with database().write() as session:
        topics.save(session, viewer(), name, query, spellings.splitlines(), form, topic_id)
    flash(gettext("The topic is saved."))
    return redirect(url_for("topics.index"), 303)


@blueprint.post("/topics/<topic_id>/seen")
def mark_seen(topic_id: str) -> ResponseReturnValue:
    """Take all of a topic's stories as reported."""
    with database().read() as session:
        topic = topics.get(session, viewer(), id=topic_id)
        _, new = topics.matching_ids(session, viewer(), topic)
        stories = topics.permanent_ids(session, new.tolist())
    with database().write() as session:
        topics.mark_reported(session, topic.id, stories)
    return redirect(url_for("topics.index"), 303)


@blueprint.post("/topics/<topic_id>/delete")
def delete(topic_id: str) -> ResponseReturnValue:
    """Delete a topic. Its stories stay."""
    with database().write() as session:
        topics.delete(session, viewer(), topic_id)
    flash(gettext("The topic is deleted."))
    return redirect(url_for("topics.index"), 303)
