"""Each story's share of its page, and its area on the paper."""

from collections.abc import Iterable, Sequence

from sqlalchemy.orm import Session

from core.articles.space import covered_share
from store.readings import stories
from store.tables import PageSize, StoredArticle, StoredPage

SHARE_DECIMALS, AREA_DECIMALS = 4, 1


def update(session: Session, page: StoredPage) -> None:
    """Give each row of a page its size, as far as it is known. The caller holds the document's lock.

    A page whose file has not been looked at is noted for `store.saving.page_sizes`.
    """
    if (size := session.get(PageSize, (page.document_id, page.number))) is None:
        session.add(size := PageSize(document_id=page.document_id, number=page.number))
    for row in stories.rows_of(session, page.document_id, StoredArticle.page == page.number):
        share = covered_share(stories.boxes_of(row), page.width, page.height)
        row.page_share = round(share, SHARE_DECIMALS) if page.is_whole_page else None
        row.area_cm2 = round(share * size.area_cm2, AREA_DECIMALS) if size.area_cm2 else None


def page_share(parts: Iterable[StoredArticle]) -> float | None:
    """Return the share of a page that a story's parts fill together, or None for a clipping."""
    return _total([row.page_share for row in parts], SHARE_DECIMALS)


def area_cm2(parts: Iterable[StoredArticle]) -> float | None:
    """Return the area of those of a story's parts whose files state a size, or None if none does."""
    return _total([row.area_cm2 for row in parts], AREA_DECIMALS)


def _total(values: Sequence[float | None], decimals: int) -> float | None:
    known = [value for value in values if value is not None]
    return round(sum(known), decimals) if known else None
