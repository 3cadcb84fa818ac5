"""Stored pages: the machine's reading of each, and the page as its corrections leave it."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from core.document import Page, ReadPage, unread_page
from core.errors import NotFoundError
from core.review import corrections
from core.review.doubt import layout_confidence
from core.review.rereading import keep_corrections
from core.translatable import translatable
from store.database import Database
from store.readings import stories
from store.readings.entries import Entry, entries_of, save_entries
from store.readings.page_packing import pack_assembly, pack_reading, unpack_assembly, unpack_reading
from store.searching import search_index
from store.submissions import jobs
from store.tables import Job, StoredArticle, StoredCorrection, StoredDocument, StoredPage

if TYPE_CHECKING:
    from core.recognize.page_reading import PageReading

# Raise this when what is derived from a page changes, such as its search keys. The running service
# then refreshes every stored page.
FORMAT = 2
NOT_READ = translatable("The page has not been read.")


def page_row(session: Session, document: StoredDocument, number: int) -> StoredPage:
    """Return the row of a page that has been read."""
    is_page = 0 < number <= document.page_count
    if not (is_page and (row := session.get(StoredPage, (document.id, number)))):
        raise NotFoundError("That page has not been read.")
    return row


def active_corrections(session: Session, row: StoredPage) -> Sequence[StoredCorrection]:
    """Return the page's corrections that have not been undone, oldest first."""
    own = {"document_id": row.document_id, "page": row.number, "undone_at": None}
    query = select(StoredCorrection).filter_by(**own).order_by(StoredCorrection.id)
    return session.scalars(query).all()


def machine_reading(row: StoredPage) -> ReadPage:
    """Return the page as the machine read and assembled it."""
    return unpack_assembly(row.machine)


def reading_before_assembly(row: StoredPage) -> "PageReading | None":
    """Return what the page was assembled from, unless the release that read it did not keep that."""
    return unpack_reading(row.reading, machine_reading(row)) if row.reading else None


def current(session: Session, row: StoredPage) -> ReadPage:
    """Return the page with its corrections applied."""
    return corrections.corrected(machine_reading(row), _changes(session, row))


def load_page(session: Session, document: StoredDocument, number: int) -> Page:
    """Return the corrected page, or a stand-in that says why it was not read."""
    if row := session.get(StoredPage, (document.id, number)):
        return current(session, row).page
    error = session.scalar(select(Job.error).filter_by(document_id=document.id, page=number))
    return unread_page(number, str(error or NOT_READ)).page


def plain_text(session: Session, document: StoredDocument, number: int) -> str:
    """Return the corrected page's text, without unpacking the page."""
    text = session.scalar(select(StoredPage.text).filter_by(document_id=document.id, number=number))
    return zlib.decompress(text).decode() if text else load_page(session, document, number).text


def follow_corrections(
    session: Session, document: StoredDocument, row: StoredPage, read: ReadPage | None = None
) -> None:
    """Bring the page's stories, summaries and index entries into line with its corrections.

    `read` is the corrected page, if the caller has it. The caller holds the document's lock.
    """
    _derive(session, document, row, read or current(session, row))
    row.revision += 1


def refresh(session: Session, document: StoredDocument, row: StoredPage) -> None:
    """Bring a page of an earlier format up to date. Its text and summaries stay as they are."""
    if row.format < FORMAT:
        machine = machine_reading(row)
        _derive(session, document, row, corrections.corrected(machine, _changes(session, row)))
        row.machine = pack_assembly(machine)


def refresh_one(database: Database, document_id: str | None = None, skip: int = 0) -> bool:
    """Refresh a page of an earlier format, of any document or this one, passing over the first `skip`.

    Return False if there is none.
    """
    outdated = (
        select(StoredPage.document_id, StoredPage.number)
        .join(StoredDocument)
        .where(StoredPage.format < FORMAT, StoredDocument.deleted_at.is_(None))
        .where(*([StoredPage.document_id == document_id] if document_id else []))
    )
    with database.read() as session:
        found = session.execute(outdated.offset(skip).limit(1)).first()
    if found is None:
        return False
    with database.write() as session:
        jobs.lock_document(session, found.document_id)
        if row := session.get(StoredPage, tuple(found)):
            refresh(session, session.get_one(StoredDocument, found.document_id), row)
    return True


