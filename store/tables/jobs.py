"""The tables of the job queue, housekeeping and learned models."""

import json

from sqlalchemy import Dialect, ForeignKey, Index, Text, TypeDecorator, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from core import problems
from core.translatable import Message
from store.tables.base import Base, Created, OfUser, Serial


class MessageColumn(TypeDecorator[Message]):
    """A message that is stored as JSON, with its code and its values."""

    impl, cache_ok = Text, True

    def process_bind_param(self, value: Message | None, dialect: Dialect) -> str | None:
        return None if value is None else json.dumps(problems.to_record(value))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Message | None:
        return None if value is None else problems.from_record(json.loads(value))


class Job(Base):
    """The reading of a page, the ending of a document (page 0), a run of learning, or a briefing to send."""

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
    # The attempts that have failed, and the one that is running.
    attempts: Mapped[int] = mapped_column(default=0)
    # Rises each time that the job starts, so that a worker from an earlier start cannot commit.
    token: Mapped[int] = mapped_column(default=0)
    lease_until: Mapped[float] = mapped_column(default=0)
    error: Mapped[Message | None] = mapped_column(MessageColumn)
    # The worker that has the page's pixels in its scratch folder. Null until one takes the job.
    host: Mapped[str | None]
    # The worker process that claimed it last.
    worker: Mapped[str | None]
    finished_at: Mapped[float | None] = mapped_column(index=True)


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
    """A piece of housekeeping that is due, and whether it has started."""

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
