"""The tables of the job queue, housekeeping and learned models."""

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from store.tables.base import Base, Created, OfUser, Serial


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
