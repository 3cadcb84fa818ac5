"""Who may see and change what. Every query for documents, pages or stories uses `visible_to`."""

from sqlalchemy import ColumnElement, exists, select, true
from sqlalchemy.orm import Session

from core.errors import AkhbarError
from store.tables import Audience, MovedPaper, OpenCollection, Placement, StoredDocument, User

NOT_DELETED = StoredDocument.deleted_at.is_(None)
# Stands for someone who is not logged in. It is no row, and no row has its id.
VISITOR = User(id=0, name="", is_admin=False, is_reader=True)


class ForbiddenError(AkhbarError):
    code = "forbidden"


def visible_to(viewer: User) -> ColumnElement[bool]:
    """Return the condition that the viewer may see a row of `documents`, and all that it holds."""
    return NOT_DELETED & _is_open_to(viewer, StoredDocument)


def placement_visible_to(viewer: User) -> ColumnElement[bool]:
    """Return `visible_to` for a row of `placements`, of which a deleted document has none."""
    return _is_open_to(viewer, Placement)


def moved_paper_visible_to(viewer: User) -> ColumnElement[bool]:
    """Return the condition that the viewer could see the pages whose move a `MovedPaper` records."""
    return _is_open_to(viewer, MovedPaper)


def _is_open_to(
    viewer: User, table: type[StoredDocument | Placement | MovedPaper]
) -> ColumnElement[bool]:
    if viewer.is_admin:
        return true()
    if viewer is VISITOR:
        return table.audience == Audience.PUBLIC
    return (table.user_id == viewer.id) | table.audience.in_((Audience.USERS, Audience.PUBLIC))


def may_change(viewer: User, document: StoredDocument) -> bool:
    """Return whether the viewer may describe, read again or delete the document."""
    return viewer.is_admin or (document.user_id == viewer.id and not viewer.is_reader)


def require_right_to_change(viewer: User, document: StoredDocument) -> None:
    """Refuse a viewer who may not change the document."""
    if not may_change(viewer, document):
        raise ForbiddenError("Only the document's uploader or an admin can change it.")


def require_uploader(viewer: User) -> None:
    """Refuse a reader, who changes nothing."""
    if viewer.is_reader:
        raise ForbiddenError("A reader can search, read and download, but cannot change anything.")


def has_public_collection(session: Session) -> bool:
    """Return whether there is anything for people who are not logged in."""
    return bool(session.scalar(select(exists().where(OpenCollection.audience == Audience.PUBLIC))))


def audience_when_added(session: Session, collection: str | None, owner_id: int, by: User) -> int:
    """Return who may see a document that this user puts into a collection.

    Only an admin's own is open at once. Others wait on the page that shows whose they are.
    """
    if not (collection and by.is_admin and by.id == owner_id):
        return Audience.PRIVATE
    # The lock keeps the collection from being closed before the document is in it.
    opened = session.get(OpenCollection, collection, with_for_update={"read": True})
    return opened.audience if opened else Audience.PRIVATE
