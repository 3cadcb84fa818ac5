"""The tables. Times are seconds since 1970. A change here needs a migration."""

import secrets
from enum import IntEnum, StrEnum
from typing import Annotated, Any, ClassVar

from sqlalchemy import BigInteger, Double, ForeignKey, Index, MetaData, Text, UniqueConstraint, text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from core.options import Length, Mode
from store.database import Now


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {str: Text, float: Double}


def new_public_id() -> str:
    """Return an id that says nothing about its row, and cannot be guessed."""
    return secrets.token_hex(12)


Serial = Annotated[int, mapped_column(primary_key=True)]
PublicId = Annotated[str, mapped_column(primary_key=True, default=new_public_id)]
Created = Annotated[float, mapped_column(default=Now())]
OfDocument = Annotated[str, mapped_column(ForeignKey("documents.id", ondelete="CASCADE"))]
OfUser = Annotated[int, mapped_column(ForeignKey("users.id"))]
_IS_DELETED = text("deleted_at IS NOT NULL")


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    PARTIAL = "partial"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (Status.QUEUED, Status.RUNNING)


class EntryKind(StrEnum):
    """What a row of `articles` holds. The three kinds of item have the values of `ItemKind`."""

    STORY = "story"
    ADVERT = "advert"
    TABLE = "table"
    PHOTO = "photo"
    # All of a page's text that is in no story, item or masthead. It is kept only for search.
    OTHER = "other"


class Audience(IntEnum):
    """Who may see a document beside its owner and the admins."""

    PRIVATE = 0
    USERS = 1
    PUBLIC = 2


class Secret(Base):
    __tablename__ = "secrets"
    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class User(Base):
    __tablename__ = "users"
    id: Mapped[Serial]
    name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]
    # Cookies carry this in place of the id, so a new one ends all the user's sessions.
    session_key: Mapped[str] = mapped_column(unique=True)
    is_admin: Mapped[bool]
    # A reader can search, read and download, and change nothing.
    is_reader: Mapped[bool] = mapped_column(default=False)
    disabled: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]


class Token(Base):
    __tablename__ = "tokens"
    id: Mapped[Serial]
    user_id: Mapped[OfUser]
    digest: Mapped[str] = mapped_column(unique=True)
    hint: Mapped[str]
    name: Mapped[str] = mapped_column(default="")
    created_at: Mapped[Created]
    user: Mapped[User] = relationship(lazy="joined")


class LoginAttempt(Base):
    __tablename__ = "login_attempts"
    id: Mapped[Serial]
    name: Mapped[str] = mapped_column(index=True)
    address: Mapped[str] = mapped_column(index=True)
    created_at: Mapped[Created]


class File(Base):
    __tablename__ = "files"
    # The SHA-256 of the content.
    id: Mapped[str] = mapped_column(primary_key=True)
    size: Mapped[int] = mapped_column(BigInteger)
    # Set while no document may refer to the file. After that time it is removed if none does.
    unused_after: Mapped[float | None] = mapped_column(index=True)
    # Of a TIFF with several pages: where each page's directory starts, as 8-byte numbers.
    page_offsets: Mapped[bytes | None] = mapped_column(deferred=True)
    # The URL of the folder or bucket that holds it, or null if it is in `chunks`.
    location: Mapped[str | None]


class StrayCopy(Base):
    """A file that may be in a folder or bucket without belonging there, and is then swept away."""

    __tablename__ = "stray_copies"
    file_id: Mapped[str] = mapped_column(primary_key=True)
    location: Mapped[str] = mapped_column(primary_key=True)
    # Null for a copy that a move has left behind, which stays until someone empties that place.
    unused_after: Mapped[float | None] = mapped_column(index=True)


class UsedTrash(Base):
    """A folder or bucket into whose trash this archive has put scans, and when it last did."""

    __tablename__ = "used_trash"
    location: Mapped[str] = mapped_column(primary_key=True)
    used_at: Mapped[float]


class DamagedFile(Base):
    """A file that was missing or damaged when it was last read."""

    __tablename__ = "damaged_files"
    file_id: Mapped[str] = mapped_column(
        ForeignKey("files.id", ondelete="CASCADE"), primary_key=True
    )


