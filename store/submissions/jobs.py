"""The life of a job. Messages only point at these rows, so losing or doubling one is harmless.

    waiting -> published -> running -> running or published (the next stage) ... -> done
                                    -> waiting (another attempt), or failed

A document's summary job is `blocked` until its last page ends. To rule out deadlock, whatever
changes both a document and its jobs locks the document first.
"""

import errno
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, cast

from sqlalchemy import Float, Row, Table, Update, bindparam, delete, func, select, update
from sqlalchemy.orm import Session

from core.translatable import translatable
from store.database import Now, has_room
from store.tables import Handover, Job, Status, StoredDocument

MAX_ATTEMPTS = 3
# So few messages wait in the broker that an urgent one is never far back, and none is long lost.
PUBLISHED_A_QUEUE = 16
# A message gets this many leases' time to reach a worker.
DELIVERY_LEASES = 2
# After this long, a message that is neither in the broker nor claimed is taken for lost.
IN_TRANSIT_SECONDS = 2
# A waiting job is due once its lease has ended, and SQLite's clock may not have moved meanwhile.
AT_ONCE = -1
CRASHED = translatable("The worker crashed or ran out of time in the %(stage)s stage.")
TRIED = translatable("%(reason)s It was tried %(attempts)s times.")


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


class Queue(StrEnum):
    """The broker's queues, which keep someone who is waiting from standing behind bulk work."""

    INTERACTIVE = "interactive"
    BULK = "bulk"


PENDING = (State.WAITING, State.PUBLISHED, State.RUNNING)

# These statements run for every page or many times a second, and building one costs as much as running it.
_JOBS, _DOCUMENTS = cast(Table, Job.__table__), cast(Table, StoredDocument.__table__)
_LEASE_END = Now() + bindparam("seconds", type_=Float)
_IS_DOCUMENT = StoredDocument.id == bindparam("document")
_IS_SUMMARY = (Job.document_id == bindparam("document")) & (Job.page == 0)
_LOCK = select(_DOCUMENTS.c.id).where(_IS_DOCUMENT).with_for_update()
_TAKE = (
    update(_JOBS)
    .where(Job.state == State.PUBLISHED)
    .values(
        state=State.RUNNING, attempts=Job.attempts + 1, token=Job.token + 1, lease_until=_LEASE_END
    )
    .returning(Job.id, Job.token, Job.stage, Job.document_id, Job.page, Job.attempts, Job.model_id)
)
_TAKE_STAGE = _TAKE.where(Job.id == bindparam("job"), Job.stage == bindparam("at_stage"))
_TAKE_SUMMARY = _TAKE.where(_IS_SUMMARY)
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
_DROP_HANDOVERS = delete(cast(Table, Handover.__table__)).where(Handover.job_id == bindparam("job"))
_RELEASE_SUMMARY = update(_JOBS).where(_IS_SUMMARY).values(lease_until=_LEASE_END)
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
    .limit(PUBLISHED_A_QUEUE)
)


class LeaseLostError(Exception):
    """The job was cancelled, deleted or given to another worker."""


@dataclass(frozen=True)
class Claim:
    """A worker's right to one attempt at a job's stage. A later claim has a greater token."""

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
class Order:
    """A job to publish. A page's chain ends in its document's summary job."""

    job_id: int
    stage: Stage
    queue: str
    summary_id: int | None


def claim(
    session: Session, job_id: int, stage: Stage, lease: float, worker: str | None = None
) -> Claim | None:
    """Take a published job for a worker process, or return None if it is no longer there to take."""
    values = {"job": job_id, "at_stage": stage, "seconds": lease, "worker": worker}
    job = session.execute(_TAKE_STAGE, values).first()
    return Claim.of(job) if job else None


def claim_summary(session: Session, page: Claim, lease: float, worker: str) -> Claim:
    """Take the summary job that `finish` has just published, in the same transaction."""
    values = {"document": page.document_id, "seconds": lease, "worker": worker}
    return Claim.of(session.execute(_TAKE_SUMMARY, values).one())


def _change(session: Session, held: Claim, statement: Update, **values: object) -> None:
    """Update a job, provided that the claim on it is still the latest."""
    if session.scalar(statement, {"job": held.job_id, "held": held.token, **values}) is None:
        raise LeaseLostError


def lock_document(session: Session, document_id: str | None) -> None:
    session.execute(_LOCK, {"document": document_id})


def renew(session: Session, held: Claim, lease: float) -> None:
    _change(session, held, _LEASE_HELD, seconds=lease)


def go_on(session: Session, held: Claim, stage: Stage, lease: float) -> Claim:
    """Move a job on to the next stage, and return a claim on that for the worker that holds it."""
    _end_stage(session, held, 0, stage=stage, attempts=1, seconds=lease)
    return replace(held, stage=stage, attempts=1)


def advance(
    session: Session, held: Claim, stage: Stage, made: Mapping[Stage, bytes], lease: float
) -> None:
    """Offer a job's next stage to any worker, with what the stages before it have made.

    If the chain's message for it is lost, the lease runs out.
    """
    lock_document(session, held.document_id)
    _end_stage(
        session,
        held,
        sum(map(len, made.values())),
        stage=stage,
        state=State.PUBLISHED,
        attempts=0,
        seconds=DELIVERY_LEASES * lease,
    )
    session.add_all(Handover(job_id=held.job_id, stage=by, data=data) for by, data in made.items())


