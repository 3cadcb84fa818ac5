"""What a briefing may lack: papers that have not arrived, and pages that are unread or failed."""

import datetime
from collections import Counter

from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.orm import Session

from store.access import placement_visible_to, visible_to
from store.job_queue.jobs import PENDING, State
from store.tables import UNFINISHED, Briefing, Job, Placement, SentBriefing, StoredDocument, User

# A paper is usual if it came on at least half of those of the last so many days on which any came.
USUAL_DAYS = 14


def is_taken_by(briefing: Briefing) -> ColumnElement[bool]:
    """Return the condition that a briefing takes its stories from a row of `documents`."""
    return visible_to(briefing.user) & (StoredDocument.created_at >= briefing.received_from)


def missing_papers(session: Session, viewer: User, day: datetime.date) -> tuple[str, ...]:
    """Return the usual papers of which the viewer sees no page of this day."""
    days = [(day - datetime.timedelta(days=n)).isoformat() for n in range(USUAL_DAYS + 1)]
    arrivals = session.execute(
        select(Placement.title, Placement.date)
        .where(Placement.date.in_(days), Placement.title.is_not(None), placement_visible_to(viewer))
        .distinct()
    ).all()
    came = {title for title, date in arrivals if date == days[0]}
    earlier = [(str(title), date) for title, date in arrivals if date != days[0]]
    day_count, counts = len({date for _, date in earlier}), Counter(title for title, _ in earlier)
    return tuple(
        sorted(t for t, count in counts.items() if 2 * count >= day_count and t not in came)
    )


def unread_pages(session: Session, briefing: Briefing) -> int:
    """Return how many of the briefing's pages wait for their first reading."""
    return _count_pages(session, briefing, Job.state.in_(PENDING), ~StoredDocument.has_result)


def failed_pages(session: Session, briefing: Briefing) -> int:
    """Return how many of the briefing's pages have failed since it was last sent."""
    last = select(func.coalesce(func.max(SentBriefing.sent_at), 0)).filter_by(
        briefing_id=briefing.id
    )
    is_new = Job.finished_at >= last.scalar_subquery()
    return _count_pages(session, briefing, Job.state == State.FAILED, is_new)


def is_being_read(session: Session, briefing: Briefing) -> bool:
    """Return whether any of the briefing's documents is still in its first reading."""
    is_unread = StoredDocument.status.in_(UNFINISHED), ~StoredDocument.has_result
    return bool(session.scalar(select(exists().where(*is_unread, is_taken_by(briefing)))))


def _count_pages(session: Session, briefing: Briefing, *conditions: ColumnElement[bool]) -> int:
    counted = select(func.count()).join_from(Job, StoredDocument)
    return session.scalars(counted.where(Job.page > 0, is_taken_by(briefing), *conditions)).one()
