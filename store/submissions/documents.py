"""Documents: accept, find, describe, cancel and retry."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import IO, Any

from sqlalchemy import (
    ColumnElement,
    Select,
    and_,
    delete,
    exists,
    func,
    insert,
    select,
    true,
    update,
)
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.orm import InstrumentedAttribute, Session, aliased, object_session

from core.errors import ConflictError, NotFoundError
from core.intake import Pages, open_pages
from core.options import Length, Mode
from core.script.one_line import one_line
from store import access
from store.access import NOT_DELETED
from store.archive import placing
from store.archive.issues import has_visible_issue, paper_name
from store.database import Database, Now, has_room, insert_into
from store.disk import DiskFullError
from store.originals import files
from store.outages import is_disk_full
from store.query_forms import is_among
from store.readings import links
from store.readings.summaries import summarize_again
from store.submissions import jobs
from store.submissions.details import MAX_TEXT, Details, iso_date, last_day
from store.submissions.jobs import Queue, Stage, State
from store.tables import (
    UNFINISHED,
    Batch,
    BatchMember,
    Job,
    Paper,
    Placement,
    Status,
    StoredDocument,
    StoredPage,
    User,
    new_public_id,
)

# Someone waits for what comes through the form, unless this many pages are already ahead of it.
INTERACTIVE_PAGES = 24
# Mastheads are compared with the titles of so many documents, which takes a few milliseconds.
DOCUMENTS_FOR_TITLES = 5000
# A menu of papers or collections lists so many.
MAX_LABELS = 500


@dataclass(frozen=True)
class Upload:
    """A file that a user sends, with how it is to be read."""

    file: IO[bytes]
    filename: str
    details: Details = field(default_factory=Details)
    mode: Mode = field(default_factory=Mode)
    length: Length = field(default_factory=Length)
    batch_id: str | None = None
    interactive: bool = False
    # An upload that is repeated with the same id is stored only once.
    document_id: str | None = None


@dataclass(frozen=True)
class Filters:
    """What narrows a list of documents. A partial date matches any range that it overlaps."""

    status: str | None = None
    batch: str | None = None
    sha256: str | None = None
    title: str | None = None
    collection: str | None = None
    date_from: str | None = None
    date_to: str | None = None

    def conditions(self, viewer: User) -> list[ColumnElement[bool]]:
        """Return the conditions for what the viewer may see, narrowed by the filters."""
        table = StoredDocument
        equal = [
            (table.status, self.status),
            (table.file_id, self.sha256),
            (table.collection, self.collection),
        ]
        found = [access.visible_to(viewer)]
        found += [column == one_line(value) for column, value in equal if value]
        # A hash asks "have I sent this?", so even for an admin it finds only their own.
        if self.sha256:
            found.append(table.user_id == viewer.id)
        if self.batch:
            found.append(in_batch(one_line(self.batch)))
        return found + self._of_paper_and_dates(table.id)

    def on_document_id(
        self, viewer: User, document_id: InstrumentedAttribute[str]
    ) -> ColumnElement[bool]:
        """Return `conditions` for a column of another table, with no join to slow a count down."""
        ids = select(StoredDocument.id).correlate(None)
        others = replace(self, title=None, date_from=None, date_to=None)
        if viewer.is_admin and not any(asdict(others).values()):
            passes = document_id.not_in(ids.where(StoredDocument.deleted_at > 0))
        else:
            passes = document_id.in_(ids.where(*others.conditions(viewer)))
        return and_(passes, *self._of_paper_and_dates(document_id))

    def _of_paper_and_dates(
        self, document_id: InstrumentedAttribute[str]
    ) -> list[ColumnElement[bool]]:
        """Match a file of several issues by any of its pages, and one not yet read by itself."""
        if not (of_page := self.page_conditions()):
            return []
        placed = select(Placement.document_id).where(*of_page)
        own = aliased(StoredDocument)
        is_named = [own.title == one_line(self.title)] if self.title else []
        unread = select(own.id).where(~own.has_result, *is_named, *self._dates(own.date))
        return [is_among(document_id, placed) | is_among(document_id, unread)]

    def page_conditions(self) -> list[ColumnElement[bool]]:
        """Return the conditions of paper and date on a row of `placements`."""
        is_named = [Placement.title == paper_name(self.title)] if self.title else []
        return [*is_named, *self._dates(Placement.date)]

    def _dates(self, date: InstrumentedAttribute[str | None]) -> list[ColumnElement[bool]]:
        found: list[ColumnElement[bool]] = []
        if start := iso_date(self.date_from):
            found.append((date >= start) | date.in_((start[:4], start[:7])))
        if end := iso_date(self.date_to):
            found.append(date <= last_day(end))
        return found


def in_batch(batch_id: str) -> ColumnElement[bool]:
    """Return the condition that a document is in this batch."""
    return StoredDocument.id.in_(select(BatchMember.document_id).filter_by(batch_id=batch_id))


def accept(database: Database, user: User, upload: Upload) -> StoredDocument:
    """Store a readable file with its jobs. The document appears whole, or not at all."""
    access.require_uploader(user)
    if earlier := _sent_before(database, user, upload):
        return earlier
    pages = open_pages(upload.file)
    pages.verify()
    file_id = files.digest(upload.file)
    with database.read() as session:
        if upload.batch_id is not None:
            _own_batch(session, upload.batch_id, user.id)
        is_room = has_room(session, 0 if database.settings.files_url else upload.file.tell())
    try:
        if is_room:
            files.put_ahead(database, upload.file, file_id)
            with database.write() as session:
                files.put(session, upload.file, file_id, database.settings.files_url)
                return _add_document(session, user, upload, pages, file_id)
    except DBAPIError as error:
        with suppress(DBAPIError), database.write() as session:
            files.release(session, file_id)
        if isinstance(error, IntegrityError) and (earlier := _sent_before(database, user, upload)):
            return earlier
        if not is_disk_full(error):
            raise
    raise DiskFullError(
        "The disk is full, so this file was not stored. Delete documents or free some space."
    )


def _sent_before(database: Database, user: User, upload: Upload) -> StoredDocument | None:
    if upload.document_id is None:
        return None
    with database.read() as session:
        document = session.get(StoredDocument, upload.document_id)
    if document and (document.deleted_at or document.user_id != user.id):
        raise ConflictError("This upload was stored before, and has been deleted.")
    return document


def _add_document(
    session: Session, user: User, upload: Upload, pages: Pages, file_id: str
) -> StoredDocument:
    document = StoredDocument(
        id=upload.document_id or new_public_id(),
        user_id=user.id,
        file_id=file_id,
        media_type=pages.media_type,
        filename=one_line(upload.filename)[-MAX_TEXT:] or "document",
        page_count=pages.count,
        remaining=pages.count,
        title_is_given=upload.details.title is not None,
        date_is_given=upload.details.date is not None,
        audience=access.audience_when_added(session, upload.details.collection, user.id, user),
        **asdict(upload.mode),
        **asdict(upload.details),
        **asdict(upload.length),
    )
    session.add(document)
    session.flush()
    if upload.batch_id is not None:
        add_to_batch(session, document, upload.batch_id)
    common = {"document_id": document.id, "queue": _queue_for(session, upload, pages.count)}
    summary = common | {"page": 0, "stage": Stage.SUMMARIZE, "state": State.BLOCKED}
    page_jobs = [
        common | {"page": number, "stage": Stage.PREPROCESS, "state": State.WAITING}
        for number in range(1, pages.count + 1)
    ]
    session.execute(insert(Job), [summary, *page_jobs])
    session.refresh(document)
    return document


def _queue_for(session: Session, upload: Upload, page_count: int) -> Queue:
    if not upload.interactive:
        return Queue.BULK
    ahead = session.scalars(
        select(func.count()).where(Job.state.in_(jobs.PENDING), Job.queue == Queue.INTERACTIVE)
    ).one()
    return Queue.INTERACTIVE if ahead + page_count <= INTERACTIVE_PAGES else Queue.BULK


def get(session: Session, document_id: str, viewer: User, lock: bool = False) -> StoredDocument:
    """Return a document. One that the viewer may not see is as absent as one that never was.

    With `lock` it is locked for a change, which the viewer must have the right to make.
    """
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
    if lock:
        access.require_right_to_change(viewer, document)
    return document


def get_batch(session: Session, batch_id: str, viewer: User) -> Batch:
    batch = session.get(Batch, one_line(batch_id))
    if batch is None or not (viewer.is_admin or batch.user_id == viewer.id):
        raise NotFoundError("There is no such batch.")
    return batch


def _own_batch(session: Session, batch_id: str, user_id: int) -> Batch:
    batch = session.get(Batch, one_line(batch_id))
    if batch is None or batch.user_id != user_id:
        raise NotFoundError("There is no such batch.")
    return batch


def add_to_batch(session: Session, document: StoredDocument, batch_id: str) -> None:
    """Put a document into one more of its owner's batches."""
    document.batch_id = _own_batch(session, batch_id, document.user_id).id
    member = insert_into(session, BatchMember).on_conflict_do_nothing()
    session.execute(member.values(batch_id=document.batch_id, document_id=document.id))


