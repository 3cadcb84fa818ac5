"""The links from a page of a result to its issue, the pages near it and its stories."""

from dataclasses import dataclass, field

from sqlalchemy.orm import Session

from store.catalogue import issues
from store.catalogue.issues import IssuePage
from store.readings import stories
from store.tables import Issue, Placement, StoredArticle, StoredDocument, User

# In a longer issue, such as a book, only the pages this near have a link.
PAGES_EACH_SIDE = 24


@dataclass(frozen=True)
class IssueNavigation:
    """What a page links to. `permanent_ids` maps each story's id in the file to its permanent id."""

    placement: Placement | None
    permanent_ids: dict[str, str]
    issue: Issue | None = None
    pages: list[IssuePage] = field(default_factory=list)


def load_navigation(
    session: Session, document: StoredDocument, number: int, viewer: User
) -> IssueNavigation:
    """Return the links of a page of a document that has a result."""
    placement = session.get(Placement, (document.id, number))
    rows = stories.rows_of(session, document.id, StoredArticle.page == number)
    ids = {row.key: row.permanent_id for row in rows}
    if placement is None or (issue := session.get(Issue, placement.issue_id or "")) is None:
        return IssueNavigation(placement, ids)
    pages = issues.pages_of(session, issue.id, viewer)
    here = next((n for n, page in enumerate(pages) if page.placement is placement), 0)
    near = pages[max(0, here - PAGES_EACH_SIDE) : here + PAGES_EACH_SIDE + 1]
    return IssueNavigation(placement, ids, issue, near)
