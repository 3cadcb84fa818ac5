"""Finish a document whose pages have been read: join its stories, and note what its mastheads say."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from store.archive import placing
from store.database import Database, Now
from store.readings import links, pages, stories
from store.readings.summaries import summarize_again
from store.submissions import jobs
from store.submissions.jobs import State
from store.tables import Job, Status, StoredDocument, StoredPage


def join_stories(database: Database, document: StoredDocument) -> None:
    """Decide the links of the whole document, and store each change in a short transaction."""
    while pages.refresh_one(database, document.id):
        pass
    with database.read() as session:
        own = StoredPage.document_id == document.id
        revisions = dict(
            session.execute(select(StoredPage.number, StoredPage.revision).where(own)).all()
        )
        rows = {row.key: row for row in stories.rows_of(session, document.id, stories.IS_STORY)}
        wanted = links.joined(session, document, list(rows.values()))
    for article in wanted:
        row, rest = rows[article.id], rows.get(article.continued_in or "")
        if (row.continued_in, row.continues_elsewhere) == (
            article.continued_in,
            article.continues_elsewhere,
        ):
            continue
        with database.write() as session:
            jobs.lock_document(session, document.id)
            # A page that has been corrected meanwhile has had its links decided afresh.
            ends = {row.page, rest.page if rest else row.page}
            if any(
                _revision(session, document, number) != revisions.get(number) for number in ends
            ):
                continue
            if start := stories.story_row(session, document.id, article.id):
                following = stories.story_row(session, document.id, article.continued_in)
                stale = links.set_continuation(session, start, following)
                start.continues_elsewhere = article.continues_elsewhere
                summarize_again(session, document, stale)


def _revision(session: Session, document: StoredDocument, number: int) -> int | None:
    query = select(StoredPage.revision).filter_by(document_id=document.id, number=number)
    return session.scalar(query)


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
