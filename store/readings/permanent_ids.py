"""A story's permanent id belongs to its patch of the page, however the page is divided later."""

from collections.abc import Sequence

import msgspec
import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from core.script.one_line import one_line
from store.readings import stories
from store.tables import EntryKind, RetiredId, StoredArticle


def retire(session: Session, row: StoredArticle) -> None:
    """Keep the id of a row that is about to be deleted."""
    session.add(
        RetiredId(
            permanent_id=row.permanent_id,
            document_id=row.document_id,
            page=row.page,
            kind=row.kind,
            boxes=row.boxes,
            summary_sentences=row.summary_sentences,
        )
    )


def hand_on(session: Session, document_id: str, number: int, new: Sequence[StoredArticle]) -> None:
    """Give each of a page's new rows the retired id that it overlaps most, if that is still free."""
    on_page = RetiredId.document_id == document_id, RetiredId.page == number
    retired = session.scalars(select(RetiredId).where(*on_page).order_by(RetiredId.id.desc())).all()
    pairs = [(_shared_area(row, old), row, old) for row in new for old in retired]
    taken: set[object] = set()
    for area, row, old in sorted(pairs, key=lambda pair: -pair[0]):
        if area and taken.isdisjoint((row, old)):
            row.permanent_id, row.summary_sentences = old.permanent_id, old.summary_sentences
            session.delete(old)
            taken.update((row, old))


def resolve(session: Session, permanent_id: str) -> StoredArticle | None:
    """Return the row with this id or, if the id is retired, the one that now stands in its place.

    The caller checks that the viewer may see the row's document.
    """
    permanent_id = one_line(permanent_id)
    if row := session.scalar(select(StoredArticle).filter_by(permanent_id=permanent_id)):
        return row
    if not (old := session.scalar(select(RetiredId).filter_by(permanent_id=permanent_id))):
        return None
    rows = stories.rows_of(session, old.document_id, StoredArticle.page == old.page)
    best = max(rows, key=lambda row: _shared_area(row, old), default=None)
    return best if best and _shared_area(best, old) else None


def _shared_area(row: StoredArticle, old: RetiredId) -> int:
    """Return the square pixels that two rows' blocks share. A page's leftovers match only leftovers."""
    if (row.kind == EntryKind.OTHER) != (old.kind == EntryKind.OTHER):
        return 0
    ours = np.array(msgspec.json.decode(row.boxes), int).reshape(-1, 1, 4)
    theirs = np.array(msgspec.json.decode(old.boxes), int).reshape(1, -1, 4)
    sides = np.minimum(ours, theirs)[..., 2:] - np.maximum(ours, theirs)[..., :2]
    return int(sides.clip(0).prod(axis=-1).sum())
