"""Put each page of a finished document into an issue of a paper.

A page's details are what a user gave, else what it prints, else what its neighbours in the file
print, else what the file's name says. Only one owner's pages fill each other's gaps, and a page lends
only to those that no more people see, so that a private page gives nothing away.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, func, insert, select, tuple_, update
from sqlalchemy.orm import Session

from core.document import Page
from core.furniture.editions import adds_time_of_day
from core.furniture.file_names import read_file_name
from core.furniture.issues import has_nameplate, split_into_issues
from core.furniture.masthead import document_masthead
from core.furniture.page_numbers import number_pages, printed_number
from store.database import Database, is_sqlite
from store.readings.page_packing import unpack_assembly
from store.searching import search_jumps
from store.tables import (
    Issue,
    MovedIssue,
    Paper,
    Placement,
    Spelling,
    StoredDocument,
    StoredPage,
)

DOCUMENTS_A_STATEMENT = 5000
_ADVISORY_LOCK = 0x414B49
_UNSYNCED: dict[str, Any] = {"synchronize_session": False}
# The titles or editions that pages can lend, each with the audience of its page.
_Offers = defaultdict[Any, set[tuple[str, int]]]


def lock_issues(session: Session) -> None:
    """Wait for others who change papers and issues. Lock documents before this, and never after."""
    if not is_sqlite(session):
        session.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))


def printed_details(session: Session, document: StoredDocument) -> list[Page]:
    """Return every page of a document with only what its masthead or folio prints."""
    page = StoredPage
    rows = session.execute(
        select(page.number, page.title, page.date, page.edition, page.label).where(
            page.document_id == document.id
        )
    )
    read = {
        number: Page(number, 1, 1, title=title, date=date, edition=edition, label=label)
        for number, title, date, edition, label in rows
    }
    return [read.get(n) or Page(n, 1, 1) for n in range(1, document.page_count + 1)]


def place(session: Session, document: StoredDocument, pages: Sequence[Page] = ()) -> None:
    """Decide the issues of a document's pages afresh. `pages` are its `printed_details`, if at hand."""
    document.needs_placing = False
    if not document.has_result or document.deleted_at:
        return
    pages = pages or printed_details(session, document)
    rows = list(_own_details(document, pages))
    with_masthead = {page.number for page in pages if page.title and page.date}
    for row in rows:
        may_be_first = row["label"] is None and row["number"] in with_masthead
        if may_be_first and _is_front_page(session, document.id, row["number"]):
            row["label"] = "1"
    lock_issues(session)
    before = _take_out(session, document)
    for row in rows:
        row["issue_id"] = before.get(row["number"], (None, None))[0]
    session.execute(insert(Placement), rows, execution_options={"render_nulls": True})
    dates = {row["date"] for row in rows} | {date for _, date in before.values()}
    settle(session, [(document.user_id, date, document.id) for date in dates])
    search_jumps.join_files(session, document)


def remove(session: Session, document: StoredDocument) -> None:
    """Take a document's pages out of their issues, and forget the issues and papers left empty."""
    lock_issues(session)
    search_jumps.separate(session, document)
    before = _take_out(session, document)
    settle(session, {(document.user_id, date, document.id) for _, date in before.values()})
    _drop_empty(session, {issue_id: None for issue_id, _ in before.values() if issue_id})


def place_one(database: Database, skip: int = 0) -> bool:
    """Place a document that waits for it, passing over the first `skip`. Return False if none does."""
    waiting = select(StoredDocument).filter_by(needs_placing=True).offset(skip).limit(1)
    with database.read() as session:
        if session.scalar(waiting) is None:
            return False
    with database.write() as session:
        if document := session.scalar(waiting.with_for_update(of=StoredDocument)):
            place(session, document)
    return True


def place_later(session: Session, document_ids: Iterable[str]) -> None:
    """Have `place_one` look at documents whose stories may now go on in other files, or no longer."""
    ids = sorted(document_ids)
    for start in range(0, len(ids), DOCUMENTS_A_STATEMENT):
        some = ids[start : start + DOCUMENTS_A_STATEMENT]
        waiting = update(StoredDocument).where(StoredDocument.id.in_(some))
        session.execute(waiting.values(needs_placing=True), execution_options=_UNSYNCED)


def _is_front_page(session: Session, document_id: str, number: int) -> bool:
    """Return whether a page is a front page, which prints no number."""
    own = select(StoredPage.machine).filter_by(document_id=document_id, number=number)
    packed = session.scalar(own)
    return packed is not None and has_nameplate(unpack_assembly(packed).page)


def _take_out(session: Session, document: StoredDocument) -> dict[int, tuple[Any, Any]]:
    """Delete a document's placements, and return the issue and date that each page had."""
    own = delete(Placement).where(Placement.document_id == document.id)
    gone = own.returning(Placement.number, Placement.issue_id, Placement.date)
    return {
        n: (issue, date) for n, issue, date in session.execute(gone, execution_options=_UNSYNCED)
    }


