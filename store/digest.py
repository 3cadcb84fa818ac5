"""The articles of many documents, for digests and spreadsheets."""

from collections.abc import Iterator

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from core.document import Article, Item
from store import links, stories
from store.documents import Filters
from store.tables import EntryKind, StoredArticle, StoredDocument, StoredPage, User


def articles(
    session: Session, viewer: User, filters: Filters
) -> Iterator[tuple[StoredDocument, Article]]:
    """Yield the stories by date, then paper, then reading order. Undated documents come last."""
    for document, row, _ in _rows(session, viewer, filters, stories.IS_STORY):
        yield document, stories.unpacked(row)


def articles_and_items(
    session: Session, viewer: User, filters: Filters
) -> Iterator[tuple[StoredDocument, Article | Item, str | None]]:
    """Yield the stories and items in the same order, each with its page's printed number."""
    for document, row, label in _rows(
        session, viewer, filters, StoredArticle.kind != EntryKind.OTHER
    ):
        entry = stories.unpacked(row) if row.kind == EntryKind.STORY else stories.as_item(row)
        yield document, entry, links.printed_label(document, row.page, label)


def _rows(
    session: Session, viewer: User, filters: Filters, which: ColumnElement[bool]
) -> Iterator[tuple[StoredDocument, StoredArticle, str | None]]:
    its_page = (StoredPage.document_id == StoredDocument.id) & (
        StoredPage.number == StoredArticle.page
    )
    query = (
        select(StoredDocument, StoredArticle, StoredPage.label)
        .select_from(StoredDocument)
        .join(StoredArticle)
        .outerjoin(StoredPage, its_page)
        .where(which, StoredDocument.has_result, *filters.conditions(viewer))
        .order_by(
            StoredDocument.date.nulls_last(),
            StoredDocument.title.nulls_last(),
            StoredDocument.created_at,
            StoredDocument.id,
            StoredArticle.page,
            StoredArticle.position,
        )
    )
    with session.execute(query, execution_options={"yield_per": 200}) as rows:
        yield from ((document, row, label) for document, row, label in rows)
