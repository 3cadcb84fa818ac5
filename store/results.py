"""What was read: pages as the machine saw them and as corrected, and the articles over them."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from core.articles.jumps import join_jumps
from core.document import Article, Document, Page, ReadPage, unread_page
from core.errors import ConflictError, NotFoundError
from core.files.packing import LazyPages, pack, unpack
from core.review import corrections
from core.review.retyping import reread
from core.summarize.stories import stories, summarize_story
from store import search
from store.database import Database, Now
from store.jobs import State
from store.progress import first_error
from store.tables import (
    HAS_RESULT,
    Job,
    Status,
    StoredArticle,
    StoredCorrection,
    StoredDocument,
    StoredPage,
)


def active_corrections(session: Session, row: StoredPage) -> Sequence[StoredCorrection]:
    table = StoredCorrection
    own = table.document_id == row.document_id, table.page == row.number, table.undone_at.is_(None)
    return session.scalars(select(table).where(*own).order_by(table.id)).all()


def current(session: Session, row: StoredPage) -> ReadPage:
    changes = [corrections.parse(stored.change) for stored in active_corrections(session, row)]
    return corrections.corrected(unpack(row.machine, ReadPage), changes)


def page_row(session: Session, document: StoredDocument, number: int) -> StoredPage:
    row = (
        session.get(StoredPage, (document.id, number))
        if 0 < number <= document.page_count
        else None
    )
    if row is None:
        raise NotFoundError("That page has not been read.")
    return row


def note_change(row: StoredPage, read: ReadPage) -> None:
    confidence = read.page.confidence
    # A blank page needs no review, and an unreadable one needs it first.
    if confidence is None:
        confidence = float(
            read.page.notice is None or read.page.notice.code in ("blank", "picture_only")
        )
    row.articles, row.confidence, row.revision = (
        pack(read.articles),
        confidence,
        (row.revision or 0) + 1,
    )


def save_page(session: Session, document_id: str, read: ReadPage, packed: bytes) -> None:
    """`packed` is `read` packed, which is too slow to do inside a transaction."""
    row = session.get(StoredPage, (document_id, read.page.number))
    if row is None:
        session.add(row := StoredPage(document_id=document_id, number=read.page.number))
    elif row.review == "approved":
        return
    elif changes := [
        corrections.parse(stored.change) for stored in active_corrections(session, row)
    ]:
        old = unpack(row.machine, ReadPage)
        before = {line.id: line for line in old.page.lines}
        keep = [
            line.id
            for line in corrections.corrected(old, changes).page.lines
            if line.words != before[line.id].words
        ]
        machine = reread(old, read, keep)
        read, packed = corrections.corrected(machine, changes), pack(machine)
    page = read.page
    row.machine, row.rotation, row.date, row.notice = (
        packed,
        page.rotation,
        page.date,
        page.notice.message if page.notice else None,
    )
    note_change(row, read)


def articles_of(session: Session, document_id: str) -> list[Article]:
    packed = session.scalars(
        select(StoredArticle.packed)
        .where(StoredArticle.document_id == document_id)
        .order_by(StoredArticle.position)
    )
    return [unpack(data, Article) for data in packed]


def summarized(
    session: Session, document: StoredDocument, known: Sequence[Article]
) -> list[Article]:
    """The pages' articles, joined and summarised. Known summaries of unchanged stories are reused."""
    packed = session.scalars(
        select(StoredPage.articles)
        .where(StoredPage.document_id == document.id)
        .order_by(StoredPage.number)
    )
    articles = join_jumps(
        [article for data in packed for article in unpack(data, tuple[Article, ...])]
    )
    old, new = {article.id: article for article in known}, {}
    for parts in stories(articles):
        unchanged = all(
            part.id in old and part == replace(old[part.id], summary=(), sentences=(), keywords=())
            for part in parts
        )
        new[parts[0].id] = (
            old[parts[0].id] if unchanged else summarize_story(parts, document.length)
        )
    return [new.get(article.id, article) for article in articles]


def save_articles(session: Session, document: StoredDocument, articles: Sequence[Article]) -> None:
    rows = {
        row.key: row
        for row in session.scalars(
            select(StoredArticle).where(StoredArticle.document_id == document.id)
        )
    }
    changed = []
    for position, article in enumerate(articles):
        row = rows.pop(article.id, None) or StoredArticle(document_id=document.id, key=article.id)
        row.position = position
        if row.packed != (packed := pack(article)):
            row.packed = packed
            changed.append((row, article))
            session.add(row)
    session.flush()
    if rows:
        session.execute(
            delete(StoredArticle).where(StoredArticle.id.in_([row.id for row in rows.values()]))
        )
    search.index(session, [(row.id, article) for row, article in changed])


def complete(session: Session, document: StoredDocument, known: Sequence[Article]) -> None:
    save_articles(session, document, summarized(session, document, known))
    failed = session.scalars(
        select(func.count()).where(Job.document_id == document.id, Job.state == State.FAILED)
    ).one()
    document.status = (
        Status.DONE
        if not failed
        else Status.FAILED
        if failed == document.page_count
        else Status.PARTIAL
    )
    dated = select(StoredPage.date).where(
        StoredPage.document_id == document.id, StoredPage.date.is_not(None)
    )
    document.date = document.date or session.scalar(dated.order_by(StoredPage.number).limit(1))
    document.finished_at = session.scalar(select(Now()))


def load_page(session: Session, document: StoredDocument, number: int) -> Page:
    if row := session.get(StoredPage, (document.id, number)):
        return current(session, row).page
    error = session.scalar(
        select(Job.error).where(Job.document_id == document.id, Job.page == number)
    )
    return unread_page(number, error or "The page has not been read.").page


def load(database: Database, document: StoredDocument) -> Document:
    """The result with corrections applied. Pages are fetched as they are needed."""

    def fetch(number: int) -> Page:
        with database.read() as session:
            return load_page(session, document, number)

    with database.read() as session:
        # A document that is being read again still has its earlier result.
        read = session.scalars(
            select(func.count()).where(StoredPage.document_id == document.id)
        ).one()
        articles = articles_of(session, document.id)
        if document.status not in HAS_RESULT and not (read == document.page_count and articles):
            raise ConflictError(
                first_error(session, document)
                or f"There is no result, as the document is {document.status}."
            )
    return Document(
        LazyPages(document.page_count, fetch), tuple(articles), document.title, document.date
    )
