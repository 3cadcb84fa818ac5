"""Finish a document whose pages have been read: give it its status, and place and link its pages."""

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from core.articles.jumps import MAX_PAGES_APART
from store.archive import placing
from store.database import Database, Now
from store.job_queue import jobs
from store.job_queue.jobs import State
from store.linking import links
from store.pacing import Pacer
from store.tables import Job, Placement, Status, StoredDocument, StoredPage


def link_in_steps(database: Database, document: StoredDocument) -> None:
    """Place a long document that has been read, and link it a few pages in each transaction.

    Summarising all its jumps in `complete` would keep other writers waiting.
    """
    if document.page_count <= MAX_PAGES_APART:
        return
    with database.write() as session:
        jobs.lock_document(session, document.id)
        is_read = exists().where(StoredPage.document_id == document.id)
        if not (
            session.scalar(select(is_read)) and (locked := session.get(StoredDocument, document.id))
        ):
            return
        locked.has_result = True
        placing.place(session, [locked], link=False)
        own = select(Placement.issue_id, Placement.number).filter_by(document_id=document.id)
        steps = {(issue_id, n // MAX_PAGES_APART): n for issue_id, n in session.execute(own)}
    pacer = Pacer(database)
    for number in sorted(steps.values()):
        pacer.let_others_write()
        with database.write() as session:
            placing.lock_issues(session)
            links.relink(session, [document.id], number)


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
