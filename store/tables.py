"""The tables. Times are seconds since 1970. A change here needs a migration."""

import secrets
from enum import StrEnum
from typing import Annotated, Any, ClassVar

from sqlalchemy import BigInteger, Double, ForeignKey, Index, MetaData, Text, UniqueConstraint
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


Serial = Annotated[int, mapped_column(primary_key=True)]
PublicId = Annotated[str, mapped_column(primary_key=True, default=lambda: secrets.token_hex(12))]
Created = Annotated[float, mapped_column(default=Now())]
OfDocument = Annotated[str, mapped_column(ForeignKey("documents.id", ondelete="CASCADE"))]
OfUser = Annotated[int, mapped_column(ForeignKey("users.id"))]


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    PARTIAL = "partial"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (Status.QUEUED, Status.RUNNING)
HAS_RESULT = (Status.DONE, Status.PARTIAL)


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
    disabled: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]


class Token(Base):
    __tablename__ = "tokens"
    id: Mapped[Serial]
    user_id: Mapped[OfUser]
    digest: Mapped[str] = mapped_column(unique=True)
    hint: Mapped[str]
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


class StoredDocument(Base):
    __tablename__ = "documents"
    __table_args__ = (Index(None, "user_id", "created_at"),)
    id: Mapped[PublicId]
    user_id: Mapped[OfUser]
    batch_id: Mapped[str | None] = mapped_column(ForeignKey("batches.id"), index=True)
    file_id: Mapped[str] = mapped_column(ForeignKey("files.id"), index=True)
    filename: Mapped[str]
    media_type: Mapped[str]
    page_count: Mapped[int]
    title: Mapped[str | None] = mapped_column(index=True)
    # YYYY-MM-DD: what a user gave or, until one does, what the masthead says.
    date: Mapped[str | None] = mapped_column(index=True)
    collection: Mapped[str | None] = mapped_column(index=True)
    layout: Mapped[str]
    model: Mapped[str]
    ratio: Mapped[float | None]
    sentences: Mapped[int | None]
    status: Mapped[str] = mapped_column(default=Status.QUEUED, index=True)
    # Pages that have neither been read nor failed.
    remaining: Mapped[int]
    created_at: Mapped[Created] = mapped_column(index=True)
    finished_at: Mapped[float | None]
    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)

    @property
    def mode(self) -> Mode:
        return Mode(self.layout, self.model)

    @property
    def length(self) -> Length:
        return Length(self.ratio, self.sentences)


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
    finished_at: Mapped[float | None] = mapped_column(index=True)


class Handover(Base):
    """What one stage of a page leaves for the next."""

    __tablename__ = "handovers"
    job_id: Mapped[int] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)
    stage: Mapped[str] = mapped_column(primary_key=True)
    data: Mapped[bytes]


class StoredPage(Base):
    __tablename__ = "pages"
    __table_args__ = (Index(None, "review", "confidence"),)
    document_id: Mapped[OfDocument] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    confidence: Mapped[float]
    rotation: Mapped[int]
    date: Mapped[str | None]
    notice: Mapped[str | None]
    review: Mapped[str] = mapped_column(default="unreviewed")
    reviewer_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    reviewed_at: Mapped[float | None]
    # Rises with every change, so that a reviewer's stale view is refused.
    revision: Mapped[int] = mapped_column(default=0)
    # Packed: the page's articles with corrections applied, and the ReadPage without them.
    articles: Mapped[bytes] = mapped_column(deferred=True)
    machine: Mapped[bytes] = mapped_column(deferred=True)


class Preview(Base):
    __tablename__ = "previews"
    document_id: Mapped[OfDocument] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    rotation: Mapped[int] = mapped_column(primary_key=True)
    jpeg: Mapped[bytes]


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
    undone_by: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    user: Mapped[User] = relationship(foreign_keys="StoredCorrection.user_id", lazy="joined")


class StoredArticle(Base):
    """Its id is also the key of its row in the full-text index, which store.search keeps."""

    __tablename__ = "articles"
    __table_args__ = (UniqueConstraint("document_id", "key"),)
    id: Mapped[Serial]
    document_id: Mapped[OfDocument]
    key: Mapped[str]
    position: Mapped[int]
    packed: Mapped[bytes]


class Model(Base):
    """A run of learning for a collection, and the character SVM that it made."""

    __tablename__ = "models"
    id: Mapped[Serial]
    # The empty name stands for documents in no collection.
    collection: Mapped[str] = mapped_column(index=True)
    user_id: Mapped[OfUser]
    active: Mapped[bool] = mapped_column(default=False)
    network: Mapped[str | None]
    lines: Mapped[int | None]
    error_before: Mapped[float | None]
    error_after: Mapped[float | None]
    created_at: Mapped[Created]
    svm: Mapped[bytes | None] = mapped_column(deferred=True)


class Heartbeat(Base):
    __tablename__ = "heartbeats"
    name: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    processes: Mapped[int]
    seen_at: Mapped[float]
