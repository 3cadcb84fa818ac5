"""Read a search, or a digest's source, from the query of a portal or API request."""

from dataclasses import replace

from flask import request

from core.errors import AkhbarError
from store.reports import topics
from store.reports.digest_entries import Source
from store.searching.search import SORTS, Search
from web.context import database, filters, viewer

_TRUE = ("1", "true", "yes", "on", "t", "y")


def requested_source() -> Source:
    """Return the search that the query asks for, which is its topic's if it names one."""
    query = request.args
    search = Search(
        query.get("q", ""),
        replace(filters(), status=None, sha256=None),
        query.get("kind") or None,
        query.get("sort") or SORTS[0],
        _is_set("undated"),
        tone=query.get("tone") or None,
        untitled=_is_set("untitled"),
        in_headline=query.get("in") == "headline",
    )
    if not query.get("topic"):
        if _is_set("new"):
            raise AkhbarError("Only a topic has new stories.")
        return Source(search)
    if search.text.strip():
        raise AkhbarError("Give words to search for or a topic, but not both.")
    with database().read() as session:
        topic = topics.get(session, viewer(), name=query["topic"])
    after = query.get("after", topic.digests if _is_set("new") else None, type=int)
    return Source(
        topics.search_of(topic, search), topic, after and max(0, min(after, topic.digests))
    )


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
