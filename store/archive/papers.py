"""Papers with the issues that a viewer may see, and the merging of their spellings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, func, select, update
from sqlalchemy.orm import Session, aliased

from core.errors import AkhbarError, NotFoundError
from core.script.one_line import one_line
from store.archive import placing
from store.archive.issues import has_visible_issue, has_visible_page, within
from store.tables import Issue, MovedIssue, Paper, Placement, Spelling, StoredDocument, User

_UNSYNCED: dict[str, Any] = {"synchronize_session": False}


@dataclass(frozen=True)
class Run:
    """A paper, the number of its issues, and the dates of the first and the last."""

    paper: Paper
    issues: int
    first: str | None
    last: str | None


def runs(session: Session, viewer: User) -> list[Run]:
    """Return the papers that the viewer may see, by name. The unnamed one comes last."""
    date = func.nullif(Issue.date, "")
    counted = select(Issue.paper_id, func.count(), func.min(date), func.max(date))
    counts = counted.where(has_visible_page(viewer)).group_by(Issue.paper_id).subquery()
    rows = session.execute(select(Paper, counts).join(counts, counts.c.paper_id == Paper.id))
    found = [Run(paper, *figures) for paper, _, *figures in rows]
    return sorted(found, key=lambda run: (not run.paper.name, run.paper.name.casefold()))


def get(session: Session, paper_id: str, viewer: User) -> Paper:
    """Return a paper of which the viewer may see an issue, or the one that it was merged into."""
    merged_into = select(Spelling.paper_id).filter_by(former_id=one_line(paper_id))
    wanted = Paper.id == (session.scalar(merged_into) or one_line(paper_id))
    if paper := session.scalar(select(Paper).where(wanted, has_visible_issue(viewer))):
        return paper
    raise NotFoundError("There is no such paper.")


def years(session: Session, paper: Paper, viewer: User) -> dict[str, int]:
    """Return the number of a paper's issues in each year that has any. The undated have year ""."""
    own = select(func.substr(Issue.date, 1, 4).label("year"))
    own = own.where(Issue.paper_id == paper.id, has_visible_page(viewer))
    year = own.subquery().c.year
    return dict(session.execute(select(year, func.count()).group_by(year).order_by(year)).all())


def issues_in(session: Session, paper: Paper, viewer: User, year: str) -> Sequence[Any]:
    """Return the id, date and edition of each of a paper's issues in a year, in order."""
    own = select(Issue.id, Issue.date, Issue.edition).where(Issue.paper_id == paper.id)
    own = own.where(within(year), has_visible_page(viewer))
    return session.execute(own.order_by(Issue.date, Issue.edition)).all()


def undated_issues(
    session: Session, paper: Paper, viewer: User, page: int, per_page: int
) -> Sequence[Any]:
    """Return the id, file name and document id of one page of a paper's issues that have no date."""
    file = aliased(StoredDocument)
    own = select(Issue.id, file.filename, Issue.document_id).join(
        file, file.id == Issue.document_id
    )
    own = own.where(Issue.paper_id == paper.id, Issue.date == "", has_visible_page(viewer))
    own = own.order_by(file.filename, Issue.id)
    return session.execute(own.offset((page - 1) * per_page).limit(per_page)).all()


def spellings_of(session: Session, paper: Paper) -> Sequence[str]:
    """Return the names that were merged into a paper."""
    names = select(Spelling.name).filter_by(paper_id=paper.id).order_by(Spelling.name)
    return session.scalars(names).all()


def merge(session: Session, spelling: Paper, paper: Paper) -> set[str]:
    """Make one paper a spelling of another, also for later uploads. Documents keep their titles.

    Return the documents that changed issue, for `placing.place_later` in a transaction of its own.
    """
    if spelling.id == paper.id or not (spelling.name and paper.name):
        raise AkhbarError("Choose two different papers that both have a name.")
    old_id, old_name = spelling.id, spelling.name
    session.execute(update(Spelling).filter_by(paper_id=old_id).values(paper_id=paper.id))
    session.add(Spelling(name=old_name, paper_id=paper.id, former_id=old_id))
    # An issue on a day for which the other paper has none simply changes hands.
    other = aliased(Issue)
    is_shared = exists().where(
        other.paper_id == paper.id, other.date == Issue.date, other.document_id == Issue.document_id
    )
    alone = Issue.paper_id == old_id, ~is_shared
    renamed = update(Placement).where(Placement.issue_id.in_(select(Issue.id).where(*alone)))
    session.execute(renamed.values(title=paper.name), execution_options=_UNSYNCED)
    session.execute(
        update(Issue).where(*alone).values(paper_id=paper.id), execution_options=_UNSYNCED
    )
    moved = _settle(session, Placement.title == old_name)
    placing.drop_unused_papers(session, [old_id])
    return moved


def separate(session: Session, paper: Paper, name: str) -> set[str]:
    """Make a merged spelling a paper of its own again, and return what `merge` returns."""
    name = one_line(name)
    gone = delete(Spelling).filter_by(paper_id=paper.id, name=name).returning(Spelling.former_id)
    if (former_id := session.scalar(gone)) is None:
        return set()
    if not session.scalar(select(exists().where(Paper.name == name))):
        session.add(Paper(id=former_id, name=name))
    moved = _settle(session, (Placement.title == paper.name) & (Placement.own_title == name))
    _lead_links_back(session, name)
    placing.drop_unused_papers(session, [former_id])
    return moved


def _lead_links_back(session: Session, name: str) -> None:
    """Lead the ids that a paper's issues lost in a merge to its own issues of the same days."""
    merged, own = aliased(Issue), aliased(Issue)
    pairs = (
        select(MovedIssue, own.id)
        .join(merged, merged.id == MovedIssue.issue_id)
        .join(own, (own.date == merged.date) & (own.document_id == merged.document_id))
        .join(Paper, Paper.id == own.paper_id)
        .where(MovedIssue.title == name, Paper.name == name, merged.paper_id != Paper.id)
    )
    # Of a day's several editions, the one of the same name comes last, and so is kept.
    for link, issue_id in session.execute(pairs.order_by(own.edition == merged.edition)).all():
        link.issue_id = issue_id


def _settle(session: Session, which: ColumnElement[bool]) -> set[str]:
    query = select(Placement.user_id, Placement.date, Placement.document_id).where(which).distinct()
    days = session.execute(query).all()
    placing.settle(session, {(u, date, "" if date else d) for u, date, d in days})
    return {day.document_id for day in days}
