"""The articles of many documents, for digests and spreadsheets."""

from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.document import Article
from core.files.packing import unpack
from store.documents import Filters
from store.tables import StoredArticle, StoredDocument, User


def articles(
    session: Session, viewer: User, filters: Filters
) -> Iterator[tuple[StoredDocument, Article]]:
    """By date, then paper, then reading order."""
    order = (
        StoredDocument.date,
        StoredDocument.title,
        StoredDocument.created_at,
        StoredDocument.id,
        StoredArticle.position,
    )
    query = (
        select(StoredDocument, StoredArticle.packed)
        .join(StoredArticle)
        .where(*filters.conditions(viewer))
        .order_by(*order)
    )
    with session.execute(query, execution_options={"yield_per": 200}) as rows:
        yield from ((document, unpack(packed, Article)) for document, packed in rows)