class Chunk(Base):
    __tablename__ = "chunks"
    file_id: Mapped[str] = mapped_column(
        ForeignKey("files.id", ondelete="CASCADE"), primary_key=True
    )
    number: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes]


class Batch(Base):
    __tablename__ = "batches"
    id: Mapped[PublicId]
    user_id: Mapped[OfUser] = mapped_column(index=True)
    name: Mapped[str]
    created_at: Mapped[Created]
    # The files that were not accepted, as JSON: [[name, reason], ...].
    refusals: Mapped[str] = mapped_column(default="[]")


class BatchMember(Base):
    """A document in a batch. One that is sent again joins the new batch, and stays in the old."""

    __tablename__ = "batch_members"
    batch_id: Mapped[str] = mapped_column(
        ForeignKey("batches.id", ondelete="CASCADE"), primary_key=True
    )
    document_id: Mapped[OfDocument] = mapped_column(primary_key=True, index=True)


class StoredDocument(Base):
    """An uploaded file, with what is known of it and how it is to be read."""

    __tablename__ = "documents"
    __table_args__ = (
        Index(None, "user_id", "created_at"),
        # It holds all that the menu and the overview of collections need.
        Index("ix_documents_collection", "collection", "audience", "user_id", "deleted_at"),
        # It leaves out the others, so that no planner walks it for "not deleted".
        Index(None, "deleted_at", sqlite_where=_IS_DELETED, postgresql_where=_IS_DELETED),
        # Filters find the other documents by their placements.
        Index(
            "ix_documents_unread",
            "title",
            "date",
            sqlite_where=text("has_result = 0"),
            postgresql_where=text("NOT has_result"),
        ),
    )
    id: Mapped[PublicId]
    user_id: Mapped[OfUser]
    # The batch that it joined last.
    batch_id: Mapped[str | None] = mapped_column(ForeignKey("batches.id"), index=True)
    file_id: Mapped[str] = mapped_column(ForeignKey("files.id"), index=True)
    filename: Mapped[str]
    media_type: Mapped[str]
    page_count: Mapped[int]
    # These two are what a user gave or, until one does, what the masthead says.
    title: Mapped[str | None]
    # YYYY-MM-DD, YYYY-MM or YYYY.
    date: Mapped[str | None]
    title_is_given: Mapped[bool] = mapped_column(default=False)
    date_is_given: Mapped[bool] = mapped_column(default=False)
    edition: Mapped[str | None]
    # The number that is printed on the file's first page, if a user gave it.
    first_page: Mapped[int | None]
    collection: Mapped[str | None]
    layout: Mapped[str]
    model: Mapped[str]
    language: Mapped[str] = mapped_column(default="auto")
    ratio: Mapped[float | None]
    sentences: Mapped[int | None]
    status: Mapped[str] = mapped_column(default=Status.QUEUED, index=True)
    # Pages that have neither been read nor failed.
    remaining: Mapped[int]
    created_at: Mapped[Created] = mapped_column(index=True)
    finished_at: Mapped[float | None]
    # Stays true while the document is read again, whatever its status.
    has_result: Mapped[bool] = mapped_column(default=False)
    # A deleted document is hidden at once, and its rows are then removed a few at a time.
    deleted_at: Mapped[float | None]
    # An `Audience`: that of its collection once an admin has added it there, and else private.
    audience: Mapped[int] = mapped_column(default=Audience.PRIVATE, index=True)
    # Set by an upgrade, which puts all of a file's pages into one issue, and by `place_later`.
    needs_placing: Mapped[bool] = mapped_column(default=False, index=True)
    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)

    @property
    def mode(self) -> Mode:
        return Mode(self.layout, self.model, self.language)

    @property
    def length(self) -> Length:
        return Length(self.ratio, self.sentences)


class UploadKey(Base):
    """The key that an upload came with, so that repeating the upload makes no second document."""

    __tablename__ = "upload_keys"
    # Hashes of the key with its user, and of what was sent.
    key: Mapped[str] = mapped_column(primary_key=True)
    fingerprint: Mapped[str]
    document_id: Mapped[OfDocument] = mapped_column(index=True)


