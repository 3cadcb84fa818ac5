"""Gather a briefing: the top stories and each topic's stories, of those that it has not yet carried."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from zoneinfo import ZoneInfo

import numpy as np
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from core.search.relevance import Standing, relevance_of
from store.database import Now
from store.long_lists import as_ids, joined_ids
from store.rendering.report import Gaps
from store.reports import briefing_gaps, briefings, digest_edits, topics
from store.reports.briefing_gaps import USUAL_DAYS, is_taken_by
from store.reports.clippings import Clipping, clippings_of
from store.reports.digest_entries import Digest, take
from store.reports.sections import Section, arrange, in_users_order, with_note
from store.reports.shown import Shown
from store.reports.top_stories import TOP, PageKey, led_from_sections, top_stories
from store.searching.search import Matches, Search, find
from store.searching.search_catalogue import DATE, KIND
from store.tables import (
    BriefedPage,
    BriefedStory,
    Briefing,
    EntryKind,
    Placement,
    StoredArticle,
    StoredDocument,
    StoredPage,
)

# Matches beyond this many are counted, and stay for the next briefing.
MAX_STORIES = 1000
# Top stories are chosen from so many pages at most, the latest first.
MAX_PAGES = 300
# Yesterday's evening papers are still news.
NEWS_DAYS = 1


@dataclass(frozen=True)
class Draft:
    """What a briefing would send now."""

    digest: Digest
    # Today in the briefing's time zone, in ISO 8601.
    day: str
    # What sending it uses up: these stories, and these pages as a source of top stories.
    carried: list[str]
    pages: list[PageKey]


def edits_key(briefing: Briefing) -> str:
    """Return what the changes to the next sending of a briefing are kept under."""
    return f"{briefing.id}:{briefing.sent + 1}"


def gather(session: Session, briefing: Briefing, shown: Shown | None = None) -> Draft:
    """Return the briefing as its owner may see it. With `shown`, it holds only what a page showed."""
    owner, now = briefing.user, session.scalars(select(Now())).one()
    zone = ZoneInfo(briefing.timezone)
    today = datetime.datetime.fromtimestamp(now, zone).date()
    chosen, uncarried = briefings.topics_of(session, briefing), _uncarried_rows(session, briefing)
    matches = [find(session, owner, topics.search_of(one, Search(sort="newest"))) for one in chosen]
    new = [_new_matches(one, uncarried, today) for one in matches]
    taken, left_out = take(session, new, MAX_STORIES, shown)
    stories = [
        clippings_of(session, owner, list(rows), own.search.query)
        for own, rows in zip(matches, taken, strict=True)
    ]
    found = [
        _ranked(topic.name, own, one.search)
        for topic, own, one in zip(chosen, stories, matches, strict=True)
    ]
    edits = digest_edits.load(session, owner, edits_key(briefing))
    sections, dropped = arrange(session, found, edits)
    dates = _new_pages(session, briefing)
    pages, used_pages = _choose_pages(dates, today, shown)
    known = {permanent_id for entry in dropped for permanent_id in entry.ids}
    events, dropped_events = top_stories(session, owner, pages, edits.dropped | known)
    gaps = Gaps(
        missing_papers=briefing_gaps.missing_papers(session, owner, _day_of(dates, today)),
        unread_pages=briefing_gaps.unread_pages(session, briefing),
        failed_pages=briefing_gaps.failed_pages(session, briefing),
        unindexed_pages=max((one.unindexed() for one in matches), default=0),
        left_out=left_out,
    )
    covered = [list(rows.values()) for rows in taken]
    matched = [permanent_id for own in covered for permanent_id in own]
    names = Shown.of([*matched, *map(_name, pages)])
    digest = Digest(edits.title, sections, dropped, gaps, covered, names, zone=zone)
    top = [with_note(one, edits) for one in led_from_sections(events, digest.entries)]
    digest = replace(
        digest,
        top_stories=in_users_order(top, edits, TOP),
        dropped=dropped + [one for one in dropped_events if known.isdisjoint(one.ids)],
    )
    # What looks like a teaser may be a story whose rest comes later, so it is not used up. In a full
    # briefing it is, or teasers would take the same room again and again.
    spared = set() if left_out else _ids_left_out(stories, found)
    carried = [*(one for one in matched if one not in spared), *(one.id for one in top)]
    return Draft(digest, today.isoformat(), carried, used_pages)


def _uncarried_rows(session: Session, briefing: Briefing) -> np.ndarray:
    """Return the ids of the rows of `articles` that the briefing may still carry."""
    is_carried = exists().where(
        BriefedStory.briefing_id == briefing.id,
        BriefedStory.permanent_id == StoredArticle.permanent_id,
    )
    ids = select(joined_ids(StoredArticle.id.expression)).join_from(StoredDocument, StoredArticle)
    return as_ids(session.scalars(ids.where(is_taken_by(briefing), ~is_carried)))


def _new_matches(matches: Matches, uncarried: np.ndarray, today: datetime.date) -> np.ndarray:
    """Return the ids of the matches that may be carried, with those of back numbers last.

    Adverts are among them only if the topic asks for that kind.
    """
    ids, catalogue = matches.ordered(), matches.catalogue
    ids = ids[np.isin(ids, uncarried)]
    if not matches.search.kind:
        ids = ids[~catalogue.have(KIND, ids, [EntryKind.ADVERT.value])]
    old_dates = [date for date in catalogue.counts(DATE, ids) if date and _is_old(date, today)]
    is_old = catalogue.have(DATE, ids, old_dates)
    return np.concatenate([ids[~is_old], ids[is_old]])


def _ids_left_out(stories: Sequence[Sequence[Clipping]], sections: Sequence[Section]) -> set[str]:
    """Return the ids of those of the topics' stories that stand in no section."""
    placed = {one.id for section in sections for one in (*section.entries, *section.mentions)}
    return {one.id for own in stories for one in own} - placed


