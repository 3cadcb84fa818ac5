"""Gather a digest: the stories of a search, with their copies merged and the user's changes made."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

import msgspec
from sqlalchemy.orm import Session

from core.document import Article
from core.furniture.page_numbers import printed_number
from core.search.alternatives import Alternatives
from core.search.copies import Printed, group_copies
from core.search.excerpts import focused_summary, passages
from core.search.matching import KeyedText, Span
from core.search.query import Query
from store.index import search_index
from store.readings import whole_stories
from store.readings.whole_stories import Part
from store.reports import digest_edits, topics
from store.reports.digest_edits import Edits
from store.searching.search import Search, find
from store.searching.search_hits import first_parts
from store.tables import EntryKind, Placement, Topic, User

MAX_STORIES = 500

# A text, and where the matches are in it.
Marked = tuple[str, list[Span]]


@dataclass(frozen=True)
class Source:
    """What a digest is made from. The search of a topic's digest is the topic's."""

    search: Search
    topic: Topic | None = None
    # Leaves out what the topic's first so many digests reported.
    after: int | None = None

    @property
    def key(self) -> str:
        """What the user's changes are kept under. It outlasts a change to a topic's words."""
        search = self.search
        subject = [self.topic.id, self.after or 0] if self.topic else search.text.split()
        filters = [value or None for value in astuple(search.filters)]
        parts = subject, filters, search.kind, search.undated, search.untitled
        hashed = hashlib.sha256(msgspec.json.encode(parts)).hexdigest()
        return f"{self.topic.id}:{hashed}" if self.topic else hashed


@dataclass(frozen=True)
class Clipping:
    """A story or an item, as the digest shows it."""

    parts: list[Part]
    articles: list[Article]
    headline: Marked
    summary: Marked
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


@dataclass(frozen=True)
class Digest:
    """A clippings report."""

    source: Source
    # The title that the user gave it, if any.
    title: str
    entries: list[Clipping]
    dropped: list[Clipping]
    # Matches beyond MAX_STORIES, and those that a filter left out for having no date or no paper.
    left_out: int
    undated: int
    untitled: int
    # Documents and pages that may hold more, and the items that a digest with no words does not take.
    unread: int
    unindexed: int
    items: int
    # The rows that are no longer new to its topic once it has been downloaded.
    reported: list[int]

    @property
    def _placements(self) -> list[Placement]:
        return [one.placement for entry in self.entries for one in (entry, *entry.copies)]

    def by_paper(self) -> list[tuple[str | None, int]]:
        """Return how many of its stories each paper ran, the most first."""
        return Counter(placement.title for placement in self._placements).most_common()

    def dates(self) -> list[str]:
        """Return its earliest and latest dates, which may be one or none."""
        dates = sorted({placement.date for placement in self._placements if placement.date})
        return dates if len(dates) < 2 else [dates[0], dates[-1]]


def gather(session: Session, viewer: User, source: Source) -> Digest:
    """Return the digest of a source, as this viewer has edited it."""
    search = _with_defaults(source)
    matches = find(session, viewer, search)
    ids = matches.ordered()
    if source.topic and source.after is not None:
        ids = topics.unreported(session, source.topic, ids, source.after)
    shown = ids[:MAX_STORIES].tolist()
    whole = whole_stories.parts_of(
        session, [one.row for one in first_parts(session, shown)], viewer
    )
    alternatives = search_index.alternatives_of(session, [[p.row for p in own] for own in whole])
    found = [_clipping(*story, search.query) for story in zip(whole, alternatives, strict=True)]
    entries = list({entry.id: entry for entry in found}.values())
    if search.sort != "relevance":
        entries = _in_reading_order(entries)
    is_as_asked = search.kind == source.search.kind
    every_kind = matches if is_as_asked else find(session, viewer, source.search)
    edits = digest_edits.load(session, viewer, source.key)
    entries = _edited(_with_copies_merged(entries, edits), edits)
    return Digest(
        source,
        edits.title,
        [entry for entry in entries if edits.dropped.isdisjoint(entry.ids)],
        [entry for entry in entries if edits.dropped.intersection(entry.ids)],
        len(ids) - len(shown),
        matches.undated,
        matches.untitled,
        matches.unread(),
        matches.unindexed(),
        every_kind.total - matches.total,
        shown,
    )


def _with_defaults(source: Source) -> Search:
    """Return the search in the order that suits it. With no words, it is for stories."""
    search = source.search
    has_words = bool(search.query.wordings)
    if search.sort == "relevance" and (source.topic or not has_words):
        search = replace(search, sort="newest" if source.topic else "oldest")
    return search if has_words or search.kind else replace(search, kind=EntryKind.STORY.value)


def _clipping(parts: list[Part], alternatives: Alternatives, query: Query) -> Clipping:
    articles = whole_stories.articles_of(parts)

    def marked(text: str) -> Marked:
        return text, KeyedText(text, articles[0].language, alternatives).marks(query.terms)

    summary = " ".join(focused_summary(articles, query.terms, alternatives))
    return Clipping(parts, articles, marked(articles[0].headline or ""), marked(summary))


def _in_reading_order(entries: Sequence[Clipping]) -> list[Clipping]:
    """Keep the order of the dates, and put each day's entries by paper, page and place on the page."""
    days = list(dict.fromkeys(entry.placement.date for entry in entries))

    def place(entry: Clipping) -> tuple[object, ...]:
        where, first = entry.placement, entry.parts[0]
        paper = where.title is None, where.title or "", where.edition or ""
        page = printed_number(where.label) or 0, first.document.created_at, where.number
        return days.index(where.date), paper, page, first.row.position

    return sorted(entries, key=place)


def _with_copies_merged(entries: Sequence[Clipping], edits: Edits) -> list[Clipping]:
    printed = [
        Printed(
            "" if entry.id in edits.apart else " ".join(passages(entry.articles)),
            entry.kind == EntryKind.STORY,
            entry.placement.title,
            entry.placement.date,
            (entry.placement.document_id, entry.placement.number),
        )
        for entry in entries
    ]
    return [
        replace(entries[fullest], copies=tuple(entries[n] for n in sorted(others)))
        for fullest, *others in group_copies(printed)
    ]


def _edited(entries: Sequence[Clipping], edits: Edits) -> list[Clipping]:
    """Return the entries with their notes, in the user's order. A fuller copy inherits both."""
    places = {permanent_id: n for n, permanent_id in enumerate(edits.order)}
    noted = [
        replace(entry, note=next((edits.notes[n] for n in entry.ids if n in edits.notes), ""))
        for entry in entries
    ]
    return sorted(noted, key=lambda entry: next((places[n] for n in entry.ids if n in places), -1))