class OpenCollection(Base):
    """A collection that an admin has opened, and its `Audience`."""

    __tablename__ = "open_collections"
    name: Mapped[str] = mapped_column(primary_key=True)
    audience: Mapped[int]


class Paper(Base):
    """A newspaper. The one with the empty name holds the issues whose paper is not known."""

    __tablename__ = "papers"
    id: Mapped[PublicId]
    name: Mapped[str] = mapped_column(unique=True)


class Spelling(Base):
    """Another name of a paper, which an admin has merged into it."""

    __tablename__ = "spellings"
    name: Mapped[str] = mapped_column(primary_key=True)
    paper_id: Mapped[str] = mapped_column(ForeignKey("papers.id", ondelete="CASCADE"))
    # The id that it had as a paper, so that links to it still work.
    former_id: Mapped[str]


class Issue(Base):
    """An edition of a paper on one date. What is not known is empty."""

    __tablename__ = "issues"
    __table_args__ = (UniqueConstraint("paper_id", "date", "edition", "document_id"),)
    id: Mapped[PublicId]
    paper_id: Mapped[str] = mapped_column(ForeignKey("papers.id"))
    date: Mapped[str]
    edition: Mapped[str]
    # Empty if the paper and the date are known. Without a date it is the id of the one file that
    # makes the issue. Without a paper it is that too, or stands for the name that its files share.
    document_id: Mapped[str]
    paper: Mapped[Paper] = relationship(lazy="joined", innerjoin=True)


class MovedIssue(Base):
    """The id of an issue whose pages have gone to another, so that links to it still work."""

    __tablename__ = "moved_issues"
    id: Mapped[str] = mapped_column(primary_key=True)
    issue_id: Mapped[str] = mapped_column(ForeignKey("issues.id", ondelete="CASCADE"), index=True)
    # The name of the paper that it had, to which it returns if a merge is undone.
    title: Mapped[str]


class Placement(Base):
    """Where a page stands in the archive, and so how it is cited. `store.archive.placing` writes it."""

    __tablename__ = "placements"
    __table_args__ = (
        Index(None, "issue_id", "document_id"),
        Index(None, "issue_id", "audience", "user_id"),
        Index(None, "date", "user_id", "document_id"),
        Index(None, "title", "date", "document_id"),
    )
    # No foreign key, whose check would wait for the lock of a document that waits to be placed.
    document_id: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    # These two are its document's, so that lists of issues need no join to know who sees them.
    user_id: Mapped[int]
    audience: Mapped[int] = mapped_column(default=Audience.PRIVATE)
    # False for an image of one line, or of separate characters.
    is_in_issue: Mapped[bool]
    issue_id: Mapped[str | None] = mapped_column(ForeignKey("issues.id"))
    # The paper's name, after merging.
    title: Mapped[str | None]
    date: Mapped[str | None]
    edition: Mapped[str | None]
    # The page's printed number.
    label: Mapped[str | None]
    # What its own file says, before the other files of its issue fill the gaps.
    own_title: Mapped[str | None]
    own_edition: Mapped[str | None]
    name_stem: Mapped[str | None]


class Job(Base):
    """A page's way through the stages, a document's summary (page 0), or a run of learning."""

    __tablename__ = "jobs"
    __table_args__ = (
        UniqueConstraint("document_id", "page"),
        Index(None, "state", "queue", "id"),
        # An id that came back would let an old message claim a new job.
        {"sqlite_autoincrement": True},
    )
    id: Mapped[Serial]
    document_id: Mapped[str | None] = mapped_column(ForeignKey("documents.id", ondelete="CASCADE"))
    page: Mapped[int] = mapped_column(default=0)
    model_id: Mapped[int | None] = mapped_column(ForeignKey("models.id"))
    stage: Mapped[str]
    state: Mapped[str]
    queue: Mapped[str]
    attempts: Mapped[int] = mapped_column(default=0)
    token: Mapped[int] = mapped_column(default=0)
    lease_until: Mapped[float] = mapped_column(default=0)
    error: Mapped[str | None]
    # The worker process that claimed it last.
    worker: Mapped[str | None]
    finished_at: Mapped[float | None] = mapped_column(index=True)


