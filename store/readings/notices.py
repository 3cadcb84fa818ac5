"""The pages of documents that are blank, or that could not be read well."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from store.tables import StoredDocument, StoredPage


@dataclass(frozen=True)
class NoticeCount:
    """A notice in English, how many of a document's pages have it, and the first of them."""

    message: str
    count: int
    first_page: int


def of_documents(
    session: Session, documents: Sequence[StoredDocument]
) -> dict[str, list[NoticeCount]]:
    """Return the notices of each document, by its id. An approved page's have been dealt with."""
    found: dict[str, list[NoticeCount]] = {document.id: [] for document in documents}
    first_page = func.min(StoredPage.number)
    rows = session.execute(
        select(StoredPage.document_id, StoredPage.notice, func.count(), first_page)
        .where(StoredPage.document_id.in_(found), StoredPage.notice.is_not(None))
        .where(StoredPage.review != "approved")
        .group_by(StoredPage.document_id, StoredPage.notice)
        .order_by(first_page)
    )
    for document_id, message, count, number in rows:
        found[document_id].append(NoticeCount(message or "", count, number))
    return found
