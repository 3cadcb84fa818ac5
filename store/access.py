"""Who may see and change what. Every query for documents, pages or stories uses `visible_to`."""

from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.orm import Session

from core.errors import AkhbarError
from store.tables import Audience, OpenCollection, StoredDocument, User

# Written so that no planner walks the index of `deleted_at`, in which nearly every row matches.
NOT_DELETED = func.coalesce(StoredDocument.deleted_at, 0) == 0
# Stands for someone who is not logged in. It is no row, and no row has its id.
VISITOR = User(id=0, name="", is_admin=False, is_reader=True)


class ForbiddenError(AkhbarError):
    code = "forbidden"


def visible_to(viewer: User) -> ColumnElement[bool]:
    """Return the condition that the viewer may see a row of `documents`, and all that it holds."""
    if viewer.is_admin:
        return NOT_DELETED
    if viewer is VISITOR:
        return NOT_DELETED & (StoredDocument.audience == Audience.PUBLIC)
    is_opened = StoredDocument.audience.in_((Audience.USERS, Audience.PUBLIC))
    return NOT_DELETED & ((StoredDocument.user_id == viewer.id) | is_opened)


def may_change(viewer: User, document: StoredDocument) -> bool:
    """Return whether the viewer may describe, read again or delete the document."""
    return viewer.is_admin or (document.user_id == viewer.id and not viewer.is_reader)


def require_uploader(viewer: User) -> None:
    """Refuse a reader, who changes nothing."""
    if viewer.is_reader:
        raise ForbiddenError("A reader can search, read and download, but cannot change anything.")


def has_public_collection(session: Session) -> bool:
    """Return whether there is anything for people who are not logged in."""
    return bool(session.scalar(select(exists().where(OpenCollection.audience == Audience.PUBLIC))))


def audience_when_added(session: Session, collection: str | None, by: User) -> int:
    """Return who may see a document that this user puts into a collection. Only an admin opens it."""
    if not (collection and by.is_admin):
        return Audience.PRIVATE
    # The lock keeps the collection from being closed before the document is in it.
    opened = session.get(OpenCollection, collection, with_for_update={"read": True})
    return opened.audience if opened else Audience.PRIVATE