def matching(viewer: User, filters: Filters, only_own: bool = False) -> Select[Any]:
    """Return the query for the documents that pass the filters, newest first."""
    newest_first = StoredDocument.created_at.desc(), StoredDocument.id
    own = [StoredDocument.user_id == viewer.id] if only_own else []
    return select(StoredDocument).where(*filters.conditions(viewer), *own).order_by(*newest_first)


def listing(
    session: Session,
    viewer: User,
    filters: Filters,
    page: int,
    per_page: int,
    only_own: bool = False,
) -> tuple[Sequence[StoredDocument], int]:
    """Return one page of documents, and how many there are in all."""
    query = matching(viewer, filters, only_own)
    counted = query.with_only_columns(func.count(), maintain_column_froms=True).order_by(None)
    # Only the ids are sorted and passed over, as whole rows take several times as long.
    ids = query.with_only_columns(StoredDocument.id).offset((page - 1) * per_page).limit(per_page)
    wanted = session.scalars(ids).all()
    found = session.scalars(select(StoredDocument).where(StoredDocument.id.in_(wanted)))
    return sorted(found, key=lambda row: wanted.index(row.id)), session.scalars(counted).one()


def labels_in_use(session: Session, viewer: User) -> dict[str, Sequence[str | None]]:
    """Return the titles and collections that the viewer can filter by."""
    titles = select(Paper.name).where(Paper.name != "", has_visible_issue(viewer))
    return {
        "title": session.scalars(titles.order_by(Paper.name).limit(MAX_LABELS)).all(),
        "collection": session.scalars(_collections_of(viewer).limit(MAX_LABELS)).all(),
    }


