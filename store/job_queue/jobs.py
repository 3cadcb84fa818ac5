"""The life of a job. Messages only point at these rows, so losing or doubling one is harmless.

    waiting -> published -> running -> published (the next stage) -> running ... -> done
                                    -> waiting (another attempt), or failed

A page that goes back to waiting starts again from its scan. Each document also has a job that ends
it, with page number 0, which is `blocked` until the last page is done or has failed. To rule out
deadlock, whatever changes both a document and its jobs locks the document first.
"""

import errno
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, cast

from sqlalchemy import Float, Row, Table, Update, bindparam, case, func, select, update
from sqlalchemy.orm import Session

from core.problems import Problem
from core.translatable import Message
from store.database import Now, has_room
from store.tables import Job, Status, StoredDocument

MAX_ATTEMPTS = 3
# At most this many jobs of a queue are in the broker at once. The others wait in the database, so
# that a lost message is soon noticed.
MAX_PUBLISHED = 16
# The dispatcher's message gets this many leases' time to reach a worker.
DELIVERY_LEASES = 2
# After this long, a message that is neither in the broker nor claimed is taken for lost.
IN_TRANSIT_SECONDS = 2
# A delay that makes a waiting job due at once. With 0 it would wait for SQLite's clock to tick.
AT_ONCE = -1


class State(StrEnum):
    """Where a job is in its life, which the module's diagram shows."""

    BLOCKED = "blocked"
    WAITING = "waiting"
    PUBLISHED = "published"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Stage(StrEnum):
    """The step that a job does next. A page's stages are in their order."""

    PREPROCESS = "preprocess"
    SEGMENT = "segment"
    RECOGNIZE = "recognize"
    SUMMARIZE = "summarize"
    LEARN = "learn"
    SEND = "send"


class Queue(StrEnum):
    """The broker's queues, so that uploads through the form need not wait behind bulk work."""

    INTERACTIVE = "interactive"
    BULK = "bulk"


PENDING = (State.WAITING, State.PUBLISHED, State.RUNNING)

# These statements run for every page or many times a second, and building one costs as much as running it.
_JOBS, _DOCUMENTS = cast(Table, Job.__table__), cast(Table, StoredDocument.__table__)
_LEASE_END = Now() + bindparam("seconds", type_=Float)
_IS_DOCUMENT = StoredDocument.id == bindparam("document")
_ENDS_DOCUMENT = (Job.document_id == bindparam("document")) & (Job.page == 0)
_LOCK = select(_DOCUMENTS.c.id).where(_IS_DOCUMENT).with_for_update()
_CLAIM = (
    update(_JOBS)
    .values(
        state=State.RUNNING,
        attempts=Job.attempts + 1,
        lease_until=_LEASE_END,
        host=bindparam("by_host"),
    )
    .returning(Job.id, Job.token, Job.stage, Job.document_id, Job.page, Job.attempts, Job.model_id)
)
_CLAIM_STAGE = _CLAIM.where(
    Job.id == bindparam("job"),
    Job.stage == bindparam("at_stage"),
    Job.state == State.PUBLISHED,
    Job.host.is_(None) | (Job.host == bindparam("by_host")),
)
_CLAIM_ENDING = _CLAIM.where(_ENDS_DOCUMENT).values(token=Job.token + 1)
_CHANGE_HELD = (
    update(_JOBS)
    .where(Job.id == bindparam("job"), Job.token == bindparam("held"), Job.state == State.RUNNING)
    .returning(Job.id)
)
_LEASE_HELD = _CHANGE_HELD.values(lease_until=_LEASE_END)
_END_HELD = _CHANGE_HELD.values(finished_at=Now())
_START_DOCUMENT = update(_DOCUMENTS).where(_IS_DOCUMENT).values(status=Status.RUNNING)
_COUNT_PAGE = (
    update(_DOCUMENTS)
    .where(_IS_DOCUMENT)
    .values(remaining=StoredDocument.remaining - 1)
    .returning(StoredDocument.remaining)
)
_UNBLOCK_ENDING = update(_JOBS).where(_ENDS_DOCUMENT).values(state=State.WAITING, lease_until=0)
_OVERDUE = select(Job.id).where(
    Job.state.in_((State.PUBLISHED, State.RUNNING)), Job.lease_until < Now()
)
_IN_QUEUE = Job.queue == bindparam("queue")
_COUNT_PUBLISHED = select(func.count()).where(Job.state == State.PUBLISHED, _IN_QUEUE)
# In one statement, so that another dispatcher's jobs are either still waiting or counted.
_WAITING = (
    select(Job.id, _COUNT_PUBLISHED.correlate(None).scalar_subquery())
    .where(Job.state == State.WAITING, _IN_QUEUE, Job.lease_until < Now())
    .order_by(Job.id)
    .limit(MAX_PUBLISHED)
)