def _ranked(name: str, stories: Sequence[Clipping], search: Search) -> Section:
    """Return a topic's section with the most relevant first, and without teasers."""
    # A topic that asks for adverts, say, is given them all.
    if search.kind not in (None, "story"):
        return Section(name, list(stories))
    judged = [
        (relevance_of(one.articles, one.kind, one.query, one.alternatives), one) for one in stories
    ]
    judged.sort(key=lambda pair: -pair[0].score)
    return Section(
        name,
        [one for relevance, one in judged if relevance.standing == Standing.MAIN],
        [one for relevance, one in judged if relevance.standing == Standing.MENTION],
    )


def _new_pages(session: Session, briefing: Briefing) -> dict[PageKey, str | None]:
    """Return the date of each page that is read and that no sending has used, the latest first."""
    page = StoredPage
    is_used = exists().where(
        BriefedPage.briefing_id == briefing.id,
        BriefedPage.document_id == page.document_id,
        BriefedPage.number == page.number,
    )
    its_place = (Placement.document_id == page.document_id) & (Placement.number == page.number)
    rows = session.execute(
        select(page.document_id, page.number, Placement.date)
        .join_from(StoredDocument, page)
        .join(Placement, its_place)
        .where(is_taken_by(briefing), ~is_used)
        .order_by(StoredDocument.created_at.desc(), page.document_id, page.number)
    )
    return {(document_id, number): date for document_id, number, date in rows}


def _choose_pages(
    dates: dict[PageKey, str | None], today: datetime.date, shown: Shown | None
) -> tuple[list[PageKey], list[PageKey]]:
    """Return the pages from which top stories are chosen, and the pages that sending uses up.

    Back numbers are used up too. Only the day's pages that came after a preview stay for the next time.
    """
    pages = _of_the_day(dates, today)[:MAX_PAGES]
    if shown is None:
        return pages, list(dates)
    seen = {page: date for page, date in dates.items() if _name(page) in shown}
    late = set(pages) - seen.keys()
    return _of_the_day(seen, today)[:MAX_PAGES], [page for page in dates if page not in late]


def _name(page: PageKey) -> str:
    return f"{page[0]}/{page[1]}"


def _of_the_day(dates: dict[PageKey, str | None], today: datetime.date) -> list[PageKey]:
    """Return the pages without the back numbers among them, unless all that have a date are such."""
    if not any(date and date >= _first_news_day(today) for date in dates.values()):
        return list(dates)
    return [page for page, date in dates.items() if not (date and _is_old(date, today))]


def _is_old(date: str, today: datetime.date) -> bool:
    """Return whether a day, month or year ended too long ago to be news."""
    return date < _first_news_day(today)[: len(date)]


def _first_news_day(today: datetime.date) -> str:
    return (today - datetime.timedelta(days=NEWS_DAYS)).isoformat()


def _day_of(dates: dict[PageKey, str | None], today: datetime.date) -> datetime.date:
    """Return the day whose papers are expected: today, or the last of some pages that are all old."""
    days = [date for date in dates.values() if date and len(date) == len("YYYY-MM-DD")]
    latest = datetime.date.fromisoformat(max(days)) if days else today
    return latest if (today - latest).days > USUAL_DAYS else today
