"""Documents: accept, find, cancel, retry and delete."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import IO, Any

from sqlalchemy import ColumnElement, Select, delete, func, insert, select, true, update
from sqlalchemy.orm import Session

from core.errors import ConflictError, NotFoundError
from core.intake import open_pages
from core.options import Length, Mode
from core.script.one_line import one_line
from store import files, jobs
from store.database import Database, Now
from store.details import MAX_TEXT, Details
from store.jobs import Queue, Stage, State
from store.tables import UNFINISHED, Batch, Handover, Job, Status, StoredDocument, User

# Someone waits for what comes through the form, unless this many pages are already ahead of it.
INTERACTIVE_PAGES = 24


@dataclass(frozen=True)
class Upload:
    file: IO[bytes]
    filename: str
    details: Details = field(default_factory=Details)
    mode: Mode = field(default_factory=Mode)
    length: Length = field(default_factory=Length)
    batch_id: str | None = None
    interactive: bool = False


@dataclass(frozen=True)
class Filters:
    status: str | None = None
    batch: str | None = None
    sha256: str | None = None
    title: str | None = None
    collection: str | None = None
    date_from: str | None = None
    date_to: str | None = None

    def conditions(self, viewer: User) -> list[ColumnElement[bool]]:
        """What the viewer may see, narrowed by the filters."""
        table = StoredDocument
        equal = [
            (table.status, self.status),
            (table.batch_id, self.batch),
            (table.file_id, self.sha256),
            (table.title, self.title),
            (table.collection, self.collection),
        ]
        found = [column == one_line(value) for column, value in equal if value]
        # A hash asks "have I sent this?", so even for an admin it finds only their own.
        found += [] if viewer.is_admin and not self.sha256 else [table.user_id == viewer.id]
        found += [table.date >= one_line(self.date_from)] if self.date_from else []
        return found + ([table.date <= one_line(self.date_to)] if self.date_to else [])


def accept(database: Database, user: User, upload: Upload) -> StoredDocument:
    """Store a readable file with its jobs, all in one transaction."""
    pages = open_pages(upload.file)
    pages.verify()
    file_id = files.digest(upload.file)
    with database.write() as session:
        if (
            upload.batch_id is not None
            and get_batch(session, upload.batch_id, user).user_id != user.id
        ):
            raise NotFoundError("There is no such batch.")
        files.put(session, upload.file, file_id)
        document = StoredDocument(
            user_id=user.id,
            batch_id=upload.batch_id,
            file_id=file_id,
            media_type=pages.media_type,
            filename=one_line(upload.filename)[-MAX_TEXT:] or "document",
            page_count=pages.count,
            remaining=pages.count,
            layout=upload.mode.layout,
            model=upload.mode.model,
            title=upload.details.title,
            date=upload.details.date,
            collection=upload.details.collection,
            **asdict(upload.length),
        )
        session.add(document)
        session.flush()
        ahead = session.scalars(
            select(func.count()).where(Job.state.in_(jobs.PENDING), Job.queue == Queue.INTERACTIVE)
        ).one()
        queue = (
            Queue.INTERACTIVE
            if upload.interactive and ahead + pages.count <= INTERACTIVE_PAGES
            else Queue.BULK
        )
        steps = [(0, Stage.SUMMARIZE, State.BLOCKED)] + [
            (n + 1, Stage.PREPROCESS, State.WAITING) for n in range(pages.count)
        ]
        session.execute(
            insert(Job),
            [
                {
                    "document_id": document.id,
                    "page": page,
                    "stage": stage,
                    "state": state,
                    "queue": queue,
                }
                for page, stage, state in steps
            ],
        )
        session.refresh(document)
    return document


def get(session: Session, document_id: str, viewer: User, lock: bool = False) -> StoredDocument:
    """Someone else's document is as absent as one that never was."""
    document_id = one_line(document_id)
    if lock:
        jobs.lock_document(session, document_id)
    document = session.scalar(
        select(StoredDocument).where(
            StoredDocument.id == document_id, *Filters().conditions(viewer)
        )
    )
    if document is None:
        raise NotFoundError("There is no such document.")
    return document


def get_batch(session: Session, batch_id: str, viewer: User) -> Batch:
    batch = session.get(Batch, one_line(batch_id))
    if batch is None or not (viewer.is_admin or batch.user_id == viewer.id):
        raise NotFoundError("There is no such batch.")
    return batch


def matching(viewer: User, filters: Filters) -> Select[Any]:
    newest_first = StoredDocument.created_at.desc(), StoredDocument.id
    return select(StoredDocument).where(*filters.conditions(viewer)).order_by(*newest_first)


def listing(
    session: Session, viewer: User, filters: Filters, page: int, per_page: int
) -> tuple[Sequence[StoredDocument], int]:
    """One page of documents, and how many there are in all."""
    total = session.scalars(
        select(func.count(StoredDocument.id)).where(*filters.conditions(viewer))
    ).one()
    return session.scalars(
        matching(viewer, filters).offset((page - 1) * per_page).limit(per_page)
    ).all(), total


def labels_in_use(session: Session, viewer: User) -> dict[str, Sequence[str | None]]:
    """The titles and collections that the viewer can filter by."""
    visible = Filters().conditions(viewer)
    return {
        column.key: session.scalars(
            select(column)
            .where(column.is_not(None), *visible)
            .distinct()
            .order_by(column)
            .limit(500)
        ).all()
        for column in (StoredDocument.title, StoredDocument.collection)
    }


def set_details(document: StoredDocument, **changes: str | None) -> None:
    clean = Details.clean(**changes)
    for name in changes:
        setattr(document, name, getattr(clean, name))


def cancel(session: Session, document: StoredDocument) -> None:
    """Pages that have been read are kept, and a retry goes on from there."""
    if document.status not in UNFINISHED:
        raise ConflictError("The document is not queued or running.")
    own = Job.document_id == document.id
    session.execute(
        update(Job)
        .where(own, Job.state.in_((*jobs.PENDING, State.BLOCKED)))
        .values(state=State.CANCELLED)
    )
    session.execute(delete(Handover).where(Handover.job_id.in_(select(Job.id).where(own))))
    document.status = Status.CANCELLED
    document.finished_at = session.scalar(select(Now()))


def retry(session: Session, document: StoredDocument, every_page: bool = False) -> None:
    """Queue the pages that failed or were cancelled, or all of them. Corrections are kept."""
    if document.status in UNFINISHED or (document.status == Status.DONE and not every_page):
        raise ConflictError(
            "The document is still being read."
            if document.status in UNFINISHED
            else "No page has failed."
        )
    own = (
        update(Job)
        .where(Job.document_id == document.id)
        .values(attempts=0, error=None, lease_until=0, finished_at=None)
    )
    pages = own.where(Job.page > 0, true() if every_page else Job.state != State.DONE)
    again = session.scalars(
        pages.values(stage=Stage.PREPROCESS, state=State.WAITING).returning(Job.id)
    ).all()
    session.execute(
        own.where(Job.page == 0).values(state=State.BLOCKED if again else State.WAITING)
    )
    document.status, document.remaining, document.finished_at = Status.QUEUED, len(again), None


def remove(session: Session, document: StoredDocument) -> None:
    """Pages, previews, corrections, articles and index entries go with it, by cascade."""
    session.execute(delete(StoredDocument).where(StoredDocument.id == document.id))
    files.drop_if_unused(session, document.file_id)


def create_batch(session: Session, user: User, name: str) -> Batch:
    session.add(batch := Batch(user_id=user.id, name=one_line(name)[:MAX_TEXT]))
    session.flush()
    session.refresh(batch)
    return batch
