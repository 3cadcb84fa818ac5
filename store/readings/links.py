"""Keep the links between the parts of stories that go on on another page.

Whatever changes a link returns the keys of the articles whose summaries are then out of date.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.articles.jumps import MAX_PAGES_APART, join_jumps
from core.document import Article, Page
from core.furniture.file_names import read_file_name
from core.furniture.page_numbers import printed_number
from core.furniture.pointers import find_pointer
from store.readings import stories
from store.readings.summaries import as_assembled
from store.tables import StoredArticle, StoredDocument, StoredPage

# After a change to one page, a part that prints no pointer is looked for within this many pages.
UNMARKED_PAGES_APART = 24
# No issue has more pages.
MAX_ISSUE_PAGES = 200
# A pointer back to the story's start may stand within this many characters of the text's start.
OPENING = 60


def link_evidence(article: Article) -> tuple[object, ...]:
    """Return what an article's links mainly rest on. Other changes leave them as they are."""
    return article.headline, article.jump, has_pointer(article), article.linked_to, article.unlinked


def has_pointer(article: Article) -> bool:
    texts = (article.headline or "", *article.extras[:2], article.text[:OPENING])
    return bool(article.jump or any(find_pointer(text) for text in texts))


def _first_number(document: StoredDocument, labels: Iterable[str | None]) -> int | None:
    """Return the number from which a file's pages are counted, in place of what they print."""
    is_printed = any(map(printed_number, labels))
    given = printed_number(document.given_first_page)
    return given or (None if is_printed else read_file_name(document.filename).page)


def joined(
    session: Session, document: StoredDocument, rows: Sequence[StoredArticle]
) -> list[Article]:
    """Return the articles of these rows, in reading order, with the links that they should have."""
    if not rows:
        return []
    found = session.execute(
        select(StoredPage.number, StoredPage.label, StoredPage.date).where(
            StoredPage.document_id == document.id,
            StoredPage.number.between(
                rows[0].page - MAX_PAGES_APART, rows[-1].page + MAX_PAGES_APART
            ),
        )
    ).all()
    first = _first_number(document, (page.label for page in found))
    pages = [
        Page(number, 1, 1, label=str(first + number - 1) if first else label, date=date)
        for number, label, date in found
    ]
    articles = [as_assembled(stories.unpacked(row)) for row in rows]
    # Nothing is guessed for a story that a reviewer linked, be it to one in another file.
    return join_jumps([replace(a, unlinked=True) if a.linked_to else a for a in articles], pages)


def link_first_issue(session: Session, document: StoredDocument) -> set[str]:
    """Decide afresh the links among a file's first pages, which have been given other numbers."""
    early = StoredArticle.page <= MAX_ISSUE_PAGES, stories.IS_STORY
    rows = {row.key: row for row in stories.rows_of(session, document.id, *early)}
    stale: set[str] = set()
    for wanted in joined(session, document, list(rows.values())):
        start = rows[wanted.id]
        if start.continued_in is None or start.continued_in in rows:
            stale |= set_continuation(session, start, rows.get(wanted.continued_in or ""))
            start.continues_elsewhere = wanted.continues_elsewhere
    return stale


def unlink(session: Session, row: StoredArticle) -> set[str]:
    """Cut an article off from the parts before and after it."""
    stale = set_continuation(session, row, None)
    if start := stories.story_row(session, row.document_id, row.continued_from):
        stale |= set_continuation(session, start, None)
    return stale


def set_continuation(
    session: Session, start: StoredArticle, rest: StoredArticle | None
) -> set[str]:
    """Make `rest` the next part after `start`, undoing the links that this replaces."""
    if start.continued_in == (rest.key if rest else None):
        return set()
    stale = {start.key}
    if earlier_rest := stories.story_row(session, start.document_id, start.continued_in):
        earlier_rest.continued_from = None
        stale.add(earlier_rest.key)
    start.continued_in, start.continues_elsewhere = None, True
    if rest is None:
        return stale
    if rival := stories.story_row(session, start.document_id, rest.continued_from):
        stale |= set_continuation(session, rival, None)
    # A story never runs in a circle.
    if start not in stories.chain_of(session, rest):
        start.continued_in, start.continues_elsewhere = rest.key, False
        rest.continued_from = start.key
    return stale


def link_page(session: Session, document: StoredDocument, number: int) -> set[str]:
    """Decide afresh the links to and from one page, and leave those between other pages."""
    rows = {row.key: row for row in _candidates(session, document.id, number)}
    own = {key for key, row in rows.items() if row.page == number}
    stale: set[str] = set()
    for wanted in joined(session, document, list(rows.values())):
        start, rest = rows[wanted.id], rows.get(wanted.continued_in or "")
        if own.isdisjoint((start.key, start.continued_in, wanted.continued_in)):
            if start.continued_in is None and rest is None:
                start.continues_elsewhere = wanted.continues_elsewhere
            continue
        # Only a reviewer's word takes a part away from a story on other pages.
        if rest and start.linked_to != rest.key:
            if start.key not in own and start.continued_in not in (None, *own):
                continue
            if rest.key not in own and rest.continued_from not in (None, *own):
                rest = None
        stale |= set_continuation(session, start, rest)
        if rest is None:
            start.continues_elsewhere = wanted.continues_elsewhere or bool(wanted.continued_in)
    return stale


def _candidates(session: Session, document_id: str, number: int) -> list[StoredArticle]:
    """Return a page's stories and those that may be linked to them, in reading order."""

    def within(pages: int) -> list[StoredArticle]:
        near = StoredArticle.page.between(number - pages, number + pages)
        return stories.rows_of(session, document_id, near, stories.IS_STORY)

    own = within(0)
    near = StoredArticle.page.between(number - MAX_PAGES_APART, number + MAX_PAGES_APART)
    named = [key for row in own for key in (row.continued_in, row.continued_from, row.linked_to)]
    rows = {
        *own,
        *stories.rows_with_keys(session, document_id, named),
        *stories.rows_of(session, document_id, StoredArticle.has_pointer == True, near),  # noqa: E712
        *stories.rows_of(session, document_id, StoredArticle.linked_to.in_([r.key for r in own])),
    }
    if any(row.has_pointer and not (row.continued_in or row.continued_from) for row in own):
        rows.update(within(UNMARKED_PAGES_APART))
    return sorted(rows, key=lambda row: (row.page, row.position))