class Handover(Base):
    """What one stage of a page leaves for the next."""

    __tablename__ = "handovers"
    job_id: Mapped[int] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)
    stage: Mapped[str] = mapped_column(primary_key=True)
    data: Mapped[bytes]


class StoredPage(Base):
    """A page that has been read. Its small columns describe it as its corrections leave it."""

    __tablename__ = "pages"
    __table_args__ = (
        # It holds all that the review queue counts and sorts by, so no wide row is read for that.
        Index(
            "ix_pages_queue",
            "review",
            "confidence",
            "layout_confidence",
            "notice",
            "document_id",
            "number",
        ),
    )
    document_id: Mapped[OfDocument] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    confidence: Mapped[float]
    layout_confidence: Mapped[float] = mapped_column(default=1.0)
    rotation: Mapped[int]
    # In pixels, upright. Like `text`, these are null until a page of release 0.1.0 is refreshed.
    width: Mapped[int | None]
    height: Mapped[int | None]
    # What the masthead or folio prints.
    title: Mapped[str | None]
    date: Mapped[str | None]
    edition: Mapped[str | None]
    label: Mapped[str | None]
    language: Mapped[str | None]
    notice: Mapped[str | None]
    review: Mapped[str] = mapped_column(default="unreviewed")
    reviewer_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    reviewed_at: Mapped[float | None]
    # Rises with every change, so that a reviewer's stale view is refused.
    revision: Mapped[int] = mapped_column(default=0)
    # The `store.readings.pages.FORMAT` under which its columns, stories and index entries were made.
    format: Mapped[int] = mapped_column(default=0, index=True)
    # The plain text, compressed.
    text: Mapped[bytes | None] = mapped_column(deferred=True)
    # Packed by `page_packing`: the assembled page without corrections, and the reading that it
    # was assembled from. Release 0.1.0 kept no reading.
    machine: Mapped[bytes] = mapped_column(deferred=True)
    reading: Mapped[bytes | None] = mapped_column(deferred=True)


class Preview(Base):
    """A page's picture for the portal. Its thumbnail has minus its number, and the masthead 0."""

    __tablename__ = "previews"
    document_id: Mapped[OfDocument] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    rotation: Mapped[int] = mapped_column(primary_key=True)
    jpeg: Mapped[bytes]
    # 0 for a thumbnail, which is kept for good.
    created_at: Mapped[float] = mapped_column(default=0, index=True)


class StoredCorrection(Base):
    __tablename__ = "corrections"
    __table_args__ = (Index(None, "document_id", "page"),)
    id: Mapped[Serial]
    document_id: Mapped[OfDocument]
    page: Mapped[int]
    user_id: Mapped[OfUser]
    # A core.review.corrections.Correction as JSON.
    change: Mapped[str]
    created_at: Mapped[Created]
    undone_at: Mapped[float | None]
    # These recognise a request to correct or undo that is sent twice.
    request_key: Mapped[str | None]
    undo_key: Mapped[str | None]
    undone_by: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    user: Mapped[User] = relationship(foreign_keys="StoredCorrection.user_id", lazy="joined")


class StoredArticle(Base):
    """A story's part on one page, or an item. Its id is also its key in the full-text index.

    Delete rows only after `store.searching.search_index.remove`, and never by cascade.
    """

    __tablename__ = "articles"
    __table_args__ = (
        UniqueConstraint("document_id", "key"),
        Index(None, "document_id", "page", "position"),
        Index(None, "document_id", "has_pointer", "page"),
        Index(None, "document_id", "linked_to"),
    )
    id: Mapped[Serial]
    # It stays with the same patch of the page through corrections and new readings.
    permanent_id: Mapped[str] = mapped_column(index=True, unique=True, default=new_public_id)
    document_id: Mapped[OfDocument]
    page: Mapped[int]
    # Its id in the JSON result.
    key: Mapped[str]
    position: Mapped[int]
    kind: Mapped[str]
    headline: Mapped[str | None]
    place: Mapped[str | None]
    agency: Mapped[str | None]
    language: Mapped[str | None]
    # The keys of the story's next and previous parts. The two ends of a link always agree.
    continued_in: Mapped[str | None]
    continued_from: Mapped[str | None]
    continues_elsewhere: Mapped[bool] = mapped_column(default=False)
    # Whether it prints a pointer to or from another page, and the part that a reviewer linked it to.
    has_pointer: Mapped[bool] = mapped_column(default=False)
    linked_to: Mapped[str | None]
    # The length that a user chose for this story's summary.
    summary_sentences: Mapped[int | None]
    # The boxes of its blocks on the upright page, as JSON.
    boxes: Mapped[str] = mapped_column(default="[]")
    # The Article with its text and summary. The links above overrule its own.
    packed: Mapped[bytes]
    # What SQLite's index was given, compressed. It needs the same again to forget the row.
    index_keys: Mapped[bytes | None] = mapped_column(deferred=True)


