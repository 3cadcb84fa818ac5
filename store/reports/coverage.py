"""Count the stories that a search finds, with their space and tone, by topic, paper, tone or week."""

import datetime
from collections import defaultdict
from dataclasses import astuple, dataclass, replace
from operator import add
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Executable, case, func, select
from sqlalchemy.orm import Session, aliased

from core.errors import AkhbarError
from store.catalogue.issues import PLACEMENT_OF_ARTICLE
from store.long_lists import id_table
from store.readings import story_links
from store.reports import topics
from store.searching import tones
from store.searching.search import Search, find
from store.tables import EntryKind, Placement, StoredArticle, Tone, Topic, User

GROUPINGS = ("topic", "paper", "tone", "week")
FRONT_PAGE = "1"


@dataclass(frozen=True)
class Counts:
    """The figures of some stories. A story that runs over several pages counts once."""

    stories: int = 0
    # The stories that start on a page numbered 1.
    front_pages: int = 0
    # Their shares of their pages, added up. A clipping has none.
    pages: float = 0.0
    area_cm2: float = 0.0
    # The stories whose files state no size, and which so add nothing to the area.
    without_area: int = 0
    positive: int = 0
    neutral: int = 0
    negative: int = 0
    unmarked: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*map(add, astuple(self), astuple(other)))


@dataclass(frozen=True)
class Coverage:
    """The counts of each group, in the order in which they are shown."""

    by: str
    # By topic, paper, tone, or the date of the week's Monday. None is an unknown paper or day.
    groups: dict[str | None, Counts]
    # A story that is in several topics counts once here.
    total: Counts
    # What the search may have missed: its `undated`, `untitled`, `unread` and `unindexed`.
    missing: dict[str, int]


def count(
    session: Session, viewer: User, search: Search, by: str, topic: Topic | None = None
) -> Coverage:
    """Return the coverage of a search, which is `topic`'s if one is given.

    Only stories are counted, unless the search or a topic asks for another kind.
    """
    if by not in GROUPINGS:
        raise AkhbarError("Count by one of: %(groups)s.", groups=", ".join(GROUPINGS))
    tones.require_right_to_see(viewer)
    matches = find(session, viewer, _of_stories(search))
    missing = {
        "undated": matches.undated,
        "untitled": matches.untitled,
        "unread": matches.unread(),
        "unindexed": matches.unindexed(),
    }
    if by == "topic":
        found = {topic.name: matches.ids} if topic else _topics_ids(session, viewer, search)
        each = {name: _total(session, viewer, ids) for name, ids in found.items()}
        in_any = np.unique(np.concatenate([matches.ids[:0], *found.values()]))
        return Coverage(by, _largest_first(each), _total(session, viewer, in_any), missing)
    if by == "paper":
        groups = _largest_first(_counts(session, viewer, matches.ids, Placement.title))
    elif by == "tone":
        counted = _counts(session, viewer, matches.ids, StoredArticle.tone)
        counted[tones.UNMARKED] = counted.pop(None, Counts())
        groups = {tone: counted.get(tone, Counts()) for tone in tones.TONE_FILTERS}
    else:
        groups = _by_week(_counts(session, viewer, matches.ids, Placement.date))
    return Coverage(by, groups, sum(groups.values(), Counts()), missing)


def _of_stories(search: Search) -> Search:
    return replace(search, kind=search.kind or EntryKind.STORY.value)


def _topics_ids(session: Session, viewer: User, search: Search) -> dict[str, np.ndarray]:
    """Return the matches of each of the viewer's topics that also have the search's words."""
    found = {
        topic.name: find(session, viewer, _of_stories(topics.search_of(topic, search))).ids
        for topic in topics.listing(session, viewer)
    }
    if not search.query.wordings:
        return found
    with_words = find(session, viewer, search).ids
    return {name: ids[np.isin(ids, with_words)] for name, ids in found.items()}


def _largest_first(groups: dict[Any, Counts]) -> dict[str | None, Counts]:
    names = sorted(groups, key=lambda name: (name is None, -groups[name].stories, name))
    return {name: groups[name] for name in names}


def _by_week(by_date: dict[str | None, Counts]) -> dict[str | None, Counts]:
    weeks = defaultdict[str | None, Counts](Counts)
    for date, counts in by_date.items():
        weeks[_monday(date)] += counts
    return {monday: weeks[monday] for monday in sorted(weeks, key=lambda day: (day is None, day))}


def _monday(date: str | None) -> str | None:
    """Return the Monday of a day's week, or None if only the month or the year is known."""
    if not date or date.count("-") < 2:
        return None
    day = datetime.date.fromisoformat(date)
    return (day - datetime.timedelta(day.weekday())).isoformat()


def _total(session: Session, viewer: User, ids: np.ndarray) -> Counts:
    return sum(_counts(session, viewer, ids, StoredArticle.tone).values(), Counts())


def _counts(session: Session, viewer: User, ids: np.ndarray, key: Any) -> dict[str | None, Counts]:  # noqa: ANN401
    """Return the counts of these rows of `articles` for each value of a column of theirs or their pages'."""
    if not len(ids):
        return {}
    found = session.execute(_counting_query(session, viewer, ids, key))
    return {row[0]: Counts(*row[1:]) for row in found}


def _counting_query(session: Session, viewer: User, ids: np.ndarray, key: Any) -> Executable:  # noqa: ANN401
    chosen, first, part = id_table(session, ids), StoredArticle, aliased(StoredArticle)
    later = story_links.later_parts(select(chosen.c.id), story_links.seen_by(viewer))
    rest = (
        select(
            later.c.first_id,
            func.sum(part.page_share).label("page_share"),
            func.sum(part.area_cm2).label("area_cm2"),
        )
        .join_from(later, part, part.id == later.c.part_id)
        .group_by(later.c.first_id)
        .subquery()
    )

    def total(name: str) -> ColumnElement[float]:
        own, further = func.sum(getattr(first, name)), func.sum(rest.c[name])
        return func.coalesce(own, 0.0) + func.coalesce(further, 0.0)

    def number_where(condition: ColumnElement[bool]) -> ColumnElement[int]:
        return func.count(case((condition, 1)))

    return (
        select(
            key,
            func.count(),
            number_where(Placement.label == FRONT_PAGE),
            total("page_share"),
            total("area_cm2"),
            number_where(first.area_cm2.is_(None) & rest.c.area_cm2.is_(None)),
            *(number_where(first.tone == tone) for tone in Tone),
            number_where(first.tone.is_(None)),
        )
        .join_from(chosen, first, first.id == chosen.c.id)
        .join(Placement, PLACEMENT_OF_ARTICLE)
        .outerjoin(rest, rest.c.first_id == first.id)
        # A part in a file that other people see is a match of its own, beside its story's start.
        .where(first.id.not_in(select(later.c.part_id)))
        .group_by(key)
    )
