"""The other files of the issue that the desk's page is in, and the stories that run between them."""

from dataclasses import dataclass, field

from sqlalchemy.orm import Session

from store.archive import issues
from store.readings import stories, whole_stories
from store.readings.links import MAX_ISSUE_PAGES
from store.readings.whole_stories import Part
from store.tables import Placement, StoredArticle, StoredPage, User


@dataclass(frozen=True)
class OtherFiles:
    """Their pages, and the parts in them that go on from or lead to this page's stories, by key."""

    pages: list[issues.IssuePage] = field(default_factory=list)
    rests: dict[str, Part] = field(default_factory=dict)
    starts: dict[str, Part] = field(default_factory=dict)


def load_other_files(session: Session, row: StoredPage, viewer: User) -> OtherFiles:
    """Return what the other files of a page's issue hold for it."""
    placement = session.get(Placement, (row.document_id, row.number))
    if not (placement and placement.issue_id):
        return OtherFiles()
    pages = issues.pages_of(session, placement.issue_id, viewer)
    others = [page for page in pages if page.row and page.document.id != row.document_id]
    if not others or len(pages) > MAX_ISSUE_PAGES:
        return OtherFiles()
    rests = whole_stories.jumps_between_files(session, placement.issue_id, viewer)
    own = stories.rows_of(session, row.document_id, StoredArticle.page == row.number)

    def parts(links: dict[int, int]) -> dict[str, Part]:
        return {
            one.key: whole_stories.part_of(session, session.get_one(StoredArticle, links[one.id]))
            for one in own
            if one.id in links
        }

    return OtherFiles(others, parts(rests), parts({rest: start for start, rest in rests.items()}))