def _own_details(document: StoredDocument, pages: Sequence[Page]) -> Iterator[dict[str, Any]]:
    """Yield a placement's columns for each page, as far as its own file tells them."""
    named = read_file_name(document.filename)
    given_date = document.date if document.date_is_given else None
    runs = [list(pages)] if len(given_date or "") == 10 else split_into_issues(pages)
    titles = [document.title] if document.title else []
    title = document.title
    for run in runs:
        printed, is_first = document_masthead(run, titles), run is runs[0]
        if given_date:
            # A month or a year that was given leaves each issue its day.
            found = filter(None, [printed.date, named.date if is_first else None, given_date])
            date: str | None = max((d for d in found if d.startswith(given_date)), key=len)
        elif len(runs) > 1:
            date = printed.date or document.date or named.date
        else:
            date = document.date or printed.date or named.date
        if printed.title and not document.title_is_given and (len(runs) > 1 or not title):
            titles.append(title := printed.title)
        labels = _labels(
            run, document.first_page if is_first else None, named.page if is_first else None
        )
        for page, label in zip(run, labels, strict=True):
            yield {
                "document_id": document.id,
                "number": page.number,
                "user_id": document.user_id,
                "audience": document.audience,
                "is_in_issue": document.layout == "page",
                "date": date,
                "label": label,
                "own_title": title,
                "own_edition": document.edition or printed.edition,
                "name_stem": named.stem,
            }


def _labels(run: Sequence[Page], given: int | None, named: int | None) -> list[str | None]:
    """Return the printed number of each page of an issue. That of a lone page may be unknown."""
    if given:
        return [str(given + index) for index in range(len(run))]
    if any(printed_number(page.label) for page in run):
        numbers = number_pages([Page(n, 1, 1, label=page.label) for n, page in enumerate(run, 1)])
    elif named or len(run) > 1:
        numbers = [(named or 1) + index for index in range(len(run))]
    else:
        return [run[0].label]
    return [
        str(number) if printed_number(page.label) or not page.label else page.label
        for page, number in zip(run, numbers, strict=True)
    ]


def settle(session: Session, days: Iterable[tuple[int, str | None, str]]) -> None:
    """Give pages their paper, edition and issue. The caller has called `lock_issues`.

    Each of `days` is an owner, a date and a document. Pages with no date, or with nothing that
    tells their paper, are an issue only with those of their own file, so are settled with it alone.
    """
    moved: dict[str, str | None] = {}
    for user_id, date, document_id in days:
        if date:
            which = (Placement.user_id == user_id) & (Placement.date == date)
            may_join = Placement.own_title.is_not(None) | Placement.name_stem.is_not(None)
            which &= may_join | (Placement.document_id == document_id)
        else:
            which = (Placement.document_id == document_id) & Placement.date.is_(None)
        moved |= _settle_day(session, which, user_id, date or "", document_id)
    _drop_empty(session, moved)


def _settle_day(
    session: Session, which: ColumnElement[bool], user_id: int, date: str, document_id: str
) -> dict[str, str | None]:
    """Settle one owner's pages of one date, and return where the pages that changed issue went."""
    columns = (
        Placement.own_title,
        Placement.own_edition,
        Placement.name_stem,
        Placement.is_in_issue,
        Placement.audience,
        Placement.title,
        Placement.edition,
        Placement.issue_id,
        (func.coalesce(Placement.label, "1") != "1").label("is_inner"),
    )
    merged_name = select(Paper.name).join(Spelling).where(Spelling.name == Placement.own_title)
    groups = session.execute(
        select(*columns, func.coalesce(merged_name.scalar_subquery(), Placement.own_title))
        .where(which)
        .distinct()
    ).all()
    titles_by_stem, editions_by_stem, editions_by_title = (_Offers(set) for _ in range(3))
    for group in groups:
        if group.name_stem and group[-1]:
            titles_by_stem[group.name_stem].add((group[-1], group.audience))
    titles = [g[-1] or _sole(titles_by_stem[g.name_stem], g.audience) for g in groups]
    for group, title in zip(groups, titles, strict=True):
        if title and group.own_edition:
            editions_by_title[title].add((group.own_edition, group.audience))
        if group.name_stem and group.own_edition:
            editions_by_stem[title, group.name_stem].add((group.own_edition, group.audience))
    moved: dict[str, str | None] = {}
    for group, title in zip(groups, titles, strict=True):
        offers = editions_by_stem[title, group.name_stem], editions_by_title[title]
        edition = _edition_of(group.own_edition, group.is_inner, group.audience, offers)
        # New rows have no title yet, and may still name the issue that they were in.
        if (title, edition) == (group.title, group.edition) and title and group.issue_id:
            continue
        if not date or not (title or group.name_stem):
            apart = document_id
        else:
            apart = "" if title else f"{user_id} {group.name_stem}"
        key = title or "", date, edition or "", apart
        issue_id = _issue_id(session, *key) if group.is_in_issue else None
        if (title, edition, issue_id) == (group.title, group.edition, group.issue_id):
            continue
        same = [
            column.is_not_distinct_from(value)
            for column, value in zip(columns, group[:-1], strict=True)
        ]
        changed = update(Placement).where(which, *same)
        changed = changed.values(title=title, edition=edition, issue_id=issue_id)
        session.execute(changed, execution_options=_UNSYNCED)
        if group.issue_id and group.issue_id != issue_id:
            moved[group.issue_id] = issue_id
    return moved


