"""How far a story that matches a query is about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from core.document import Article
from core.search.alternatives import Alternatives
from core.search.matching import KeyedText
from core.search.query import Query


class Standing(StrEnum):
    """What a match is to a topic."""

    MAIN = "main"
    MENTION = "mention"
    # An advert, a teaser or a page's stray text.
    NOT_NEWS = "not_news"


@dataclass(frozen=True)
class Relevance:
    """A match's standing, and a score by which matches are put in order, the greatest first."""

    standing: Standing
    score: float


def relevance_of(
    parts: Sequence[Article], kind: str, query: Query, alternatives: Alternatives = ()
) -> Relevance:
    """Return how far a story, or an item of this kind, is about a query that it matches."""
    first = parts[0]
    if kind in ("advert", "other"):
        return Relevance(Standing.NOT_NEWS, 0)
    texts = first.headline or "", " ".join(first.keywords)
    score = sum(bool(KeyedText(t, first.language, alternatives).marks(query.terms)) for t in texts)
    return Relevance(Standing.MAIN if score or not query.terms else Standing.MENTION, score)
