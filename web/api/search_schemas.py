"""The shapes of the requests and answers of search, topics and digests."""

from typing import Any

from apiflask import Schema
from apiflask.fields import Boolean, Float, Integer, List, Nested, String
from apiflask.validators import OneOf, Range

from store.searching.search import SORTS
from store.searching.tones import TONE_FILTERS
from store.tables import EntryKind
from web.api.schemas import Filtering, Measured, Paged
from web.digest.files import MEDIA_TYPES

_KINDS = [kind.value for kind in EntryKind]
_WORDS = 'Words, "phrases", OR, (brackets), -word and prefix*. Latin letters also find Devanagari spellings.'


def _about(description: str) -> dict[str, Any]:
    return {"metadata": {"description": description}}


class SearchQuery(Filtering):
    q = String(**_about(_WORDS))
    topic = String(**_about("The name of one of your topics, in place of `q`."))
    kind = String(validate=OneOf([*_KINDS, ""]))
    sort = String(load_default=SORTS[0], validate=OneOf([*SORTS, ""]))
    tone = String(validate=OneOf([*TONE_FILTERS, ""]))
    undated = Boolean(**_about("Only what has no date."))
    untitled = Boolean(**_about("Only what has no paper."))
    within = String(
        data_key="in", validate=OneOf(["headline", ""]), **_about("Search headlines alone.")
    )


class DigestQuery(SearchQuery):
    class Meta:
        exclude = ("page", "per_page")

    format = String(load_default="pdf", validate=OneOf(list(MEDIA_TYPES)))
    new = Boolean(**_about("Only the stories that no digest of the topic has reported."))
    after = Integer(
        validate=Range(0),
        **_about("Like `new`, as when the topic's `digests` was this. It is safe to repeat."),
    )


class Hit(Measured):
    document_id = String(attribute="document.id")
    filename = String(attribute="document.filename")
    title = String(attribute="placement.title", allow_none=True)
    date = String(attribute="placement.date", allow_none=True)
    received = String(**_about("The day of upload, by which a story with no date is cited."))
    edition = String(attribute="placement.edition", allow_none=True)
    article_id = String(attribute="article.id")
    permanent_id = String(**_about("Outlasts corrections and new readings."))
    kind = String(validate=OneOf(_KINDS))
    page = Integer(attribute="article.page", **_about("In the file, where the story starts."))
    page_label = String(attribute="placement.label", allow_none=True, **_about("As it is printed."))
    page_labels = List(String(), **_about("The numbers of all the pages that the story runs over."))
    headline = String(attribute="article.headline", allow_none=True)
    summary = List(String(), attribute="article.summary")
    snippet = String(**_about("Plain text."))
    highlights = List(
        List(Integer()), **_about("Start and end of each match in the snippet, in code points.")
    )
    headline_highlights = List(List(Integer()), **_about("Likewise in the headline."))


class PaperCount(Schema):
    title = String(allow_none=True)
    count = Integer()


class PeriodCount(Schema):
    date = String(**_about("A day, a month or a year."))
    count = Integer()


class Suggestion(Schema):
    q = String(attribute="text")
    total = Integer()


class Hits(Paged):
    hits = List(Nested(Hit))
    undated = Integer(**_about("How many more match, but have no date for the date filter."))
    untitled = Integer(**_about("Likewise with no paper for the filter `title`."))
    unread = Integer(**_about("How many documents that may hold more are not wholly read."))
    unindexed = Integer(**_about("How many pages, after an upgrade, may still hide some words."))
    papers = List(Nested(PaperCount))
    periods = List(Nested(PeriodCount))
    suggestions = List(Nested(Suggestion), **_about("Given when nothing is found."))


class TopicQuery(Schema):
    name = String(**_about("Only the topic with this name."))


class NewTopic(Schema):
    name = String(required=True)
    q = String(required=True, **_about(_WORDS))
    spellings = List(String(), **_about("Other queries that will do as well."))
    title = String(allow_none=True, **_about("Only this paper."))
    collection = String(allow_none=True)
    kind = String(allow_none=True, validate=OneOf([*_KINDS, None]))


class Topic(NewTopic):
    id = String()
    total = Integer()
    new = Integer(**_about("How many of its stories no digest has reported."))
    digests = Integer(**_about("How many of its digests have reported something new."))
    digested_at = Float(allow_none=True, **_about("Seconds since 1970."))


class Topics(Schema):
    topics = List(Nested(Topic))
