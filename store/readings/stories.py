"""Look up stored stories and items. Nothing here costs more in a longer document."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from core.document import Article, Item, ItemKind
from core.errors import NotFoundError
from core.files.packing import unpack
from core.script.one_line import one_line
from store.tables import EntryKind, StoredArticle

IS_STORY = StoredArticle.kind == EntryKind.STORY


def unpacked(row: StoredArticle) -> Article:
    """Return the article that a row holds, with its present links to other pages."""
    return replace(
        unpack(row.packed, Article),
        continued_in=row.continued_in,
        continued_from=row.continued_from,
        continues_elsewhere=row.continues_elsewhere,
    )


def as_item(row: StoredArticle) -> Item:
    """Return the advert, table or photograph that a row holds."""
    held = unpack(row.packed, Article)
    return Item(held.id, held.page, ItemKind(row.kind), held.block_ids, held.text)


def rows_of(session: Session, document_id: str, *which: ColumnElement[bool]) -> list[StoredArticle]:
    """Return those of a document's rows that meet the conditions, in reading order."""
    query = select(StoredArticle).where(StoredArticle.document_id == document_id, *which)
    # Asked to sort, a database may walk the whole document in page order to find one key.
    return sorted(session.scalars(query), key=lambda row: (row.page, row.position))


def rows_with_keys(
    session: Session, document_id: str, keys: Iterable[str | None]
) -> list[StoredArticle]:
    wanted = {key for key in keys if key}
    return rows_of(session, document_id, StoredArticle.key.in_(wanted)) if wanted else []


def story_row(session: Session, document_id: str, key: str | None) -> StoredArticle | None:
    rows = rows_with_keys(session, document_id, [one_line(key or "")])
    return next((row for row in rows if row.kind == EntryKind.STORY), None)


def chain_of(session: Session, row: StoredArticle) -> list[StoredArticle]:
    """Return the rows of all the parts of this row's story, the first part first."""
    chain = [row]
    while earlier := story_row(session, row.document_id, chain[0].continued_from):
        chain.insert(0, earlier)
    while later := story_row(session, row.document_id, chain[-1].continued_in):
        chain.append(later)
    return chain


def article(session: Session, document_id: str, key: str) -> Article | None:
    """Return the article with this id in the JSON result, if there is one."""
    row = story_row(session, document_id, key)
    return unpacked(row) if row else None


def articles_on_page(session: Session, document_id: str, number: int) -> list[Article]:
    """Return a page's articles in reading order, with their summaries."""
    rows = rows_of(session, document_id, StoredArticle.page == number, IS_STORY)
    return [unpacked(row) for row in rows]


def items_on_page(session: Session, document_id: str, number: int) -> list[Item]:
    """Return a page's adverts, tables and photographs in reading order."""
    is_item = StoredArticle.kind.in_(list(ItemKind))
    return list(map(as_item, rows_of(session, document_id, StoredArticle.page == number, is_item)))


def summary_lengths(session: Session, document_id: str, number: int) -> dict[str, int]:
    """Return the number of sentences that users chose for the summaries of a page, by article id."""
    rows = rows_of(session, document_id, StoredArticle.page == number)
    return {row.key: row.summary_sentences for row in rows if row.summary_sentences}


def linked_articles(
    session: Session, document_id: str, articles: Sequence[Article]
) -> dict[str, Article]:
    """Return, by id, the parts on other pages that these articles continue from or in."""
    keys = [key for part in articles for key in (part.continued_from, part.continued_in)]
    return {row.key: unpacked(row) for row in rows_with_keys(session, document_id, keys)}


def parts_of(session: Session, document_id: str, article_id: str) -> list[Article]:
    """Return all the parts of the story that an article belongs to, the first one first."""
    if (row := story_row(session, document_id, article_id)) is None:
        raise NotFoundError("There is no such article.")
    return [unpacked(part) for part in chain_of(session, row)]
