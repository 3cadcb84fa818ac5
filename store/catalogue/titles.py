"""The names of papers that the archive already knows."""

from collections import Counter
from collections.abc import Collection

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from core.furniture.origins import Origin
from store.access import NOT_DELETED
from store.catalogue.issues import DOCUMENT_OF_PLACEMENT
from store.tables import Audience, Paper, Placement, Spelling, StoredDocument

# Only this many documents' titles are looked at, so that comparing a masthead takes a few milliseconds.
DOCUMENTS_FOR_TITLES = 5000


def known_titles(
    session: Session, user_id: int, audience: int = Audience.PRIVATE, changing: Collection[str] = ()
) -> list[str]:
    """Return the names of the papers among a user's latest documents, the commonest first.

    Documents that fewer people than `audience` may see are left out. `changing` has the ids of the
    documents whose names are being decided. Only their printed names count: otherwise a name that
    a user has just removed would come back as the known spelling.
    """
    may_count = (Placement.title_origin == Origin.PRINTED) | Placement.document_id.not_in(changing)
    titles = session.scalars(
        select(func.coalesce(Placement.own_title, StoredDocument.title))
        .select_from(StoredDocument)
        .outerjoin(Placement, DOCUMENT_OF_PLACEMENT & (Placement.number == 1))
        .where(StoredDocument.user_id == user_id, StoredDocument.audience >= audience)
        .where(NOT_DELETED)
        .where(Placement.number.is_(None) | may_count)
        .where(Placement.own_title.is_not(None) | StoredDocument.given_title.is_not(None))
        .order_by(StoredDocument.created_at.desc())
        .limit(DOCUMENTS_FOR_TITLES)
    )
    return [title for title, _ in Counter(titles).most_common() if title]


def merged_spellings(session: Session) -> dict[str, str]:
    """Return the paper's name for each spelling that an admin has merged into one."""
    return dict(session.execute(select(Spelling.name, Paper.name).join(Paper)).all())
