"""The shapes of the requests and answers of briefings."""

from typing import Any

from apiflask import Schema
from apiflask.fields import Dict, Float, Integer, List, Nested, String
from apiflask.validators import OneOf, Range

from store.rendering.files import MEDIA_TYPES
from store.reports.briefings import LANGUAGES
from store.reports.schedule import DEFAULT_TIMEZONE
from web.api.schemas import Paged
from web.api.search_schemas import about

_SECONDS: dict[str, Any] = about("Seconds since 1970.")


class NewBriefing(Schema):
    name = String(required=True)
    topics = List(String(), required=True, **about("The names of the owner's topics, in order."))
    language = String(validate=OneOf(LANGUAGES), **about("Of its own words. The default is `en`."))
    recipients = List(
        String(), **about("E-mail addresses, which only an admin sets. Left out, they stay.")
    )
    time = String(allow_none=True, **about("HH:MM. With none, it is sent only by hand."))
    timezone = String(**about(f"An IANA name. The default is `{DEFAULT_TIMEZONE}`."))
    weekdays = List(String(), **about("Of `mon` to `sun`. The default is all of them."))


class Briefing(NewBriefing):
    id = String()
    owner = String(**about("It holds only what this user may see."))
    next_at = Float(allow_none=True, **_SECONDS)
    sent = Integer(**about("The number under which it was last sent, or 0."))
    state = String(validate=OneOf(["idle", "sending", "retrying", "failed"]))
    error = String(allow_none=True, **about("Why the latest attempt to send it failed."))


class Briefings(Schema):
    briefings = List(Nested(Briefing))


class BriefingQuery(Schema):
    name = String(**about("Only the briefing with this name."))


class FileQuery(Schema):
    format = String(load_default="pdf", validate=OneOf(list(MEDIA_TYPES)))


class SendQuery(Schema):
    number = Integer(
        validate=Range(1),
        **about("The briefing's `sent` plus one. With it, repeating the request sends no more."),
    )


class Sent(Schema):
    number = Integer()
    sent_at = Float(**_SECONDS)
    stories = Integer()
    recipients = List(String(), **about("Those for whom the mail server took it."))
    refusals = Dict(String(), String(), **about("The server's answer for each of the others."))


class History(Paged):
    sent = List(Nested(Sent))
