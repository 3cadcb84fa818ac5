"""The number that each page of a file has in its paper."""

from collections.abc import Sequence

from core.document import Page


def printed_number(label: str | None) -> int | None:
    """Return the number that a page's label gives, if it is a plain number in any digits."""
    return int(label) if label and label.isdecimal() and len(label) < 5 else None


def number_pages(pages: Sequence[Page]) -> list[int]:
    """Return each page's printed number, else one counted from its neighbours, else its position.

    A front page prints no number, so counting back from the next numbered page comes first.
    """
    numbers = [printed_number(page.label) for page in pages]
    for n in reversed(range(len(pages) - 1)):
        if numbers[n] is None and (following := numbers[n + 1]):
            numbers[n] = following - 1 or None
    counted: list[int] = []
    for page, number in zip(pages, numbers, strict=True):
        counted.append(number or (counted[-1] + 1 if counted else page.number))
    return counted