class LeaseLostError(Exception):
    """The job was cancelled, deleted or given to another worker."""


@dataclass(frozen=True)
class Claim:
    """A worker's right to do one stage of a job. The stages of one attempt share a token."""

    job_id: int
    token: int
    stage: Stage
    document_id: str | None
    page: int
    attempts: int
    model_id: int | None

    def __str__(self) -> str:
        """Return how log lines name the job."""
        return f"document={self.document_id} page={self.page} stage={self.stage}"

    @classmethod
    def of(cls, job: Job | Row[*tuple[Any, ...]]) -> "Claim":
        return cls(
            job.id,
            job.token,
            Stage(job.stage),
            job.document_id,
            job.page,
            job.attempts,
            job.model_id,
        )


@dataclass(frozen=True)
class Claimant:
    """A worker process, the host that it belongs to, and the length of its leases in seconds."""

    process: str
    host: str
    lease: float

    @property
    def parameters(self) -> dict[str, object]:
        return {"worker": self.process, "by_host": self.host, "seconds": self.lease}


@dataclass(frozen=True)
class Order:
    """A job to publish, with the stage at which it starts."""

    job_id: int
    stage: Stage
    queue: str


def claim(session: Session, job_id: int, stage: Stage, by: Claimant) -> Claim | None:
    """Take a job that is published at this stage. Return None if it is not, or is another host's."""
    job = session.execute(_CLAIM_STAGE, {"job": job_id, "at_stage": stage} | by.parameters).first()
    return Claim.of(job) if job else None


def claim_ending(session: Session, last_page: Claim, by: Claimant) -> Claim:
    """Take the job that ends a document, in the transaction that finished its last page."""
    values = {"document": last_page.document_id} | by.parameters
    return Claim.of(session.execute(_CLAIM_ENDING, values).one())


def _change(session: Session, held: Claim, statement: Update, **values: object) -> None:
    """Update a job. Raise LeaseLostError if the claim on it is no longer valid."""
    if session.scalar(statement, {"job": held.job_id, "held": held.token, **values}) is None:
        raise LeaseLostError


def lock_document(session: Session, document_id: str | None) -> None:
    """Lock a document's row until the transaction ends."""
    session.execute(_LOCK, {"document": document_id})


def renew(session: Session, held: Claim, lease: float) -> None:
    """Make a claim's lease end this many seconds from now."""
    _change(session, held, _LEASE_HELD, seconds=lease)


def offer_next_stage(session: Session, held: Claim, stage: Stage, lease: float) -> None:
    """End a page's stage, and let any process of the same host claim the next.

    If none does before the lease ends, the host counts as dead, and the page starts again.
    """
    if not has_room(session):
        raise OSError(errno.ENOSPC, "The room that is left is kept for logging in and deleting")
    # This comes first because it locks the document. If the claim is lost, it is rolled back.
    if held.stage is Stage.PREPROCESS:
        session.execute(_START_DOCUMENT, {"document": held.document_id})
    _change(
        session,
        held,
        _LEASE_HELD,
        stage=stage,
        state=State.PUBLISHED,
        # A stage that succeeds is no failed attempt, and the next claim counts one again.
        attempts=held.attempts - 1,
        error=None,
        seconds=lease,
    )


def finish(session: Session, held: Claim) -> bool:
    """Mark a job as done. Return True if it was the last page that its document waited for."""
    lock_document(session, held.document_id)
    _change(session, held, _END_HELD, state=State.DONE, error=None)
    return bool(held.page) and _count_ended_page(session, held)


def fail(session: Session, held: Claim, reason: Message, may_retry: bool = True) -> None:
    """Queue another attempt or, after the last one, end the job with the reason."""
    lock_document(session, held.document_id)
    if may_retry and held.attempts < MAX_ATTEMPTS:
        _change(session, held, _CHANGE_HELD, state=State.WAITING, error=reason, lease_until=0)
        return
    if may_retry:
        reason = Message(Problem.NO_ATTEMPTS_LEFT, {"reason": reason, "attempts": MAX_ATTEMPTS})
    _change(session, held, _END_HELD, state=State.FAILED, error=reason)
    if held.page:
        _count_ended_page(session, held)
    else:
        session.execute(
            update(StoredDocument)
            .where(StoredDocument.id == held.document_id)
            .values(status=Status.FAILED, finished_at=Now())
        )


