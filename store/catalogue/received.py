"""The day on which a document was received, by the server's time zone."""

import datetime
import time

from sqlalchemy import ColumnElement

from store.catalogue.details import iso_date
from store.tables import StoredDocument

# A date filter that spans no more than a month asks for current news, and a clipping is forwarded
# within a day or so. Over a longer span, the day of upload says nothing about an old scan's date.
MAX_CURRENT_DAYS = 31
# Not every system's clock counts beyond these years.
_FIRST_YEAR, _LAST_YEAR = "1971", "2999"
_DAY_SECONDS = 86_400


def day_received(document: StoredDocument, zone: datetime.tzinfo | None = None) -> str:
    """Return the day on which a document was uploaded, as YYYY-MM-DD, in this zone or the server's."""
    return datetime.datetime.fromtimestamp(document.created_at, zone).date().isoformat()


def received_between(start: str | None, end: str | None) -> list[ColumnElement[bool]]:
    """Return the conditions for a document received in these days, months or years, both included."""
    found = []
    if start := iso_date(start):
        found.append(StoredDocument.created_at >= _midnight(start))
    if end := iso_date(end):
        found.append(StoredDocument.created_at < _midnight(end, after=True))
    return found


def is_current_news(start: str | None, end: str | None) -> bool:
    """Return whether a filter of these dates should judge an undated page by its day of receipt."""
    if not (start := iso_date(start)):
        return False
    last = iso_date(end) or datetime.date.today().isoformat()
    days = (_midnight(last, after=True) - _midnight(start)) / _DAY_SECONDS
    return round(days) <= MAX_CURRENT_DAYS


def _midnight(date: str, after: bool = False) -> float:
    """Return when a day, month or year begins or, with `after`, when the next one does."""
    if date < _FIRST_YEAR:
        return 0
    numbers = list(map(int, min(date, _LAST_YEAR).split("-")))
    numbers[-1] += after
    year, month, day = [*numbers, 1, 1][:3]
    # `mktime` carries a 32nd day or a 13th month over.
    return time.mktime((year, month, day, 0, 0, 0, 0, 0, -1))
