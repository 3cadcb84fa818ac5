"""What a user says about a document: its paper, date, collection, edition and first page."""

import datetime
from dataclasses import dataclass, fields

import regex

from core.errors import AkhbarError
from core.script.one_line import one_line

MAX_TEXT = 300
MAX_FIRST_PAGE = 99_999
_YEAR_OR_MONTH = regex.compile(r"(?!0000)[0-9]{4}(-(0[1-9]|1[0-2]))?")


def label(text: str | None, what: str) -> str | None:
    """Return the text on one line, or None if it is empty. `what` names it in the error."""
    text = one_line(text or "")
    if len(text) > MAX_TEXT:
        raise AkhbarError(
            "The %(what)s is longer than %(limit)s characters.", what=what, limit=MAX_TEXT
        )
    return text or None


def iso_date(text: str | None) -> str | None:
    """Return a date as YYYY-MM-DD, or as YYYY-MM or YYYY if that is all that was given.

    It may be typed in the digits of any script.
    """
    text = regex.sub(r"\d", lambda digit: str(int(digit[0])), one_line(text or ""))
    if not text or _YEAR_OR_MONTH.fullmatch(text):
        return text or None
    try:
        return datetime.date.fromisoformat(text).isoformat()
    except ValueError as error:
        raise AkhbarError(
            "The date %(date)s is not a date in the form YYYY-MM-DD, YYYY-MM or YYYY.",
            date=text[:40],
        ) from error


def page_number(value: int | str | None) -> int | None:
    """Return a printed page number, which may be typed in the digits of any script."""
    text = "" if value is None else one_line(str(value))
    if not text:
        return None
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MAX_FIRST_PAGE):
        raise AkhbarError(
            "The first page must be a whole number from 1 to %(limit)s.", limit=MAX_FIRST_PAGE
        )
    return int(text)


@dataclass(frozen=True)
class Details:
    """None stands for what the user did not say."""

    title: str | None = None
    date: str | None = None
    collection: str | None = None
    edition: str | None = None
    # The number that is printed on the file's first page.
    first_page: int | None = None

    @classmethod
    def clean(
        cls,
        title: str | None = None,
        date: str | None = None,
        collection: str | None = None,
        edition: str | None = None,
        first_page: int | str | None = None,
    ) -> "Details":
        """Check and tidy what was typed."""
        return cls(
            label(title, "title"),
            iso_date(date),
            label(collection, "collection"),
            label(edition, "edition"),
            page_number(first_page),
        )


DETAILS = tuple(field.name for field in fields(Details))


def last_day(date: str) -> str:
    """Return the text after which no date within this day, month or year sorts."""
    return date + "YYYY-12-31"[len(date) :]
