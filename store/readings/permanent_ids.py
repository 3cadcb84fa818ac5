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
    """Give each retired id of a page to the row that overlaps it most, if that row is new and free."""
    on_page = RetiredId.document_id == document_id, RetiredId.page == number
    retired = session.scalars(select(RetiredId).where(*on_page).order_by(RetiredId.id.desc())).all()
    if not retired:
        return
    rows = [*new, *stories.rows_of(session, document_id, StoredArticle.page == number)]
    pairs = [(heir, old) for old in retired if (heir := _in_place_of(old, rows))]
    free = set(new)
    for row, old in sorted(pairs, key=lambda pair: -_shared_area(*pair)):
        # A story's id stays retired while its words are among the leftovers, so that it can return.
        if row in free and (row.kind == EntryKind.OTHER) == (old.kind == EntryKind.OTHER):
            row.permanent_id, row.summary_sentences = old.permanent_id, old.summary_sentences
            session.delete(old)
            free.remove(row)


def resolve(session: Session, permanent_id: str) -> StoredArticle | None:
    """Return the row with this id or, if the id is retired, the one that now stands in its place.

    The caller checks that the viewer may see the row's document.
    """
    permanent_id = one_line(permanent_id)
    if row := session.scalar(select(StoredArticle).filter_by(permanent_id=permanent_id)):
        return row
    if not (old := session.scalar(select(RetiredId).filter_by(permanent_id=permanent_id))):
        return None
    on_page = StoredArticle.page == old.page
    return _in_place_of(old, stories.rows_of(session, old.document_id, on_page))


def _in_place_of(old: RetiredId, rows: Sequence[StoredArticle]) -> StoredArticle | None:
    best = max(rows, key=lambda row: _shared_area(row, old), default=None)
    return best if best and _shared_area(best, old) else None


def _shared_area(row: StoredArticle, old: RetiredId) -> int:
    """Return the square pixels that two rows' blocks share."""
    ours = np.array(msgspec.json.decode(row.boxes), int).reshape(-1, 1, 4)
    theirs = np.array(msgspec.json.decode(old.boxes), int).reshape(1, -1, 4)
    sides = np.minimum(ours, theirs)[..., 2:] - np.maximum(ours, theirs)[..., :2]
    return int(sides.clip(0).prod(axis=-1).sum())
