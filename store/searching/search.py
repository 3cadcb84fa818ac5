"""Search stories, items and the rest of each page's text, among all that the viewer may see."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Join, Select, and_, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.orm import Session

from core.errors import AkhbarError
from core.search.matching import is_match
from core.search.query import Query, parse_query
from store.searching.search_hits import Hit, hits_of, indexed_story
from store.searching.search_lookup import Lookup, as_ids, joined_ids, look_up
from store.submissions.documents import Filters
from store.tables import EntryKind, Placement, StoredArticle, StoredDocument, User

SORTS = ("relevance", "newest", "oldest")
# Scoring costs time for every match. So many are scored: those that match in their headlines, and
# then the newest. The others follow them in the same order.
MAX_SCORED = 1000


@dataclass(frozen=True)
class Search:
    """What is asked for. With no words, it is all that passes the filters."""

    text: str = ""
    filters: Filters = field(default_factory=Filters)
    # A value of EntryKind.
    kind: str | None = None
    sort: str = SORTS[0]
    # Only what has no date, whatever the filters' dates.
    undated: bool = False
    # Other queries that will do as well.
    spellings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.kind not in (None, *EntryKind):
            raise AkhbarError("The kind must be one of: %(kinds)s.", kinds=", ".join(EntryKind))
        if self.sort not in SORTS:
            raise AkhbarError("The order must be one of: %(orders)s.", orders=", ".join(SORTS))

    @property
    def query(self) -> Query:
        return parse_query(self.text, self.spellings)


@dataclass(frozen=True)
class Matches:
    """Every match of a search, in groups that each have one paper and one date."""

    session: Session
    search: Search
    lookup: Lookup
    # Each group's paper, date, and ids with commas between them.
    groups: Sequence[tuple[str | None, str | None, str]]
    # How many more would match, but have no date for the filter to judge.
    undated: int

    @cached_property
    def _sizes(self) -> list[int]:
        return [ids.count(",") + 1 for _, _, ids in self.groups]

    @cached_property
    def ids(self) -> np.ndarray:
        """The ids of the matching rows of `articles`, group by group."""
        return as_ids(ids for _, _, ids in self.groups)

    @property
    def total(self) -> int:
        return sum(self._sizes)

    def by_paper(self) -> Counter[str | None]:
        """Return how many matches each paper has."""
        return self._counts(0)

    def by_date(self) -> Counter[str | None]:
        """Return how many matches each date has."""
        return self._counts(1)

    def hits(self, page: int = 1, per_page: int = 20) -> list[Hit]:
        """Return one page of the matches, in the search's order."""
        ids = self.ordered()[(page - 1) * per_page : page * per_page].tolist()
        return hits_of(self.session, ids, self.search.query)

    def ordered(self) -> np.ndarray:
        """Return the ids in the search's order. By date, what has none comes last."""
        dates = sorted({date for _, date, _ in self.groups if date})
        step = 1 if self.search.sort == "oldest" else -1
        rank = {date: n for n, date in enumerate(dates[::step])}
        ranks = np.repeat(
            [rank.get(date or "", len(dates)) for _, date, _ in self.groups], self._sizes
        )
        ids = np.sort(ranks.astype(np.int64) << 32 | self.ids) & 0xFFFFFFFF
        is_ranked = self.search.sort == "relevance" and self.lookup.wordings and len(ids) > 1
        return self._best_first(ids) if is_ranked else ids

    def _best_first(self, ids: np.ndarray) -> np.ndarray:
        is_doubtful = np.isin(ids, self.lookup.by_alternatives())
        sure = ids[~is_doubtful]
        if len(sure) > MAX_SCORED:
            in_headline = np.isin(sure, self.lookup.in_headlines())
            sure = np.concatenate([sure[in_headline], sure[~in_headline]])
        if scored := sure[:MAX_SCORED].tolist():
            scores = self.lookup.scores(scored)
            sure[:MAX_SCORED] = sorted(scored, key=lambda row_id: -scores.get(row_id, 0))
        return np.concatenate([sure, ids[is_doubtful]])

    def _counts(self, column: int) -> Counter[str | None]:
        counts: Counter[str | None] = Counter()
        for group, size in zip(self.groups, self._sizes, strict=True):
            counts[group[column]] += size
        return counts


def find(session: Session, viewer: User, search: Search) -> Matches:
    """Return all the matches that the viewer may see."""
    query = search.query

    def matches_by_its_text(row_id: int) -> bool:
        row = session.get(StoredArticle, row_id)
        return row is not None and is_match(query, indexed_story(session, row).texts())

    lookup = look_up(session, query, matches_by_its_text)
    groups = [tuple(row) for row in session.execute(_grouped(lookup, viewer, search))]
    if search.undated or not replace(search.filters, title=None).page_conditions():
        return Matches(session, search, lookup, groups, 0)
    undated = sum(ids.count(",") + 1 for _, date, ids in groups if date is None)
    return Matches(session, search, lookup, [group for group in groups if group[1]], undated)


class _JoinInOrder(Join):
    """A join whose left side SQLite reads first. Knowing no sizes, it may else read every document."""

    inherit_cache = True


@compiles(_JoinInOrder, "sqlite")
def _cross_join(join: _JoinInOrder, compiler: Any, **options: Any) -> str:  # noqa: ANN401
    return " CROSS JOIN ".join(compiler.visit_join(join, **options).rsplit(" JOIN ", 1))


def _grouped(lookup: Lookup, viewer: User, search: Search) -> Select[Any, Any, Any]:
    """Return the query for the visible matches by paper and date, with those that have no date."""
    found, filters = lookup.matching(), search.filters
    entry = found.c
    of_document = replace(filters, title=None, date_from=None, date_to=None).conditions(viewer)
    conditions: list[ColumnElement[bool]] = [
        *of_document,
        *Filters(title=filters.title).page_conditions(),
    ]
    if search.undated:
        conditions.append(Placement.date.is_(None))
    elif dates := replace(filters, title=None).page_conditions():
        conditions.append(and_(*dates) | Placement.date.is_(None))
    if search.kind:
        conditions.append(entry.kind == search.kind)
    elif not search.query.wordings:
        conditions.append(entry.kind != EntryKind.OTHER.value)
    join = _JoinInOrder if search.query.wordings else Join
    its_page = (Placement.document_id == entry.document_id) & (Placement.number == entry.page)
    placed = join(found, Placement, its_page)
    return (
        select(Placement.title, Placement.date, joined_ids(entry.rowid))
        .select_from(join(placed, StoredDocument, StoredDocument.id == Placement.document_id))
        .where(*conditions)
        .group_by(Placement.title, Placement.date)
    )