def _end_stage(session: Session, held: Claim, size: int, **values: object) -> None:
    """Give a job these values, provided that the disk has room for `size` more bytes."""
    if not has_room(session, size):
        raise OSError(errno.ENOSPC, "The room that is left is kept for logging in and deleting")
    # This comes first because it locks the document. If the claim is lost, it is rolled back.
    if held.stage is Stage.PREPROCESS:
        session.execute(_START_DOCUMENT, {"document": held.document_id})
    _change(session, held, _LEASE_HELD, error=None, **values)


def handovers(session: Session, held: Claim) -> dict[str, bytes]:
    rows = session.execute(
        select(Handover.stage, Handover.data).where(Handover.job_id == held.job_id)
    )
    return dict(rows.all())


def finish(session: Session, held: Claim, lease: float) -> bool:
    """End a job. True if that was its document's last page: the chain then goes on to the summary."""
    lock_document(session, held.document_id)
    _change(session, held, _END_HELD, state=State.DONE, error=None)
    return bool(held.page) and _page_ended(session, held, State.PUBLISHED, DELIVERY_LEASES * lease)


def fail(session: Session, held: Claim, reason: str, for_good: bool = False) -> None:
    """Queue another attempt or, after the last one, end the job with the reason."""
    lock_document(session, held.document_id)
    if not for_good and held.attempts < MAX_ATTEMPTS:
        _change(session, held, _CHANGE_HELD, state=State.WAITING, error=reason, lease_until=0)
        return
    if not for_good:
        reason = TRIED % {"reason": reason, "attempts": MAX_ATTEMPTS}
    _change(session, held, _END_HELD, state=State.FAILED, error=reason)
    if held.page:
        _page_ended(session, held, State.WAITING, AT_ONCE)
    else:
        session.execute(
            update(StoredDocument)
            .where(StoredDocument.id == held.document_id)
            .values(status=Status.FAILED, finished_at=Now())
        )


def postpone(session: Session, held: Claim, reason: str, seconds: float) -> None:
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
    own = Job.document_id == document_id
    session.execute(
        update(Job)
        .where(own, Job.state.in_((*PENDING, State.BLOCKED)))
        .values(state=State.CANCELLED)
    )
    session.execute(delete(Handover).where(Handover.job_id.in_(select(Job.id).where(own))))


def _page_ended(session: Session, held: Claim, summary: State, seconds: float) -> bool:
    """Count a page as ended. After the last, put the summary job in this state and return True."""
    session.execute(_DROP_HANDOVERS, {"job": held.job_id})
    # Counting unfinished pages instead would let two last pages each see the other as unfinished.
    document = {"document": held.document_id}
    if is_last := session.scalar(_COUNT_PAGE, document) == 0:
        session.execute(_RELEASE_SUMMARY, document | {"state": summary, "seconds": seconds})
    return is_last


def overdue(session: Session) -> list[int]:
    """Return the ids of the jobs whose lease has run out."""
    return list(session.scalars(_OVERDUE))


def give_up_on_messages(session: Session, queues: list[Queue], lease: float) -> None:
    """End the leases of jobs that were published a while ago to queues that are now empty."""
    lost = select(Job.id).where(
        Job.state == State.PUBLISHED,
        Job.queue.in_(queues),
        Job.lease_until < Now() + DELIVERY_LEASES * lease - IN_TRANSIT_SECONDS,
    )
    session.execute(
        update(Job).where(Job.id.in_(lost.with_for_update(skip_locked=True))).values(lease_until=0),
        execution_options={"synchronize_session": False},
    )


def expire(session: Session, job_id: int) -> Claim | None:
    """Take back a job whose lease has run out. Returns the claim, if a worker held one."""
    lock_document(session, session.scalar(select(Job.document_id).where(Job.id == job_id)))
    job = session.scalar(
        select(Job).where(Job.id == job_id, Job.lease_until < Now()).with_for_update()
    )
    if job and job.state == State.PUBLISHED:
        job.state = State.WAITING
    elif job and job.state == State.RUNNING:
        held = Claim.of(job)
        fail(session, held, CRASHED % {"stage": job.stage})
        return held
    return None


def publishable(session: Session, queue: Queue) -> list[int]:
    """Return the ids of the next jobs of a queue, as many as it has room for."""
    rows = session.execute(_WAITING, {"queue": queue})
    return [job_id for n, (job_id, count) in enumerate(rows) if count + n < PUBLISHED_A_QUEUE]


def mark_published(session: Session, job_ids: list[int], lease: float) -> list[Order]:
    """Mark the jobs that no other dispatcher took first, and return the orders to publish."""
    free = (
        select(Job.id)
        .where(Job.id.in_(job_ids), Job.state == State.WAITING)
        .with_for_update(skip_locked=True)
    )
    taken = session.scalars(
        update(Job)
        .where(Job.id.in_(free))
        .values(state=State.PUBLISHED, lease_until=Now() + DELIVERY_LEASES * lease)
        .returning(Job),
        execution_options={"synchronize_session": False},
    ).all()
    rows = session.execute(
        select(Job.document_id, Job.id).where(
            Job.document_id.in_({job.document_id for job in taken}), Job.page == 0
        )
    )
    summaries = dict(rows.all())
    return [
        Order(job.id, Stage(job.stage), job.queue, summaries.get(job.document_id))
        for job in sorted(taken, key=lambda job: job.id)
    ]


def unpublish(session: Session, job_ids: list[int]) -> None:
    """Put jobs whose messages never reached the broker back among those that wait."""
    published = (
        update(Job).where(Job.state == State.PUBLISHED).values(state=State.WAITING, lease_until=0)
    )
    session.execute(published.where(Job.id.in_(job_ids)))