def _edition_of(
    own: str | None, is_inner: bool, audience: int, offers: Iterable[set[tuple[str, int]]]
) -> str | None:
    """Return a page's own edition, or else the first on which some of the day's other pages agree.

    An inner page prints only its town, and takes the time of day that its front page adds to that.
    """
    if own and not is_inner:
        return own
    if own:
        offers = [{offer for offer in some if adds_time_of_day(offer[0], own)} for some in offers]
    return next(filter(None, (_sole(some, audience) for some in offers)), own)


def _sole(offers: set[tuple[str, int]], audience: int) -> str | None:
    """Return the value that is lent to a page of this audience, if there is only one."""
    values = {value for value, lenders in offers if lenders >= audience}
    return values.pop() if len(values) == 1 else None


def follow_audiences(session: Session, documents: ColumnElement[bool]) -> None:
    """Give the pages of these locked documents their new audience, and lend details accordingly."""
    lock_issues(session)
    are_theirs = Placement.document_id.in_(select(StoredDocument.id).where(documents))
    day = Placement.user_id, Placement.date
    has_gaps = (func.count(Placement.own_title) < func.count()) | func.count(
        Placement.own_edition
    ).between(1, func.count() - 1)
    has_gaps |= func.min(Placement.own_edition) < func.max(Placement.own_edition)
    # Nothing changes on a day whose pages have one audience, both before and after.
    is_mixed = func.min(Placement.audience) < func.max(Placement.audience)
    theirs = tuple_(*day).in_(select(*day).where(are_theirs).correlate(None))
    mixed_days = select(*day).where(theirs).group_by(*day).having(is_mixed, has_gaps)
    days = set(session.execute(mixed_days))
    audience = select(StoredDocument.audience).where(StoredDocument.id == Placement.document_id)
    copied = update(Placement).where(are_theirs).values(audience=audience.scalar_subquery())
    session.execute(copied, execution_options=_UNSYNCED)
    days.update(session.execute(mixed_days))
    settle(session, [(user_id, date, "") for user_id, date in days])


def paper_named(session: Session, name: str) -> Paper:
    """Return the paper of exactly this name, which is made if there is none."""
    if (paper := session.scalar(select(Paper).filter_by(name=name))) is None:
        session.add(paper := Paper(name=name))
        session.flush()
    return paper


def _issue_id(session: Session, title: str, date: str, edition: str, document_id: str) -> str:
    """Return the id of an issue, which is made if there is none."""
    key = {"date": date, "edition": edition, "document_id": document_id}
    if found := session.scalar(select(Issue.id).filter_by(**key).join(Paper).filter_by(name=title)):
        return found
    session.add(issue := Issue(paper_id=paper_named(session, title).id, **key))
    session.flush()
    return issue.id


def _drop_empty(session: Session, moved: dict[str, str | None]) -> None:
    """Delete those of these issues that have no page. Each id then leads to where its pages went."""
    if not moved:
        return
    has_pages = exists().where(Placement.issue_id == Issue.id)
    empty = {i.id: i for i in session.scalars(select(Issue).where(Issue.id.in_(moved), ~has_pages))}
    for issue in empty.values():
        if (successor := moved[issue.id]) and successor not in empty:
            earlier = update(MovedIssue).where(MovedIssue.issue_id == issue.id)
            session.execute(earlier.values(issue_id=successor))
            session.add(MovedIssue(id=issue.id, issue_id=successor, title=issue.paper.name))
        session.delete(issue)
    session.flush()
    drop_unused_papers(session, {issue.paper_id for issue in empty.values()})


def drop_unused_papers(session: Session, paper_ids: Iterable[str]) -> None:
    """Delete those of these papers that have no issue, and no spelling that later uploads need."""
    has_issues = exists().where(Issue.paper_id == Paper.id)
    has_spellings = exists().where(Spelling.paper_id == Paper.id)
    unused = delete(Paper).where(Paper.id.in_(list(paper_ids)), ~has_issues, ~has_spellings)
    session.execute(unused, execution_options=_UNSYNCED)