class RetiredId(Base):
    """The permanent id of a story that is gone, with where it stood, so that links to it still work."""

    __tablename__ = "retired_ids"
    __table_args__ = (Index(None, "document_id", "page"),)
    id: Mapped[Serial]
    permanent_id: Mapped[str] = mapped_column(unique=True)
    document_id: Mapped[OfDocument]
    page: Mapped[int]
    kind: Mapped[str]
    boxes: Mapped[str]
    summary_sentences: Mapped[int | None]


class Model(Base):
    """A run of learning for a collection, and the character SVM that it made."""

    __tablename__ = "models"
    id: Mapped[Serial]
    # The empty name stands for documents in no collection.
    collection: Mapped[str] = mapped_column(index=True)
    user_id: Mapped[OfUser]
    active: Mapped[bool] = mapped_column(default=False)
    network: Mapped[str | None]
    # The version that this one replaces, if an upgrade of the network asked for it.
    refit_of: Mapped[int | None]
    lines: Mapped[int | None]
    error_before: Mapped[float | None]
    error_after: Mapped[float | None]
    created_at: Mapped[Created]
    svm: Mapped[bytes | None] = mapped_column(deferred=True)


class Chore(Base):
    """Housekeeping that is due, and how far it has come."""

    __tablename__ = "chores"
    name: Mapped[str] = mapped_column(primary_key=True)
    started: Mapped[bool]


class Heartbeat(Base):
    """A worker's or dispatcher's latest report. `processes` counts those that make progress."""

    __tablename__ = "heartbeats"
    name: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    processes: Mapped[int]
    seen_at: Mapped[float]


def _of_article(**options: Any) -> Any:  # noqa: ANN401
    return mapped_column(ForeignKey("articles.id", ondelete="CASCADE"), **options)


class StoredAlternatives(Base):
    """The other readings of a row's doubtful words, as JSON: [[word, alternative], ...]."""

    __tablename__ = "alternatives"
    article_id: Mapped[int] = _of_article(primary_key=True)
    pairs: Mapped[str]


class FileJump(Base):
    """Two parts of a story that are in different files, and are one entry of the search index."""

    __tablename__ = "file_jumps"
    start_id: Mapped[int] = _of_article(primary_key=True)
    rest_id: Mapped[int] = _of_article(unique=True)


class Topic(Base):
    """A user's saved search."""

    __tablename__ = "topics"
    __table_args__ = (UniqueConstraint("user_id", "name"),)
    id: Mapped[PublicId]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    name: Mapped[str]
    query: Mapped[str]
    # Other queries that will do as well, one a line.
    spellings: Mapped[str]
    # Its paper, collection and kind, as a JSON object.
    filters: Mapped[str]
    # How many of its digests have reported something new, and when the last digest was made.
    digests: Mapped[int] = mapped_column(default=0)
    digested_at: Mapped[float | None]


class ReportedStory(Base):
    """A story that is no longer new to a topic, with the number of the digest that reported it."""

    __tablename__ = "topic_stories"
    topic_id: Mapped[str] = mapped_column(
        ForeignKey("topics.id", ondelete="CASCADE"), primary_key=True
    )
    permanent_id: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[int]


class DigestDraft(Base):
    """A user's changes to the digest of one search: a `store.reports.digest_edits.Edits` as JSON."""

    __tablename__ = "digest_drafts"
    user_id: Mapped[int] = mapped_column(
        ForeignKey("users.id", ondelete="CASCADE"), primary_key=True
    )
    source: Mapped[str] = mapped_column(primary_key=True)
    edits: Mapped[str]
