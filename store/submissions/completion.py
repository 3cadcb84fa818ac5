"""Finish a document whose pages have been read: give it its status, and place and link its pages."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from store.archive import placing
from store.database import Now
from store.submissions.jobs import State
from store.tables import Job, Status, StoredDocument


def complete(session: Session, document: StoredDocument) -> None:
    """Give a document its final status. A page that failed keeps any earlier reading."""
    failed, document.finished_at = session.execute(
        select(func.count(), Now()).where(Job.document_id == document.id, Job.state == State.FAILED)
    ).one()
    document.has_result = document.has_result or failed < document.page_count
    if not document.has_result:
        document.status = Status.FAILED
    else:
        document.status = Status.PARTIAL if failed else Status.DONE
    placing.place(session, [document])