@dataclass(frozen=True)
class _Draft:
    """A new reading with the page's corrections carried over, ready to be written."""

    machine: bytes
    reading: bytes
    corrected: ReadPage
    entries: list[Entry]


def save_reading(
    database: Database,
    document: StoredDocument,
    reading: "PageReading",
    read: ReadPage,
    in_same_transaction: Callable[[Session], object] = lambda session: None,
) -> bool:
    """Store a page's new reading and assembly. Return False if the page is approved, and so stays.

    The slow work is done before the transaction, and again if a reviewer came in between.
    """
    key = document.id, read.page.number
    while True:
        with database.read() as session:
            row = session.get(StoredPage, key)
            revision, is_approved = (row.revision, row.review == "approved") if row else (0, False)
            machine = _with_corrections_kept(session, row, read) if row else read
            changes = _changes(session, row) if row else []
        draft = None if is_approved else _draft(reading, machine, changes, document)
        with database.write() as session:
            jobs.lock_document(session, document.id)
            row = session.get(StoredPage, key)
            if (row.revision if row else 0) != revision:
                continue
            in_same_transaction(session)
            locked = session.get(StoredDocument, document.id)
            if draft is None or locked is None or locked.deleted_at:
                return False
            _write(session, locked, row, draft)
            return True


def _changes(session: Session, row: StoredPage) -> list[corrections.Correction]:
    return [corrections.parse(stored.change) for stored in active_corrections(session, row)]


def _with_corrections_kept(session: Session, row: StoredPage, read: ReadPage) -> ReadPage:
    """Return a new assembly in a form to which the corrections of and about its page still apply."""
    own = StoredArticle.document_id == row.document_id
    keys = session.scalars(select(StoredArticle.key).where(own, StoredArticle.page == row.number))
    is_linked_to = session.scalar(
        select(exists().where(own, StoredArticle.linked_to.in_(keys.all())))
    )
    if (changes := _changes(session, row)) or is_linked_to:
        return keep_corrections(machine_reading(row), read, changes, keep_layout=bool(is_linked_to))
    return read


def _draft(
    reading: "PageReading",
    machine: ReadPage,
    changes: list[corrections.Correction],
    document: StoredDocument,
) -> _Draft:
    corrected = corrections.corrected(machine, changes)
    entries = [entry.worked_out(document.length) for entry in entries_of(corrected)]
    return _Draft(pack_assembly(machine), pack_reading(reading, machine), corrected, entries)


def _write(
    session: Session, document: StoredDocument, row: StoredPage | None, draft: _Draft
) -> None:
    number = draft.corrected.page.number
    if row:
        # Its stories need their boxes, to hand their permanent ids on.
        refresh(session, document, row)
    row = row or StoredPage(document_id=document.id, number=number, revision=0)
    row.machine, row.reading, row.revision = draft.machine, draft.reading, row.revision + 1
    row.format = FORMAT
    _describe(row, draft.corrected)
    session.add(row)
    save_entries(session, document, number, draft.entries, same_ids=False)


def _derive(session: Session, document: StoredDocument, row: StoredPage, read: ReadPage) -> None:
    """Write all that follows from the corrected page."""
    _describe(row, read)
    entries = entries_of(read)
    save_entries(session, document, row.number, entries, same_ids=True)
    if row.format < FORMAT:
        held = stories.rows_of(session, document.id, StoredArticle.page == row.number)
        search_index.renew(session, held, {e.article.id: e.alternatives for e in entries})
        row.format = FORMAT


def _describe(row: StoredPage, read: ReadPage) -> None:
    """Copy what lists and queues need to know of a page into its columns."""
    page = read.page
    # A blank page needs no review, and an unreadable one needs it first.
    has_nothing_to_read = page.notice is None or page.notice.code in ("blank", "picture_only")
    confidence = page.confidence
    row.confidence = float(has_nothing_to_read) if confidence is None else confidence
    row.layout_confidence = layout_confidence(read)
    row.width, row.height, row.rotation = page.width, page.height, page.rotation
    row.title, row.date, row.edition, row.label = page.title, page.date, page.edition, page.label
    row.language, row.notice = page.language, page.notice.message if page.notice else None
    row.text = zlib.compress(page.text.encode())