def _collections_of(viewer: User) -> Select[Any]:
    """Return the query for the viewer's collections. It leaps through the index from name to name."""
    name = StoredDocument.collection
    names = select(func.min(name).label("name")).where(name > "").cte(recursive=True)
    following = select(func.min(name)).where(name > names.c.name).scalar_subquery()
    names = names.union_all(select(following).where(names.c.name.is_not(None)))
    seen = select(name).where(name == names.c.name, access.visible_to(viewer))
    first = seen.order_by(StoredDocument.audience.desc()).limit(1).scalar_subquery()
    return select(names.c.name).where(first.is_not(None)).order_by(names.c.name)


def known_titles(session: Session, user_id: int) -> list[str]:
    """Return the names of the papers among a user's latest documents, the commonest first."""
    titles = session.scalars(
        select(StoredDocument.title)
        .where(StoredDocument.user_id == user_id, NOT_DELETED)
        .order_by(StoredDocument.created_at.desc())
        .limit(DOCUMENTS_FOR_TITLES)
    )
    return [title for title, _ in Counter(titles).most_common() if title]


def set_details(document: StoredDocument, by: User | None = None, **changes: Any) -> None:  # noqa: ANN401
    """Set the fields of `Details` that are named, to values as the user `by` typed them.

    The document is locked. Its pages then join the issues that the new details name.
    """
    clean, session = Details.clean(**changes), object_session(document)
    assert session is not None
    if "collection" in changes and clean.collection != document.collection:
        document.audience = access.audience_when_added(
            session, clean.collection, document.user_id, by or access.VISITOR
        )
    is_renumbered = "first_page" in changes and clean.first_page != document.first_page
    for name in changes:
        setattr(document, name, getattr(clean, name))
    if "title" in changes:
        document.title_is_given = clean.title is not None
    if "date" in changes:
        document.date_is_given = clean.date is not None
    if is_renumbered and document.has_result:
        summarize_again(session, document, links.link_first_issue(session, document))
    if changes:
        placing.place(session, document)


def cancel(session: Session, document: StoredDocument) -> None:
    """Stop reading. Pages that have been read are kept, and a retry goes on from there.

    A document that was being read again goes back to having its result.
    """
    if document.status not in UNFINISHED:
        raise ConflictError("The document is not queued or running.")
    jobs.cancel_all(session, document.id)
    document.status, document.finished_at = Status.CANCELLED, session.scalar(select(Now()))
    if not document.has_result:
        return
    own = Job.document_id == document.id
    is_read = exists().where(StoredPage.document_id == document.id, StoredPage.number == Job.page)
    session.execute(
        update(Job)
        .where(own, Job.state == State.CANCELLED, (Job.page == 0) | is_read)
        .values(state=State.DONE, error=None),
        execution_options={"synchronize_session": False},
    )
    has_gaps = session.scalar(select(exists().where(own, Job.state != State.DONE)))
    document.status, document.remaining = Status.PARTIAL if has_gaps else Status.DONE, 0


def retry(session: Session, document: StoredDocument, every_page: bool = False) -> None:
    """Queue the pages that failed or were cancelled, or all of them. Corrections are kept."""
    if document.status in UNFINISHED:
        raise ConflictError("The document is still being read.")
    if document.status == Status.DONE and not every_page:
        raise ConflictError("No page has failed.")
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
    """Hide a document and stop its jobs. `store.submissions.deletion` then removes its rows."""
    jobs.cancel_all(session, document.id)
    session.execute(delete(BatchMember).filter_by(document_id=document.id))
    placing.remove(session, document)
    document.deleted_at, document.batch_id = session.scalar(select(Now())), None


def create_batch(session: Session, user: User, name: str) -> Batch:
    access.require_uploader(user)
    session.add(batch := Batch(user_id=user.id, name=one_line(name)[:MAX_TEXT]))
    session.flush()
    session.refresh(batch)
    return batch
