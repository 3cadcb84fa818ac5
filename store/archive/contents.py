"""The stories and items of an issue's pages."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from store.archive.issues import PLACEMENT_OF_ARTICLE, IssuePage
from store.readings import stories, whole_stories
from store.tables import EntryKind, Placement, StoredArticle, User

# A story with no headline is listed by this many of its first words.
OPENING_WORDS = 10


@dataclass(frozen=True)
class Contents:
    """The rows of some pages by the pages' keys, and the next and previous parts by a row's id."""

    rows: dict[tuple[str, int], list[StoredArticle]]
    rests: dict[int, StoredArticle]
    starts: dict[int, StoredArticle]

    def stories_on(self, page: IssuePage) -> list[StoredArticle]:
        """Return a page's stories and parts of stories, in reading order."""
        return [row for row in self.rows[page.key] if row.kind == EntryKind.STORY]

    def chain_from(self, row: StoredArticle) -> list[StoredArticle]:
        """Return a story's parts from this one on."""
        chain = [row]
        while (rest := self.rests.get(chain[-1].id)) and rest not in chain:
            chain.append(rest)
        return chain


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
    by_id, by_key = {r.id: r for r in found}, {(r.document_id, r.key): r for r in found}
    pairs = [(row, by_key.get((row.document_id, row.continued_in or ""))) for row in found]
    jumps = whole_stories.jumps_between_files(session, issue_id, viewer)
    pairs += [(by_id[start], by_id.get(rest)) for start, rest in jumps.items() if start in by_id]
    return Contents(
        rows,
        {start.id: rest for start, rest in pairs if rest},
        {rest.id: start for start, rest in pairs if rest},
    )


def name_of(row: StoredArticle) -> str:
    """Return a row's headline or, if it has none, its first words."""
    if row.headline:
        return row.headline
    words = stories.unpacked(row).text.split()
    return " ".join(words[:OPENING_WORDS]) + ("…" if len(words) > OPENING_WORDS else "")
