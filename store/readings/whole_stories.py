"""A story with all its parts, also those in other files of its issue.

Links inside a file are stored. Links between files are found when they are asked for, among the
pages that the viewer may see, so they are never out of date and never show a private page. Search
keeps a copy of some in `file_jumps`. A reviewer's link to another file names a permanent id.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.articles.jumps import find_continuations
from core.document import Article, Page, ReadPage
from core.errors import NotFoundError
from core.options import Length
from core.summarize.stories import summarize_story, without_summary
from store.access import visible_to
from store.archive import issues
from store.archive.issues import PLACEMENT_OF_ARTICLE, IssuePage
from store.readings import permanent_ids, stories
from store.readings.links import MAX_ISSUE_PAGES
from store.tables import EntryKind, Placement, StoredArticle, StoredDocument, User


@dataclass(frozen=True)
class Part:
    """A story's part on one page, or an item, with its file and its page's paper, date and label."""

    document: StoredDocument
    row: StoredArticle
    placement: Placement


def find(session: Session, permanent_id: str, viewer: User) -> Part:
    """Return the part with this id or, after a merge or a new reading, the one in its place."""
    row = permanent_ids.resolve(session, permanent_id)
    own = select(StoredDocument).where(StoredDocument.has_result, visible_to(viewer))
    document = session.scalar(own.where(StoredDocument.id == row.document_id)) if row else None
    if row is None or document is None:
        raise NotFoundError("There is no such article.")
    return part_of(session, row)


def parts_of(session: Session, row: StoredArticle, viewer: User) -> list[Part]:
    """Return the parts of a row's story in order. The caller has checked that this row is visible."""
    chain = stories.chain_of(session, row)
    placement = session.get_one(Placement, (row.document_id, row.page))
    if row.kind == EntryKind.STORY and placement.issue_id:
        rests = jumps_between_files(session, placement.issue_id, viewer)
        starts = {rest: start for start, rest in rests.items()}
        while chain[0].id in starts and starts[chain[0].id] not in [one.id for one in chain]:
            chain = _chain_with(session, starts[chain[0].id]) + chain
        while chain[-1].id in rests and rests[chain[-1].id] not in [one.id for one in chain]:
            chain += _chain_with(session, rests[chain[-1].id])
    return [part_of(session, one) for one in chain]


def summarized(parts: Sequence[Part]) -> Article:
    """Return a story's first part, with the summary and key phrases of the whole."""
    first = parts[0]
    if all(part.document.id == first.document.id for part in parts):
        return stories.unpacked(first.row)
    chosen = first.row.summary_sentences
    length = Length(sentences=chosen) if chosen else first.document.length
    return summarize_story([without_summary(stories.unpacked(part.row)) for part in parts], length)


def jumps_between_files(session: Session, issue_id: str, viewer: User) -> dict[int, int]:
    """Return the row in another file of the issue that each row goes on in, both by their ids."""
    known: dict[tuple[str, int], dict[int, int]] = session.info.setdefault("jumps", {})
    if (issue_id, viewer.id) not in known:
        pages = issues.pages_of(session, issue_id, viewer)
        is_divided = len({page.document.id for page in pages}) > 1
        # More pages than any issue has are a year's clippings, between which nothing jumps.
        is_joined = is_divided and len(pages) <= MAX_ISSUE_PAGES
        known[issue_id, viewer.id] = _find_jumps(session, issue_id, pages) if is_joined else {}
    return known[issue_id, viewer.id]


def _find_jumps(session: Session, issue_id: str, pages: Sequence[IssuePage]) -> dict[int, int]:
    in_issue = select(StoredArticle).join(Placement, PLACEMENT_OF_ARTICLE)
    in_issue = in_issue.where(Placement.issue_id == issue_id, stories.IS_STORY)
    may_jump = StoredArticle.has_pointer | StoredArticle.linked_to.is_not(None)
    pointers = in_issue.with_only_columns(StoredArticle.id).where(may_jump)
    if session.scalar(pointers.limit(1)) is None:
        return {}
    rows = {str(row.id): row for row in session.scalars(in_issue)}
    ids = {(row.document_id, row.key): name for name, row in rows.items()}
    on_page: defaultdict[tuple[str, int], list[Article]] = defaultdict(list)
    for name, row in sorted(rows.items(), key=lambda entry: entry[1].position):
        # The keys repeat from file to file. A stored link is passed on as settled.
        linked_to = ids.get((row.document_id, row.continued_in or ""))
        if row.linked_to and not linked_to:
            rest = permanent_ids.resolve(session, row.linked_to)
            linked_to = str(rest.id) if rest else None
        article = stories.unpacked(row)
        is_settled = article.unlinked or bool(row.linked_to)
        article = replace(article, id=name, linked_to=linked_to, unlinked=is_settled)
        on_page[row.document_id, row.page].append(article)
    read = [
        ReadPage(Page(order, 1, 1, label=page.placement.label), tuple(on_page[page.key]))
        for order, page in enumerate(pages, 1)
    ]
    pairs = ((rows[a.article], rows[b.article]) for a, b in find_continuations(read).items())
    return {
        start.id: rest.id
        for start, rest in pairs
        if start.document_id != rest.document_id and not (start.continued_in or rest.continued_from)
    }


def forget_jumps(session: Session) -> None:
    """Drop the jumps that the session remembers, as their issue has changed."""
    session.info.pop("jumps", None)


def _chain_with(session: Session, row_id: int) -> list[StoredArticle]:
    return stories.chain_of(session, session.get_one(StoredArticle, row_id))


def part_of(session: Session, row: StoredArticle) -> Part:
    """Return a row with its file and its placement."""
    document = session.get_one(StoredDocument, row.document_id)
    return Part(document, row, session.get_one(Placement, (document.id, row.page)))
