"""A user's changes to a digest. They are kept by the digest's source, and apply to every download."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from sqlalchemy import delete
from sqlalchemy.orm import Session

from core.errors import AkhbarError
from store.database import insert_into
from store.tables import DigestDraft, User

MAX_NOTE = 2000
# Room for a note on each entry of a full digest, in bytes.
MAX_DRAFT = 4 << 20


class Edits(msgspec.Struct):
    """Entries are named by their permanent ids."""

    title: str = ""
    # The entries in the user's order. Others, which have come since, go before them.
    order: list[str] = []
    dropped: set[str] = set()
    # Stories that are not the copies that they seem to be.
    apart: set[str] = set()
    notes: dict[str, str] = {}


def load(session: Session, user: User, source: str) -> Edits:
    """Return the user's changes to the digest of this source."""
    draft = session.get(DigestDraft, (user.id, source))
    return msgspec.json.decode(draft.edits, type=Edits) if draft else Edits()


@contextmanager
def editing(session: Session, user: User, source: str) -> Iterator[Edits]:
    """Yield the changes so far, locked, and store what the block makes of them."""
    empty = insert_into(session, DigestDraft).values(user_id=user.id, source=source, edits="{}")
    session.execute(empty.on_conflict_do_nothing())
    draft = session.get_one(DigestDraft, (user.id, source), with_for_update=True)
    yield (edits := msgspec.json.decode(draft.edits, type=Edits))
    if any(len(note) > MAX_NOTE for note in edits.notes.values()):
        raise AkhbarError("A note may have at most %(most)s characters.", most=MAX_NOTE)
    if len(encoded := msgspec.json.encode(edits)) > MAX_DRAFT:
        raise AkhbarError("This digest has too many changes. Start it afresh.")
    draft.edits = encoded.decode()


def forget(session: Session, user: User, source: str) -> None:
    """Undo all the user's changes to the digest of this source."""
    if draft := session.get(DigestDraft, (user.id, source)):
        session.delete(draft)


def forget_all_of(session: Session, user: User, topic_id: str) -> None:
    """Delete the user's changes to all of a topic's digests, whose sources start with its id."""
    own = DigestDraft.user_id == user.id, DigestDraft.source.startswith(f"{topic_id}:")
    session.execute(delete(DigestDraft).where(*own))
