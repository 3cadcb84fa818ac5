"""A story that is merged or linked with a marked one borrows its tone, until they are apart again.

A row's `tone_from` is the permanent id of the lender.
"""

from collections.abc import Sequence

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from store.access import NOT_DELETED
from store.tables import StoredArticle, StoredDocument


def borrow(row: StoredArticle, lender: StoredArticle) -> None:
    """Give a row the tone of another, in place of its own."""
    row.tone = lender.tone
    row.tone_from = (lender.tone_from or lender.permanent_id) if lender.tone else None


def give_back(rows: Sequence[StoredArticle], lender_id: str) -> None:
    """Take the tone from those of the rows that borrowed it from this story."""
    for row in rows:
        if row.tone_from == lender_id:
            row.tone = row.tone_from = None


def share_among(session: Session, parts: Sequence[StoredArticle]) -> None:
    """Give a story's unmarked parts its tone, and take back what came from a former part."""
    lenders = {row.tone_from for row in parts if row.tone_from}
    for lender_id in lenders - {row.permanent_id for row in parts}:
        of_lender = StoredArticle.permanent_id == lender_id
        its_file = StoredDocument.id == StoredArticle.document_id
        if session.scalar(select(exists().where(of_lender, its_file, NOT_DELETED))):
            give_back(parts, lender_id)
    if marked := next((row for row in parts if row.tone), None):
        for row in parts:
            if not row.tone:
                borrow(row, marked)
