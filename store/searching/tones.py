"""The tone that a person gives a story: who may see and set it, and finding stories by it.

The parts that are one entry of the search index share their tone.
"""

import numpy as np
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from core.errors import AkhbarError
from store.access import VISITOR, ForbiddenError, require_right_to_change
from store.job_queue import jobs
from store.long_lists import as_ids, joined_ids
from store.readings import borrowed_tones, story_links, whole_stories
from store.tables import StoredArticle, Tone, User

# As a filter, this finds the stories that nobody has marked.
UNMARKED = "unmarked"
TONE_FILTERS = (*(tone.value for tone in Tone), UNMARKED)


def tone_for(viewer: User, row: StoredArticle) -> str | None:
    """Return a story's tone as this viewer is told it. Visitors are never told."""
    return None if viewer is VISITOR else row.tone


def set_tone(session: Session, viewer: User, permanent_id: str, tone: str | None) -> None:
    """Mark the story that has a part with this id with a `Tone` or, given None, take its mark off."""
    if tone not in (None, *Tone):
        raise AkhbarError("The tone must be one of: %(tones)s.", tones=", ".join(Tone))
    document = whole_stories.find(session, permanent_id, viewer).document
    require_right_to_change(viewer, document)
    jobs.lock_document(session, document.id)
    # A correction or a new reading may have replaced the row before the lock was granted.
    session.expire_all()
    row = whole_stories.find(session, permanent_id, viewer).row
    row.tone, row.tone_from = tone, None
    for part in story_links.stories_of(session, [row], story_links.IN_INDEX)[0]:
        if part is not row:
            borrowed_tones.borrow(part, row)


def require_right_to_see(viewer: User) -> None:
    """Refuse a visitor."""
    if viewer is VISITOR:
        raise ForbiddenError("Log in to see the tone of stories.")


def with_tone(session: Session, viewer: User, ids: np.ndarray, tone: str | None) -> np.ndarray:
    """Return those ids of `articles` that pass the filter, which is one of `TONE_FILTERS` or None."""
    if not tone:
        return ids
    if tone not in TONE_FILTERS:
        raise AkhbarError("The tone must be one of: %(tones)s.", tones=", ".join(TONE_FILTERS))
    require_right_to_see(viewer)
    if tone == UNMARKED:
        return ids[~_meet(session, ids, StoredArticle.tone.in_(list(Tone)))]
    return ids[_meet(session, ids, StoredArticle.tone == tone)]


def negative_first(session: Session, viewer: User, ids: np.ndarray) -> np.ndarray:
    """Return the ids with those of negative stories first, and otherwise in the same order."""
    if viewer is VISITOR:
        return ids
    is_negative = _meet(session, ids, StoredArticle.tone == Tone.NEGATIVE)
    return np.concatenate([ids[is_negative], ids[~is_negative]])


def _meet(session: Session, ids: np.ndarray, condition: ColumnElement[bool]) -> np.ndarray:
    meeting = session.scalars(select(joined_ids(StoredArticle.id.expression)).where(condition))
    return np.isin(ids, as_ids(meeting))
