"""What a user says about a document: its paper, date and collection."""

import datetime
from dataclasses import dataclass

from core.errors import AkhbarError
from core.script.one_line import one_line

MAX_TEXT = 300


def label(text: str | None, what: str) -> str | None:
    if len(text := one_line(text or "")) > MAX_TEXT:
        raise AkhbarError(f"The {what} is longer than {MAX_TEXT} characters.")
    return text or None


def iso_date(text: str | None) -> str | None:
    try:
        return (
            datetime.date.fromisoformat(text.strip()).isoformat() if text and text.strip() else None
        )
    except ValueError as error:
        raise AkhbarError(
            f"The date {one_line(text or '')[:40]} is not a date in the form YYYY-MM-DD."
        ) from error


@dataclass(frozen=True)
class Details:
    title: str | None = None
    date: str | None = None
    collection: str | None = None

    @classmethod
    def clean(
        cls, title: str | None = None, date: str | None = None, collection: str | None = None
    ) -> "Details":
        return cls(label(title, "title"), iso_date(date), label(collection, "collection"))
