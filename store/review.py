"""Corrections and verdicts. Each names the revision that its reviewer was looking at."""

from collections.abc import Sequence

import msgspec
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from core.errors import AkhbarError, ConflictError
from core.review.corrections import Correction
from store import results
from store.database import Now
from store.documents import Filters
from store.tables import StoredCorrection, StoredDocument, StoredPage, User

VERDICTS = ("unreviewed", "approved", "rejected")


def queue(
    session: Session, viewer: User, verdict: str, filters: Filters, page: int, per_page: int
) -> tuple[list[tuple[StoredPage, StoredDocument]], int]:
    """The least confident pages first, and how many there are in all."""
    where = StoredPage.review == verdict, *filters.conditions(viewer)
    rows = session.execute(
        select(StoredPage, StoredDocument)
        .join(StoredDocument)
        .where(*where)
        .order_by(StoredPage.confidence, StoredPage.document_id, StoredPage.number)
        .offset((page - 1) * per_page)
        .limit(per_page)
    )
    total = select(func.count()).select_from(StoredPage).join(StoredDocument).where(*where)
    return [(row, document) for row, document in rows], session.scalars(total).one()


def history(session: Session, row: StoredPage) -> Sequence[StoredCorrection]:
    own = StoredCorrection.document_id == row.document_id, StoredCorrection.page == row.number
    return session.scalars(
        select(StoredCorrection).where(*own).order_by(StoredCorrection.id.desc())
    ).all()


def open_for_change(
    session: Session, document: StoredDocument, number: int, revision: int
) -> StoredPage:
    """The caller holds the document's lock."""
    row = results.page_row(session, document, number)
    if row.revision != revision:
        raise ConflictError(
            "Someone else has changed this page. It now shows their change; please make yours again."
        )
    return row


def correct(
    session: Session, document: StoredDocument, row: StoredPage, user: User, correction: Correction
) -> None:
    change = msgspec.json.encode(correction).decode()
    session.add(
        StoredCorrection(document_id=document.id, page=row.number, user_id=user.id, change=change)
    )
    _follow(session, document, row)


def undo(session: Session, document: StoredDocument, row: StoredPage, user: User) -> None:
    """Take back the page's latest correction. Later ones may build on earlier ones, so only that."""
    if not (active := results.active_corrections(session, row)):
        raise AkhbarError("There is nothing to undo.")
    active[-1].undone_at, active[-1].undone_by = session.scalar(select(Now())), user.id
    _follow(session, document, row)


def _follow(session: Session, document: StoredDocument, row: StoredPage) -> None:
    results.note_change(row, results.current(session, row))
    results.save_articles(
        session,
        document,
        results.summarized(session, document, results.articles_of(session, document.id)),
    )


def judge(session: Session, row: StoredPage, user: User, verdict: str) -> None:
    if verdict not in VERDICTS:
        raise AkhbarError(f"The state must be one of: {', '.join(VERDICTS)}.")
    row.review, row.reviewer_id, row.reviewed_at = verdict, user.id, session.scalar(select(Now()))
    row.revision += 1