def postpone(session: Session, held: Claim, reason: Message | None, seconds: float) -> None:
    """Give a job back without counting the attempt, as the fault was not the page's."""
    _change(
        session,
        held,
        _LEASE_HELD,
        state=State.WAITING,
        attempts=held.attempts - 1,
        error=reason,
        seconds=seconds,
    )


def cancel_all(session: Session, document_id: str) -> None:
    """Cancel a document's unfinished jobs. Workers that hold one can no longer commit it."""
    session.execute(
        update(Job)
        .where(Job.document_id == document_id, Job.state.in_((*PENDING, State.BLOCKED)))
        .values(state=State.CANCELLED)
    )


def _count_ended_page(session: Session, held: Claim) -> bool:
    """Count a page as ended. After the last, queue the job that ends the document and return True."""
    # Counting unfinished pages instead would let two last pages each see the other as unfinished.
    document = {"document": held.document_id}
    if is_last := session.scalar(_COUNT_PAGE, document) == 0:
        session.execute(_UNBLOCK_ENDING, document)
    return is_last


def attempts_under_way(session: Session) -> list[tuple[int, int]]:
    """Return the id and the token of each job that is published or running, on any host."""
    is_under_way = Job.state.in_((State.PUBLISHED, State.RUNNING))
    rows = session.execute(select(Job.id, Job.token).where(is_under_way))
    return [(job_id, token) for job_id, token in rows]


def overdue(session: Session) -> list[int]:
    """Return the ids of the jobs whose lease has run out."""
    return list(session.scalars(_OVERDUE))


def end_leases_of_lost_messages(session: Session, queues: list[Queue], lease: float) -> None:
    """End the leases of jobs that were published a while ago to queues that are now empty."""
    lost = select(Job.id).where(
        Job.state == State.PUBLISHED,
        Job.queue.in_(queues),
        Job.host.is_(None),
        Job.lease_until < Now() + DELIVERY_LEASES * lease - IN_TRANSIT_SECONDS,
    )
    session.execute(
        update(Job).where(Job.id.in_(lost.with_for_update(skip_locked=True))).values(lease_until=0),
        execution_options={"synchronize_session": False},
    )


def expire(session: Session, job_id: int) -> Claim | None:
    """Take back a job whose lease has run out. Return the claim, if a worker held one."""
    lock_document(session, session.scalar(select(Job.document_id).where(Job.id == job_id)))
    job = session.scalar(
        select(Job).where(Job.id == job_id, Job.lease_until < Now()).with_for_update()
    )
    if job and job.state == State.PUBLISHED:
        job.state = State.WAITING
    elif job and job.state == State.RUNNING:
        held = Claim.of(job)
        fail(session, held, Message(Problem.WORKER_CRASHED, {"stage": job.stage}))
        return held
    return None


def publishable(session: Session, queue: Queue) -> list[int]:
    """Return the ids of the next jobs of a queue, as many as it has room for."""
    rows = session.execute(_WAITING, {"queue": queue})
    return [job_id for n, (job_id, count) in enumerate(rows) if count + n < MAX_PUBLISHED]


def mark_published(session: Session, job_ids: list[int], lease: float) -> list[Order]:
    """Mark the jobs that no other dispatcher took first, and return the orders to publish.

    A page always starts at its first stage, on whichever host takes it.
    """
    free = (
        select(Job.id)
        .where(Job.id.in_(job_ids), Job.state == State.WAITING)
        .with_for_update(skip_locked=True)
    )
    taken = session.execute(
        update(_JOBS)
        .where(Job.id.in_(free))
        .values(
            state=State.PUBLISHED,
            stage=case((Job.page > 0, Stage.PREPROCESS.value), else_=Job.stage),
            host=None,
            token=Job.token + 1,
            lease_until=Now() + DELIVERY_LEASES * lease,
        )
        .returning(Job.id, Job.stage, Job.queue)
    )
    return [Order(job_id, Stage(stage), queue) for job_id, stage, queue in sorted(taken)]


def unpublish(session: Session, job_ids: list[int]) -> None:
    """Put jobs whose messages never reached the broker back among those that wait."""
    published = (
        update(Job).where(Job.state == State.PUBLISHED).values(state=State.WAITING, lease_until=0)
    )
    session.execute(published.where(Job.id.in_(job_ids)))
