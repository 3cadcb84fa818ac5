"""Use up a topic's new stories when a digest of them is asked for, and keep that digest as it was."""

from collections.abc import Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from store.database import insert_into
from store.rendering.report import Report, packed, unpacked
from store.reports import topics
from store.reports.digest_entries import Digest, Source
from store.tables import KeptDigest, Topic, User

# So many of the same topics are kept with their pictures. Older ones are made again from their stories.
MAX_KEPT = 7


def asks_for_new(sources: Sequence[Source]) -> bool:
    """Return whether the digest of these sources is one of new stories."""
    return all(source.after is not None for source in sources)


def _names(sources: Sequence[Source]) -> tuple[str, str]:
    ids = " ".join(source.topic.id for source in sources if source.topic)
    return ids, " ".join(str(source.after) for source in sources)


def find(session: Session, user: User, sources: Sequence[Source]) -> Report | None:
    """Return the digest that was made when these same new stories were asked for, if it is kept."""
    kept = session.get(KeptDigest, (user.id, *_names(sources))) if asks_for_new(sources) else None
    return unpacked(kept.report) if kept else None


def last_after(session: Session, user: User, chosen: Sequence[Topic]) -> list[int]:
    """Return how many digests each topic had had before the last digest of them all."""
    own = select(KeptDigest.after).filter_by(
        user_id=user.id, topics=" ".join(one.id for one in chosen)
    )
    kept = session.scalar(own.order_by(KeptDigest.created_at.desc()).limit(1))
    counts = [topic.digests for topic in chosen]
    # A topic that had nothing new in a digest of several does not count that digest.
    if kept and all(int(n) + 1 >= count for n, count in zip(kept.split(), counts, strict=True)):
        return list(map(int, kept.split()))
    return [count - 1 for count in counts]


def keep(
    session: Session, user: User, sources: Sequence[Source], digest: Digest, report: Report
) -> None:
    """Take a digest's stories as reported. Keep it if any of them was new."""
    covered = {s.topic.id: own for s, own in zip(sources, digest.covered, strict=True) if s.topic}
    # Topics are locked in one order, which rules out deadlock.
    had_new = [topics.mark_reported(session, one, covered[one]) for one in sorted(covered)]
    if not any(had_new):
        return
    ids, after = _names(sources)
    row = {"user_id": user.id, "topics": ids, "after": after, "report": packed(report)}
    session.execute(insert_into(session, KeptDigest).values(row).on_conflict_do_nothing())
    is_own = KeptDigest.user_id == user.id, KeptDigest.topics == ids
    latest = select(KeptDigest.after).where(*is_own).order_by(KeptDigest.created_at.desc())
    older = session.scalars(latest.offset(MAX_KEPT)).all()
    session.execute(delete(KeptDigest).where(*is_own, KeptDigest.after.in_(older)))
