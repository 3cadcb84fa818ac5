"""Read a search, or a digest's source, from the query of a portal or API request."""

from collections.abc import Sequence
from dataclasses import replace

from flask import request
from sqlalchemy.orm import Session

from core.errors import AkhbarError
from store.reports import kept_digests, topics
from store.reports.briefings import MAX_TOPICS
from store.reports.digest_entries import Source
from store.reports.shown import Shown
from store.searching.search import SORTS, Search
from store.tables import Topic
from web.context import database, filters, viewer

_TRUE = ("1", "true", "yes", "on", "t", "y")


def requested_source() -> Source:
    """Return the one search that the query asks for, which is its topic's if it names one."""
    first, *others = requested_sources()
    if others:
        raise AkhbarError("Search one topic at a time. Only a digest takes several.")
    return first


def requested_sources() -> list[Source]:
    """Return the source of each section of the digest that the query asks for."""
    search, names = _requested_search(), list(filter(None, request.args.getlist("topic")))
    if not names:
        if _is_set("new") or _is_set("again") or request.args.get("after"):
            raise AkhbarError("Only a topic has new stories.")
        return [Source(search)]
    if search.text.strip():
        raise AkhbarError("Give words to search for or a topic, but not both.")
    if len(names) > MAX_TOPICS:
        raise AkhbarError("A digest may have at most %(most)s topics.", most=MAX_TOPICS)
    with database().read() as session:
        chosen = [topics.get(session, viewer(), name=name) for name in names]
        counts = _requested_after(session, chosen)
    pairs = zip(chosen, counts, strict=True)
    return [Source(topics.search_of(topic, search), topic, after) for topic, after in pairs]


def _requested_after(session: Session, chosen: Sequence[Topic]) -> Sequence[int | None]:
    """Return each topic's `Source.after`."""
    if given := request.args.getlist("after", type=int):
        if len(given) != len(chosen):
            raise AkhbarError("Give `after` once for each topic.")
        return [max(-1, min(n, topic.digests)) for n, topic in zip(given, chosen, strict=True)]
    if _is_set("again"):
        return kept_digests.last_after(session, viewer(), chosen)
    return [topic.digests if _is_set("new") else None for topic in chosen]


def _requested_search() -> Search:
    query = request.args
    return Search(
        query.get("q", ""),
        replace(filters(), status=None, sha256=None),
        query.get("kind") or None,
        query.get("sort") or SORTS[0],
        _is_set("undated"),
        tone=query.get("tone") or None,
        untitled=_is_set("untitled"),
        in_headline=query.get("in") == "headline",
    )


def requested_shown() -> Shown | None:
    """Return what the page showed from which a download or a sending was asked for."""
    return Shown.parse(request.values.get("shown"))


def marked_words(search: Search) -> str | None:
    """Return one query that has all of a search's words, for links to pages that mark them."""
    return " ".join([search.text, *search.spellings]).strip() or None


def as_one_query(search: Search) -> str:
    """Return a query that finds what the search's words and other spellings do."""
    if not search.spellings:
        return search.text
    return " OR ".join(f"({one})" for one in (search.text, *search.spellings))


def _is_set(name: str) -> bool:
    return request.args.get(name, "").lower() in _TRUE
