"""A story as a digest shows it: whole, with its gist and the words that match marked."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from core.document import Article
from core.search.alternatives import Alternatives
from core.search.excerpts import focused_summary
from core.search.matching import KeyedText, Span
from core.search.query import Query
from store.index import search_index
from store.readings import whole_stories
from store.readings.whole_stories import Part
from store.searching.search_hits import first_parts
from store.searching.tones import tone_for
from store.tables import Placement, User

# A text, and where the matches are in it.
Marked = tuple[str, list[Span]]


@dataclass(frozen=True)
class Clipping:
    """A story or an item, as the digest shows it."""

    parts: list[Part]
    articles: list[Article]
    # The words that found it, and the other readings of its doubtful words.
    query: Query
    alternatives: Alternatives
    headline: Marked
    summary: Marked
    # Its tone, and the first part of the story that bears it: its own, or that of a copy.
    tone: str | None
    tone_part: Part
    note: str = ""
    # Where else it ran.
    copies: tuple["Clipping", ...] = ()

    @property
    def id(self) -> str:
        return self.parts[0].row.permanent_id

    @property
    def ids(self) -> list[str]:
        """Its own id, and those of its copies."""
        return [one.id for one in (self, *self.copies)]

    @property
    def kind(self) -> str:
        return self.parts[0].row.kind

    @property
    def placement(self) -> Placement:
        return self.parts[0].placement

    @property
    def language(self) -> str:
        return self.articles[0].language or "hi"


def whole_stories_of(session: Session, viewer: User, ids: Sequence[int]) -> list[list[Part]]:
    """Return the parts of the stories that these rows belong to, each story once."""
    firsts = first_parts(session, ids)
    whole = whole_stories.parts_of(session, [one.row for one in firsts], viewer)
    return list({parts[0].row.id: parts for parts in whole}.values())


def clippings_of(
    session: Session, viewer: User, ids: Sequence[int], query: Query
) -> list[Clipping]:
    """Return the stories that these rows belong to, each once."""
    whole = whole_stories_of(session, viewer, ids)
    alternatives = search_index.alternatives_of(session, [[p.row for p in own] for own in whole])
    return [
        clipping_of(viewer, parts, query, own)
        for parts, own in zip(whole, alternatives, strict=True)
    ]


def clipping_of(
    viewer: User, parts: list[Part], query: Query, alternatives: Alternatives = ()
) -> Clipping:
    """Return a story with a gist that has the query's words."""
    articles = whole_stories.articles_of(parts)

    def marked(text: str) -> Marked:
        return text, KeyedText(text, articles[0].language, alternatives).marks(query.terms)

    headline = marked(articles[0].headline or "")
    summary = marked(" ".join(focused_summary(articles, query.terms, alternatives)))
    tone = tone_for(viewer, parts[0].row)
    return Clipping(parts, articles, query, alternatives, headline, summary, tone, parts[0])
