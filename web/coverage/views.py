"""The portal's coverage page, and the saving of a tone."""

import datetime
from collections.abc import Mapping
from functools import partial

from apiflask import APIBlueprint
from flask import Response, render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from core.errors import AkhbarError
from store import access
from store.catalogue import documents
from store.reports import coverage, topics
from store.searching import tones
from store.tables import EntryKind, StoredDocument
from web.context import database, viewer
from web.coverage import counts
from web.errors import status_of
from web.searching import search_wording
from web.searching.search_request import requested_source
from web.translation import error_message

blueprint = APIBlueprint("coverage", __name__, enable_openapi=False)
# The chart has a bar for so many of the largest groups, or of the latest weeks.
MAX_BARS = 30


@blueprint.get("/coverage")
def show() -> ResponseReturnValue:
    """Show the counts as a chart and a table: at first by topic or, without topics, by paper."""
    source = requested_source()
    with database().read() as session:
        kinds = {
            t.name: topics.filters_of(t).get("kind") for t in topics.listing(session, viewer())
        }
        has_words = bool(source.search.text.strip())
        by = request.args.get("by") or ("topic" if kinds and not has_words else "paper")
        labels = documents.labels_in_use(session, viewer())
        render = partial(
            render_template, "coverage.html", by=by, labels=labels, kept_filters=_kept_filters()
        )
        try:
            counted = coverage.count(session, viewer(), source.search, by, source.topic)
        except AkhbarError as error:
            return render(problem=error_message(error)), status_of(error)
        return render(
            coverage=counted,
            max_bars=MAX_BARS,
            wording=search_wording,
            search_for=partial(_search_for, by, kinds),
        )


def _kept_filters() -> dict[str, str]:
    """Return the labels of the filters that a search may bring along, and the form has no field for."""
    return {
        "in": gettext("Headlines only"),
        "kind": gettext("Kind"),
        "batch": gettext("One batch"),
        "received_from": gettext("Received from"),
        "received_to": gettext("Received until"),
        "undated": gettext("no date"),
        "untitled": gettext("Paper not known"),
    }


def _search_for(
    by: str, topics_kinds: Mapping[str, str | None], name: str | None
) -> dict[str, str | None] | None:
    """Return the changes to the query with which the search page lists a group, if it can."""
    query = request.args
    topic = name if by == "topic" else query.get("topic")
    changes: dict[str, str | None] = {
        "kind": query.get("kind") or topics_kinds.get(topic or "") or EntryKind.STORY.value
    }
    if by == "topic":
        return None if query.get("q", "").strip() else changes | {"topic": name}
    if by == "tone":
        return changes | {"tone": name}
    if by == "paper":
        return changes | ({"title": name} if name else {"untitled": "1"})
    if not name:
        return None
    monday = datetime.date.fromisoformat(name)
    sunday = (monday + datetime.timedelta(min(6, (datetime.date.max - monday).days))).isoformat()
    # The filter's own days may begin or end within the week. A month ends after all its days.
    last = query.get("date_to") or sunday
    return changes | {
        "date_from": max(name, query.get("date_from", "")),
        "date_to": sunday if sunday[: len(last)] <= last else last,
    }


@blueprint.get("/coverage/csv")
def download() -> Response:
    """Download the counts as a spreadsheet."""
    return counts.spreadsheet(counts.requested(request.args.get("by", "")))


@blueprint.post("/stories/<permanent_id>/tone")
def set_tone(permanent_id: str) -> dict[str, str | None]:
    """Save the tone that the page's script sends. An empty one takes the mark off."""
    tone = request.form["tone"] or None
    with database().write() as session:
        tones.set_tone(session, viewer(), permanent_id, tone)
    return {"tone": tone}


@blueprint.app_template_global()
def may_mark(document: StoredDocument) -> bool:
    """Return whether the viewer may set the tone of a document's stories."""
    return access.may_change(viewer(), document)
