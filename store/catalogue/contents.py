"""The stories and items of an issue's pages."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.articles.jumps import Links
from store.catalogue.issues import PLACEMENT_OF_ARTICLE, IssuePage
from store.readings import stories, story_links
from store.tables import EntryKind, Placement, StoredArticle, User

# A story with no headline is listed by this many of its first words.
OPENING_WORDS = 10


@dataclass(frozen=True)
class Contents:
    """The rows of some pages by the pages' keys, and the links between them."""

    rows: dict[tuple[str, int], list[StoredArticle]]
    links: Links[StoredArticle]

    def stories_on(self, page: IssuePage) -> list[StoredArticle]:
        """Return a page's stories and parts of stories, in reading order."""
        return [row for row in self.rows[page.key] if row.kind == EntryKind.STORY]

    def whole_stories(self, pages: Sequence[IssuePage]) -> list[list[StoredArticle]]:
        """Return the parts of each story that starts on these pages."""
        rows = (row for page in pages for row in self.stories_on(page))
        return [self.links.parts_from(row) for row in rows if row not in self.links.starts]


def of_pages(session: Session, issue_id: str, viewer: User, pages: Sequence[IssuePage]) -> Contents:
    """Return what is on these pages of an issue, which the viewer may see."""
    rows: dict[tuple[str, int], list[StoredArticle]] = defaultdict(list)
    keys, numbers = {page.key for page in pages}, [page.placement.number for page in pages]
    query = select(StoredArticle).join(Placement, PLACEMENT_OF_ARTICLE)
    query = query.where(
        Placement.issue_id == issue_id,
        Placement.document_id.in_({page.document.id for page in pages}),
        Placement.number.between(min(numbers, default=0), max(numbers, default=0)),
    )
    found = [row for row in session.scalars(query) if (row.document_id, row.page) in keys]
    for row in sorted(found, key=lambda row: row.position):
        rows[row.document_id, row.page].append(row)
    links, here = story_links.links_of(session, found, story_links.seen_by(viewer)), set(found)
    return Contents(rows, Links([link for link in links.rests.items() if here.issuperset(link)]))


def name_of(row: StoredArticle) -> str:
    """Return a row's headline or, if it has none, its first words."""
    if row.headline:
        return row.headline
    words = stories.unpacked(row).text.split()
    return " ".join(words[:OPENING_WORDS]) + ("…" if len(words) > OPENING_WORDS else "")
