"""The API's routes for tone and coverage. Their docstrings are the OpenAPI document's text."""

from typing import Any

from apiflask import Schema
from apiflask.fields import Float, Integer, List, Nested, String
from apiflask.validators import OneOf
from flask import Response

from store.reports.coverage import GROUPINGS
from store.searching import tones
from web.api import archive
from web.api.routes import Json, blueprint
from web.api.schemas import tone_field
from web.api.search_schemas import SearchQuery
from web.api.tokens import bearer
from web.context import database, viewer
from web.coverage import counts


class ToneChange(Schema):
    tone = tone_field(required=True)


class CoverageQuery(SearchQuery):
    class Meta:
        exclude = ("page", "per_page", "sort")

    by = String(load_default=GROUPINGS[0], validate=OneOf(GROUPINGS))
    format = String(load_default="json", validate=OneOf(["json", "csv"]))


class Counts(Schema):
    stories = Integer(metadata={"description": "A story that runs over several pages counts once."})
    front_pages = Integer(metadata={"description": "The stories that start on a page numbered 1."})
    pages = Float(metadata={"description": "The sum of the stories' `page_share`."})
    area_cm2 = Float()
    without_area = Integer(metadata={"description": "The stories whose files state no size."})
    positive = Integer()
    neutral = Integer()
    negative = Integer()
    unmarked = Integer()


class Group(Counts):
    name = String(
        allow_none=True,
        metadata={
            "description": "The topic, paper, tone or week's Monday. Null if it is not known."
        },
    )


class Coverage(Schema):
    by = String(validate=OneOf(GROUPINGS))
    rows = List(Nested(Group))
    total = Nested(
        Counts, metadata={"description": "A story that is in several topics counts once."}
    )
    undated = Integer(metadata={"description": "How many more have no date for the date filter."})
    untitled = Integer(metadata={"description": "Likewise with no paper for the filter `title`."})
    unread = Integer(metadata={"description": "How many documents are not wholly read."})
    unindexed = Integer(metadata={"description": "How many pages await indexing after an upgrade."})


_ANSWERS: dict[int, Any] = {
    200: {
        "description": "The counts",
        "content": {"application/json": {"schema": Coverage}, "text/csv": {}},
    },
    404: "There is no such topic",
}


# The route that gets an article answers OPTIONS, and lets other sites only read.
@blueprint.patch("/articles/<permanent_id>", provide_automatic_options=False)
@blueprint.auth_required(bearer)
@blueprint.input(ToneChange, arg_name="body")
@blueprint.output(archive.Article)
@blueprint.doc(tags=["Archive"], responses=[403, 404])
def set_tone(permanent_id: str, body: Json) -> Json:
    """Mark a story as positive, neutral or negative

    Null takes the mark off. Only the story's uploader or an admin can do this.
    """
    with database().write() as session:
        tones.set_tone(session, viewer(), permanent_id, body["tone"])
    return archive.described_article(permanent_id)


@blueprint.get("/coverage")
@blueprint.auth_required(bearer)
@blueprint.input(CoverageQuery, location="query", arg_name="query")
@blueprint.output(Coverage)
@blueprint.doc(responses=_ANSWERS)
def coverage(query: Json) -> Json | Response:
    """Count stories, front pages, area and tone

    It counts what a search with the same parameters finds, by your topics, by paper, by tone or by
    week. Only stories are counted, unless `kind` says otherwise.
    """
    counted = counts.requested(query["by"])
    if query["format"] == "csv":
        return counts.spreadsheet(counted)
    return {
        "by": counted.by,
        "rows": [{"name": name, **counts.figures(own)} for name, own in counted.groups.items()],
        "total": counts.figures(counted.total),
        **counted.missing,
    }
