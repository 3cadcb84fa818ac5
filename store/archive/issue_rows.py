"""Add the rows of issues and papers that pages need, and delete those that are left empty."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from core.furniture.file_names import read_file_name
from core.furniture.page_details import PageDetails
from store.tables import Issue, MovedIssue, Paper, Placement, Spelling, new_public_id

_UNSYNCED: dict[str, Any] = {"synchronize_session": False}


class IssueKey(NamedTuple):
    """What the pages of one issue share: the paper's name, and the columns of `Issue`."""

    title: str
    date: str
    edition: str
    document_id: str = ""
    user_id: int = 0
    name_stem: str = ""

    @classmethod
    def of(cls, details: PageDetails, row: Placement, filename: str) -> "IssueKey":
        """Return the key of a page's issue.

        A page with no paper joins other files only if their names differ just in the page number.
        One with no date joins none.
        """
        key = cls(details.title.value or "", details.date.value or "", details.edition.value or "")
        if key.title and key.date:
            return key
        if key.date and (stem := read_file_name(filename).stem):
            return key._replace(user_id=row.user_id, name_stem=stem)
        return key._replace(document_id=row.document_id)


def find_or_add(session: Session, keys: Collection[IssueKey]) -> dict[IssueKey, str]:
    """Return the id of each key's issue. Issues and papers that do not exist yet are added."""
    if not keys:
        return {}
    titles = {key.title for key in keys}
    papers = dict(session.execute(select(Paper.name, Paper.id).where(Paper.name.in_(titles))).all())
    for title in titles - papers.keys():
        papers[title] = new_public_id()
        session.add(Paper(id=papers[title], name=title))
    columns = [getattr(Issue, name) for name in IssueKey._fields[1:]]
    candidates = select(Issue.id, Paper.name, *columns).join(Paper)
    candidates = candidates.where(
        Issue.paper_id.in_(papers.values()),
        Issue.date.in_({key.date for key in keys}),
        Issue.document_id.in_({key.document_id for key in keys}),
    )
    ids = {IssueKey(*values): issue_id for issue_id, *values in session.execute(candidates)}
    for key in set(keys) - ids.keys():
        ids[key], values = new_public_id(), key._asdict()
        session.add(Issue(id=ids[key], paper_id=papers[values.pop("title")], **values))
    session.flush()
    return ids


def drop_empty(session: Session, moves: Mapping[str, str | None]) -> None:
    """Delete the issues that have lost their last page, and redirect links to them.

    `moves` maps each issue that lost a page to the issue that it went to, or to None if it was deleted.
    """
    if not moves:
        return
    has_pages = exists().where(Placement.issue_id == Issue.id)
    described = select(Issue.id, Issue.paper_id, Paper.name).join(Paper)
    empty = session.execute(described.where(Issue.id.in_(moves), ~has_pages)).all()
    successors = {issue.id: new for issue in empty if (new := moves[issue.id])}
    for earlier in session.scalars(select(MovedIssue).where(MovedIssue.issue_id.in_(successors))):
        earlier.issue_id = successors[earlier.issue_id]
    session.add_all(
        MovedIssue(id=issue.id, issue_id=successors[issue.id], title=issue.name)
        for issue in empty
        if issue.id in successors
    )
    session.execute(delete(Issue).where(Issue.id.in_([issue.id for issue in empty])))
    drop_unused_papers(session, {issue.paper_id for issue in empty})


def drop_unused_papers(session: Session, paper_ids: Iterable[str]) -> None:
    """Delete those of these papers that have no issue, and no spelling that later uploads need."""
    has_issues = exists().where(Issue.paper_id == Paper.id)
    has_spellings = exists().where(Spelling.paper_id == Paper.id)
    unused = delete(Paper).where(Paper.id.in_(list(paper_ids)), ~has_issues, ~has_spellings)
    session.execute(unused, execution_options=_UNSYNCED)
