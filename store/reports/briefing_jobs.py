"""The job that sends a briefing.

A briefing has one job at a time, so it is sent once however many dispatchers and users ask for it.
"""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.errors import ConflictError
from core.translatable import Message
from store.database import Now
from store.job_queue import jobs
from store.job_queue.jobs import Claim, Claimant, Queue, Stage, State
from store.reports.schedule import schedule_of
from store.reports.shown import Shown
from store.tables import Briefing, Job


def state_of(briefing: Briefing) -> str:
    """Return "idle", "sending", "retrying" or "failed"."""
    if (job := briefing.job) and job.state in jobs.PENDING:
        return "retrying" if job.error else "sending"
    return "failed" if job and job.state == State.FAILED else "idle"


def error_of(briefing: Briefing) -> Message | None:
    """Return why the latest attempt to send it failed, if it did."""
    return briefing.job.error if briefing.job else None


def due(session: Session) -> Sequence[str]:
    """Return the ids of the briefings whose time has come."""
    return session.scalars(select(Briefing.id).where(Briefing.next_at <= Now())).all()


def start_if_due(session: Session, briefing_id: str, wait_seconds: float) -> None:
    """Queue a briefing's job, unless another dispatcher has just done so.

    The next time is counted from now, so times that were missed lead to one sending in all.
    """
    is_due = Briefing.id == briefing_id, Briefing.next_at <= Now()
    if (briefing := session.scalar(select(Briefing).where(*is_due).with_for_update())) is None:
        return
    now = session.scalars(select(Now())).one()
    briefing.next_at = schedule_of(briefing).next_after(now)
    if not (briefing.user.disabled or _is_running(session, briefing)):
        _replace_job(session, briefing, wait_seconds, None)


def start_by_hand(session: Session, briefing: Briefing, shown: Shown | None, by: Claimant) -> Claim:
    """Give a locked briefing a new job, and claim it. One that waits or has failed gives way."""
    if _is_running(session, briefing):
        raise ConflictError("The briefing is being sent just now.")
    job_id = _replace_job(session, briefing, 0, shown)
    jobs.mark_published(session, [job_id], by.lease)
    held = jobs.claim(session, job_id, Stage.SEND, by)
    assert held, "no other transaction can see the new job"
    return held


def _is_running(session: Session, briefing: Briefing) -> bool:
    """Lock the briefing's job, and return whether someone holds a live lease on it."""
    is_running = (Job.state == State.RUNNING) & (Job.lease_until > Now())
    return bool(
        session.scalar(select(is_running).where(Job.id == briefing.job_id).with_for_update())
    )


def _replace_job(session: Session, briefing: Briefing, wait: float, shown: Shown | None) -> int:
    if briefing.job:
        session.delete(briefing.job)
    briefing.job = job = Job(stage=Stage.SEND, state=State.WAITING, queue=Queue.INTERACTIVE)
    briefing.asked_at = session.scalars(select(Now())).one()
    briefing.waits_until, briefing.job_number = briefing.asked_at + wait, briefing.sent + 1
    briefing.shown = None if shown is None else str(shown)
    session.flush()
    return job.id


def briefing_of(session: Session, held: Claim) -> Briefing:
    """Return the briefing that a job sends."""
    if briefing := session.scalar(select(Briefing).filter_by(job_id=held.job_id)):
        return briefing
    raise jobs.LeaseLostError
