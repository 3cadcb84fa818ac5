"""The API's routes for briefings. Their docstrings are the OpenAPI document's text."""

from typing import Any

from flask import Response
from sqlalchemy.orm import Session

from store.rendering.files import MEDIA_TYPES
from store.reports import briefing_jobs, briefings, sendings
from store.reports.briefings import Plan
from store.tables import Briefing, SentBriefing
from web.api import briefing_schemas as schemas
from web.api.routes import Json, blueprint
from web.api.schemas import Paging
from web.api.tokens import bearer
from web.context import database, viewer
from web.digest import files
from workers.briefings import send_by_hand

_A_FILE: dict[int, Any] = {
    200: {"description": "The briefing", "content": {one: {} for one in MEDIA_TYPES.values()}},
    404: "There is no such briefing",
    503: "Too many requests are waiting",
}


def _described(session: Session, briefing: Briefing) -> Json:
    error = briefing_jobs.error_of(briefing)
    return {
        "id": briefing.id,
        "name": briefing.name,
        "owner": briefing.user.name,
        "topics": [topic.name for topic in briefings.topics_of(session, briefing)],
        "language": briefing.language,
        "recipients": briefing.recipients.split(),
        "time": briefing.time,
        "timezone": briefing.timezone,
        "weekdays": briefing.weekdays.split(),
        "next_at": briefing.next_at,
        "sent": briefing.sent,
        "state": briefing_jobs.state_of(briefing),
        "error": str(error) if error else None,
    }


def _described_sent(sent: SentBriefing) -> Json:
    delivery = sendings.delivery_of(sent)
    return {
        "number": sent.number,
        "sent_at": sent.sent_at,
        "stories": sent.stories,
        "recipients": delivery.recipients,
        "refusals": delivery.refusals,
    }


def _saved(body: Json, briefing_id: str | None = None) -> Json:
    with database().write() as session:
        return _described(session, briefings.save(session, viewer(), Plan(**body), briefing_id))


@blueprint.post("/briefings")
@blueprint.auth_required(bearer)
@blueprint.input(schemas.NewBriefing, arg_name="body")
@blueprint.output(schemas.Briefing, status_code=201)
@blueprint.doc(responses=[400, 403, 409])
def create_briefing(body: Json) -> Json:
    """Add a briefing"""
    return _saved(body)


@blueprint.get("/briefings")
@blueprint.auth_required(bearer)
@blueprint.input(schemas.BriefingQuery, location="query", arg_name="query")
@blueprint.output(schemas.Briefings)
@blueprint.doc(responses=[404, 409])
def list_briefings(query: Json) -> Json:
    """List your briefings

    An admin's are followed by those of other users.
    """
    with database().read() as session:
        if name := query.get("name"):
            return {"briefings": [_described(session, briefings.named(session, viewer(), name))]}
        return {
            "briefings": [_described(session, one) for one in briefings.listing(session, viewer())]
        }


@blueprint.get("/briefings/<briefing_id>")
@blueprint.auth_required(bearer)
@blueprint.output(schemas.Briefing)
def get_briefing(briefing_id: str) -> Json:
    """Get a briefing's settings and state"""
    with database().read() as session:
        return _described(session, briefings.get(session, viewer(), briefing_id))


@blueprint.put("/briefings/<briefing_id>")
@blueprint.auth_required(bearer)
@blueprint.input(schemas.NewBriefing, arg_name="body")
@blueprint.output(schemas.Briefing)
@blueprint.doc(responses=[400, 403, 409])
def change_briefing(briefing_id: str, body: Json) -> Json:
    """Replace a briefing's settings"""
    return _saved(body, briefing_id)


@blueprint.delete("/briefings/<briefing_id>")
@blueprint.auth_required(bearer)
@blueprint.output({}, status_code=204)
def delete_briefing(briefing_id: str) -> str:
    """Delete a briefing with all that it has sent"""
    with database().write() as session:
        briefings.remove(session, viewer(), briefing_id)
    return ""


@blueprint.get("/briefings/<briefing_id>/preview")
@blueprint.auth_required(bearer)
@blueprint.input(schemas.FileQuery, location="query", arg_name="query")
@blueprint.doc(responses=_A_FILE)
def preview_briefing(briefing_id: str, query: Json) -> Response:
    """Get what a briefing would send now

    It has the stories that the briefing has not yet carried, and uses up none. The header
    `Akhbar-Entries` counts them, and `Akhbar-Left-Out` the matches that it had no room for.
    `Akhbar-Unread-Pages` and `Akhbar-Failed-Pages` count the pages that it lacks.
    """
    return files.preview(briefing_id, query["format"])


@blueprint.post("/briefings/<briefing_id>/send")
@blueprint.auth_required(bearer)
@blueprint.input(schemas.SendQuery, location="query", arg_name="query")
@blueprint.output(schemas.Sent)
@blueprint.doc(responses={409: "It is being sent just now", 502: "The mail server did not take it"})
def send_briefing(briefing_id: str, query: Json) -> Json:
    """Send a briefing now, and keep it under the next number

    The answer comes once the mail server has taken it. If that fails, no story is used up, and the
    workers go on trying. A briefing with no recipients is only kept.
    """
    number = send_by_hand(database(), viewer(), briefing_id, query.get("number"), None)
    with database().read() as session:
        briefing = briefings.get(session, viewer(), briefing_id)
        return _described_sent(sendings.numbered(session, briefing, number))


@blueprint.get("/briefings/<briefing_id>/sent")
@blueprint.auth_required(bearer)
@blueprint.input(Paging, location="query", arg_name="query")
@blueprint.output(schemas.History)
def list_sent_briefings(briefing_id: str, query: Json) -> Json:
    """List what a briefing has sent, the latest first"""
    with database().read() as session:
        briefing = briefings.get(session, viewer(), briefing_id)
        found = sendings.history(session, briefing, **query)
        return query | {"total": briefing.sent, "sent": list(map(_described_sent, found))}


@blueprint.get("/briefings/<briefing_id>/sent/<int:number>")
@blueprint.auth_required(bearer)
@blueprint.input(schemas.FileQuery, location="query", arg_name="query")
@blueprint.doc(responses=_A_FILE)
def get_sent_briefing(briefing_id: str, number: int, query: Json) -> Response:
    """Get a briefing again, as it was sent"""
    return files.sent(briefing_id, number, query["format"])
