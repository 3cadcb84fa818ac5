"""Gather a digest: the stories of some searches, each once, with the user's changes made."""

import datetime
import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import msgspec
import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from core.furniture.page_numbers import printed_number
from store.rendering.report import Gaps
from store.reports import digest_edits, topics
from store.reports.clippings import Clipping, clippings_of
from store.reports.sections import Section, arrange
from store.reports.shown import Shown
from store.searching.search import Matches, Search, find
from store.tables import EntryKind, Placement, StoredArticle, Topic, User

MAX_STORIES = 500
# What a page showed is looked for among so many matches. Those that came since may stand before it.
MAX_LOOKED_AT = 5000


@dataclass(frozen=True)
class Source:
    """What one section of a digest is made from. The search of a topic's section is the topic's."""

    search: Search
    topic: Topic | None = None
    # Asks for the stories that were new to the topic when it had had so many digests.
    after: int | None = None

    @property
    def key(self) -> str:
        """What the user's changes are kept under. It outlasts a change to a topic's words."""
        search, filters = self.search, self.search.filters
        subject = [self.topic.id, self.after or 0] if self.topic else search.text.split()
        named = "status", "batch", "sha256", "title", "collection", "date_from", "date_to"
        values = [getattr(filters, name) or None for name in named]
        parts: list[object] = [subject, values, search.kind, search.undated, search.untitled]
        # Stored keys were made without these, so they count only when one is set.
        if any(
            more := (filters.received_from, filters.received_to, search.in_headline, search.tone)
        ):
            parts.append([value or None for value in more])
        hashed = hashlib.sha256(msgspec.json.encode(parts)).hexdigest()
        return f"{self.topic.id}:{hashed}" if self.topic else hashed


@dataclass(frozen=True)
class Digest:
    """A clippings report. A briefing is one with top stories."""

    # The title that the user gave it, if any.
    title: str
    sections: list[Section]
    dropped: list[Clipping]
    gaps: Gaps
    # For each section, the permanent ids of the matches that it took, wherever they now stand.
    covered: list[list[str]]
    # Names all that it was made from.
    shown: Shown
    top_stories: list[Clipping] = field(default_factory=list)
    # The time zone of the days on which its stories were received. None is the server's.
    zone: datetime.tzinfo | None = None

    @property
    def entries(self) -> list[Clipping]:
        """The entries and mentions of all its sections."""
        return [one for section in self.sections for one in (*section.entries, *section.mentions)]

    def _placements(self) -> Iterator[Placement]:
        for entry in self.entries or self.top_stories:
            yield from (one.placement for one in (entry, *entry.copies))

    def by_paper(self) -> list[tuple[str | None, int]]:
        """Return how many of its stories each paper ran, the most first."""
        return Counter(placement.title for placement in self._placements()).most_common()

    def dates(self) -> list[str]:
        """Return its earliest and latest dates, which may be one or none."""
        dates = sorted({placement.date for placement in self._placements() if placement.date})
        return dates if len(dates) < 2 else [dates[0], dates[-1]]


def key_of(sources: Sequence[Source]) -> str:
    """Return what the user's changes to the digest of these sources are kept under."""
    first, *others = (source.key for source in sources)
    return first + hashlib.sha256(" ".join(others).encode()).hexdigest() if others else first


def gather(
    session: Session, viewer: User, sources: Sequence[Source], shown: Shown | None = None
) -> Digest:
    """Return the digest with a section for each source, as this viewer has edited it.

    With `shown`, it holds only what a page showed.
    """
    searches = [_with_defaults(source) for source in sources]
    matches = [find(session, viewer, search) for search in searches]
    wanted = [_wanted(session, *pair, shown) for pair in zip(sources, matches, strict=True)]
    taken, left_out = take(session, wanted, MAX_STORIES, shown)
    sections = []
    for source, search, rows in zip(sources, searches, taken, strict=True):
        entries = clippings_of(session, viewer, list(rows), search.query)
        name = source.topic.name if source.topic and len(sources) > 1 else ""
        is_ranked = search.sort == "relevance"
        sections.append(Section(name, entries if is_ranked else _in_reading_order(entries)))
    edits = digest_edits.load(session, viewer, key_of(sources))
    gaps = Gaps(
        left_out=left_out,
        undated=sum(one.undated for one in matches),
        untitled=sum(one.untitled for one in matches),
        unread_documents=max(one.unread() for one in matches),
        unindexed_pages=max(one.unindexed() for one in matches),
        items=sum(_items_left_out(*pair) for pair in zip(sources, matches, strict=True)),
    )
    covered = [list(rows.values()) for rows in taken]
    names = Shown.of(permanent_id for own in covered for permanent_id in own)
    return Digest(edits.title, *arrange(session, sections, edits), gaps, covered, names)


def take(
    session: Session, matches: Sequence[np.ndarray], room: int, shown: Shown | None
) -> tuple[list[dict[int, str]], int]:
    """Share a report's room among its sections, whose matching rows are given in order.

    Return each section's rows with their permanent ids, and how many matches there is no room for.
    """
    shares, left = [0] * len(matches), room
    for done, n in enumerate(sorted(range(len(matches)), key=lambda n: len(matches[n]))):
        shares[n] = min(len(matches[n]), left // (len(matches) - done))
        left -= shares[n]
    taken = []
    for ids, share in zip(matches, shares, strict=True):
        first = ids[: share if shown is None else MAX_LOOKED_AT].tolist()
        named = select(StoredArticle.id, StoredArticle.permanent_id)
        names = dict(session.execute(named.where(StoredArticle.id.in_(first))).all())
        kept = [n for n in first if n in names and (shown is None or names[n] in shown)]
        taken.append({n: names[n] for n in kept[:room]})
    return taken, sum(map(len, matches)) - sum(shares)


def _with_defaults(source: Source) -> Search:
    """Return the search in the order that suits it. With no words, it is for stories."""
    search = source.search
    has_words = bool(search.query.wordings)
    if search.sort == "relevance" and (source.topic or not has_words):
        search = replace(search, sort="newest" if source.topic else "oldest")
    return search if has_words or search.kind else replace(search, kind=EntryKind.STORY.value)


def _wanted(session: Session, source: Source, matches: Matches, shown: Shown | None) -> np.ndarray:
    """Return the ids of the matching rows that a source asks for, in order."""
    ids, topic, after = matches.ordered(), source.topic, source.after
    if topic is None or after is None:
        return ids
    ids = topics.unreported(session, topic, ids, after)
    # A digest that has been made is repeated without what came since. A page names its own stories.
    if after < topic.digests and shown is None:
        return ids[~np.isin(ids, topics.unreported(session, topic, ids, after + 1))]
    return ids


def _items_left_out(source: Source, matches: Matches) -> int:
    if matches.search.kind == source.search.kind:
        return 0
    return find(matches.session, matches.viewer, source.search).total - matches.total


def _in_reading_order(entries: Sequence[Clipping]) -> list[Clipping]:
    """Keep the order of the dates, and put each day's entries by paper, page and place on the page."""
    days = list(dict.fromkeys(entry.placement.date for entry in entries))

    def place(entry: Clipping) -> tuple[object, ...]:
        where, first = entry.placement, entry.parts[0]
        paper = where.title is None, where.title or "", where.edition or ""
        page = printed_number(where.label) or 0, first.document.created_at, where.number
        return days.index(where.date), paper, page, first.row.position

    return sorted(entries, key=place)
