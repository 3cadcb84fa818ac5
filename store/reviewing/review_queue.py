"""The pages that wait for review, the most doubtful first."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Select, case, func, select, tuple_
from sqlalchemy.orm import Session

from store.access import NOT_DELETED
from store.catalogue.documents import Filters
from store.catalogue.issues import PAGE_OF_PLACEMENT
from store.reviewing.review import IS_CORRECTED, UNREVIEWED, VERDICTS
from store.tables import Placement, StoredDocument, StoredPage, User

# Words' confidence is nearly always above 0.9, so at this weight an even chance of a wrong layout
# puts a page among the badly read ones.
LAYOUT_WEIGHT = 0.3
# Text that was too poor to keep lowers no word's confidence, so a page's notice counts for this
# much. A blank page, whose confidence is 1, needs no review.
NOTICE_WEIGHT = 0.3
# Below these, a page is listed as having doubtful words or a doubtful layout.
DOUBTFUL_WORDS, DOUBTFUL_LAYOUT = 0.95, 0.8
_DOUBTS = {
    "words": StoredPage.confidence < DOUBTFUL_WORDS,
    "layout": StoredPage.layout_confidence < DOUBTFUL_LAYOUT,
    "notice": StoredPage.notice.is_not(None),
}
_SCORE = (
    StoredPage.confidence
    - LAYOUT_WEIGHT * (1 - StoredPage.layout_confidence)
    - case((_DOUBTS["notice"] & (StoredPage.confidence < 1), NOTICE_WEIGHT), else_=0.0)
)
_ORDER = _SCORE, StoredPage.document_id, StoredPage.number


@dataclass(frozen=True)
class Queue:
    """The pages that a reviewer may see, narrowed by filters and by a kind of doubt."""

    viewer: User
    filters: Filters
    verdict: str = UNREVIEWED
    doubt: str | None = None

    def counts(self, session: Session) -> dict[str, int]:
        """Return how many pages have each verdict."""
        query = select(StoredPage.review, func.count())
        rows = session.execute(query.where(*self._conditions()).group_by(StoredPage.review))
        return dict.fromkeys(VERDICTS, 0) | dict(rows.all())

    def listing(
        self, session: Session, page: int, per_page: int
    ) -> list[tuple[StoredPage, StoredDocument, Placement | None]]:
        """Return one page of the queue. A page has no placement until its whole file has been read."""
        shown = self._in_order().offset((page - 1) * per_page).limit(per_page).subquery()
        is_shown = (StoredPage.document_id == shown.c.document_id) & (
            StoredPage.number == shown.c.number
        )
        query = select(StoredPage, StoredDocument, Placement).select_from(StoredPage)
        query = query.join(StoredDocument).join(shown, is_shown)
        query = query.outerjoin(Placement, PAGE_OF_PLACEMENT).order_by(*_ORDER)
        return [(row, document, placement) for row, document, placement in session.execute(query)]

    def page_after(
        self, session: Session, score: float, document_id: str, number: int
    ) -> StoredPage | None:
        """Return the page that comes after one with this score. After the last page comes the first."""
        is_other = (StoredPage.document_id != document_id) | (StoredPage.number != number)
        others = self._in_order().where(is_other).limit(1)
        is_later = tuple_(*_ORDER) > (score, document_id, number)
        key = session.execute(others.where(is_later)).first() or session.execute(others).first()
        return session.get(StoredPage, tuple(key)) if key else None

    def _conditions(self) -> list[ColumnElement[bool]]:
        doubts = [_DOUBTS[self.doubt]] if self.doubt in _DOUBTS else []
        return [self.filters.on_document_id(self.viewer, StoredPage.document_id), *doubts]

    def _in_order(self) -> Select[str, int]:
        """Return the query for the pages' keys, which an index answers without reading their rows."""
        query = select(StoredPage.document_id, StoredPage.number).filter_by(review=self.verdict)
        return query.where(*self._conditions()).order_by(*_ORDER)


def score(session: Session, row: StoredPage) -> float:
    """Return what the queue is sorted by. The lowest score comes first."""
    own = StoredPage.document_id == row.document_id, StoredPage.number == row.number
    return session.scalars(select(_SCORE).where(*own)).one()


def reviewed_pages(
    session: Session, collection: str, only_approved: bool
) -> list[tuple[StoredDocument, int]]:
    """Return a collection's approved pages and, unless they were rejected, its corrected ones."""
    is_wanted = StoredPage.review == "approved"
    if not only_approved:
        is_wanted |= IS_CORRECTED & (StoredPage.review == UNREVIEWED)
    rows = session.execute(
        select(StoredDocument, StoredPage.number)
        .join(StoredPage)
        .where(func.coalesce(StoredDocument.collection, "") == collection, is_wanted)
        .where(StoredDocument.layout == "page", NOT_DELETED)
        .order_by(StoredDocument.created_at, StoredDocument.id, StoredPage.number)
    )
    return [(document, number) for document, number in rows]
