"""What is shown of a search's match: its citation, and its words with the matches marked."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.document import Article
from core.search.alternatives import Alternatives
from core.search.excerpts import passages, snippet
from core.search.matching import KeyedText, Span
from core.search.query import Query
from store.archive.issues import PLACEMENT_OF_ARTICLE
from store.readings import stories
from store.readings.whole_stories import Part
from store.searching import search_index
from store.tables import FileJump, Placement, StoredAlternatives, StoredArticle, StoredDocument


@dataclass(frozen=True)
class IndexedStory:
    """The parts that are one entry of the index. An item, or a page's other text, is one part."""

    rows: list[StoredArticle]
    parts: list[Article]
    alternatives: Alternatives

    def keyed(self, text: str | None) -> KeyedText:
        """Return some of the story's text, ready to be matched."""
        return KeyedText(text or "", self.parts[0].language, self.alternatives)

    def texts(self) -> list[KeyedText]:
        """Return its headline and each of its passages."""
        return list(map(self.keyed, [self.parts[0].headline, *passages(self.parts)]))


@dataclass(frozen=True)
class Hit:
    """A match. For an item, or a page's other text, `article` has only ids and text."""

    document: StoredDocument
    placement: Placement
    article: Article
    # A value of EntryKind.
    kind: str
    permanent_id: str
    snippet: str
    # Where the matches are in the snippet, and in the headline.
    highlights: list[Span]
    headline_highlights: list[Span]
    # The first of the story's parts that holds a match.
    matched_row: StoredArticle


def indexed_story(session: Session, row: StoredArticle) -> IndexedStory:
    """Return the story that is indexed under this row."""
    rows = search_index.with_other_files(session, stories.chain_of(session, row))
    # Until an upgraded page is indexed anew, each part of a story has its own entry.
    rows = rows[rows.index(row) :]
    alternatives = search_index.alternatives_of(session, [one.id for one in rows])
    return IndexedStory(rows, list(map(stories.unpacked, rows)), alternatives)


def first_parts(session: Session, ids: Sequence[int]) -> list[Part]:
    """Return these rows in this order, each with its file and page. One that has gone is left out."""
    found = session.execute(
        select(StoredDocument, StoredArticle, Placement)
        .select_from(StoredArticle)
        .join(StoredDocument)
        .join(Placement, PLACEMENT_OF_ARTICLE)
        .where(StoredArticle.id.in_(ids))
    )
    parts = {row.id: Part(document, row, placement) for document, row, placement in found}
    return [parts[row_id] for row_id in ids if row_id in parts]


def hits_of(session: Session, ids: Sequence[int], query: Query) -> list[Hit]:
    """Return the hits for these matching rows."""
    # Most stories have one part and no doubtful word, and so need no queries of their own.
    jumping = select(FileJump.start_id).where(FileJump.start_id.in_(ids))
    doubted = select(StoredAlternatives.article_id).where(StoredAlternatives.article_id.in_(ids))
    has_more = set(session.scalars(jumping.union(doubted)))

    def story_of(row: StoredArticle) -> IndexedStory:
        if row.continued_in or row.id in has_more:
            return indexed_story(session, row)
        return IndexedStory([row], [stories.unpacked(row)], ())

    return [_hit(part, story_of(part.row), query) for part in first_parts(session, ids)]


def _hit(first: Part, story: IndexedStory, query: Query) -> Hit:
    terms = query.terms
    shown, highlights = snippet(story.keyed(" ".join(passages(story.parts))), terms)
    matched = (
        row
        for row, part in zip(story.rows, story.parts, strict=True)
        if story.keyed(" ".join([part.headline or "", *passages([part])])).marks(terms)
    )
    return Hit(
        first.document,
        first.placement,
        story.parts[0],
        first.row.kind,
        first.row.permanent_id,
        shown,
        highlights,
        story.keyed(story.parts[0].headline).marks(terms),
        next(matched, first.row) if len(story.rows) > 1 else first.row,
    )
