"""Read page numbers in digits or Roman numerals, and count on from them."""

from collections.abc import Sequence

import regex

from core.document import Page, PageHeader

_ROMAN = regex.compile(r"(?=.)M{0,3}(?:CM|CD|D?C{0,3})(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})")
_NUMERALS = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40}
_NUMERALS |= {"X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
_NUMERAL = regex.compile("|".join(sorted(_NUMERALS, key=len, reverse=True)))


def printed_number(label: str | None) -> int | None:
    """Return the number that a page's label gives, if it is a plain number in any digits."""
    return int(label) if label and label.isdecimal() and len(label) < 5 else None


def roman_number(label: str | None) -> int | None:
    """Return the value of a label in capital Roman numerals, such as 4 for "IV"."""
    if not (label and _ROMAN.fullmatch(label)):
        return None
    return sum(_NUMERALS[numeral] for numeral in _NUMERAL.findall(label))


def label_after(label: str | None, pages: int) -> str | None:
    """Return the label so many pages later, in the same numerals: "IV" and 2 give "VI".

    `pages` may be negative. The result is None before page 1, or if the label is no number.
    """
    is_decimal = label is not None and label.isdecimal()
    start = int(label) if label and is_decimal else roman_number(label)
    if start is None or (number := start + pages) < 1:
        return None
    if is_decimal:
        return str(number)
    roman = ""
    for numeral, value in _NUMERALS.items():
        times, number = divmod(number, value)
        roman += numeral * times
    return roman


def fill_labels(labels: Sequence[str | None]) -> list[str | None]:
    """Return the labels of consecutive pages, with the missing ones counted from their neighbours.

    A front page prints no number, so counting back from the next numbered page comes first.
    """
    filled = list(labels)
    for n in reversed(range(len(filled) - 1)):
        filled[n] = filled[n] or label_after(filled[n + 1], -1)
    for n in range(1, len(filled)):
        filled[n] = filled[n] or label_after(filled[n - 1], 1)
    return filled


def number_pages(pages: Sequence[Page | PageHeader]) -> list[int]:
    """Return each page's number in digits, else one counted from its neighbours, else its position.

    Pointers such as "continued on page 5" are matched against these.
    """
    labels = fill_labels([page.label if printed_number(page.label) else None for page in pages])
    return [int(label) if label else page.number for page, label in zip(pages, labels, strict=True)]
