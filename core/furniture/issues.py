"""Divide a file's pages into the issues that their mastheads and folios show."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from core.document import Page, Role
from core.furniture.names import SAME_NAME, likeness
from core.furniture.page_numbers import printed_number

# A nameplate's letters are at least this many times as tall as the text's, and a folio's are not.
MIN_NAMEPLATE_SIZE = 3.5


def has_nameplate(page: Page) -> bool:
    """Return whether a page has the paper's name in the large letters of a front page."""
    sizes = [line.band.height for line in page.lines]
    masthead = [line for b in page.blocks if b.role is Role.MASTHEAD for line in b.lines]
    largest = max((line.band.height for line in masthead if not line.text.isdecimal()), default=0)
    return bool(masthead) and largest >= MIN_NAMEPLATE_SIZE * median(sizes)


def split_into_issues(pages: Sequence[Page]) -> list[list[Page]]:
    """Return the runs of pages that are one issue each. Dates that must be misread are dropped."""
    pages = _without_lone_dates(pages)
    starts, said = [0], Page(0, 1, 1)
    for index, page in enumerate(pages):
        following = pages[index + 1].label if index + 1 < len(pages) else None
        if _starts_issue(page, printed_number(following), said):
            starts.append(_first_page_of_issue(pages, index, starts[-1]))
            said = page
        said = replace(
            said,
            title=said.title or page.title,
            date=max(said.date or "", page.date or "", key=len) or None,
            edition=said.edition or page.edition,
        )
    return [list(pages[start:end]) for start, end in pairwise([*starts, len(pages)])]


def _without_lone_dates(pages: Sequence[Page]) -> list[Page]:
    """Drop a date that differs from two pages of its own issue, which agree with each other."""
    kept, dated = list(pages), [index for index, page in enumerate(pages) if page.date]
    for indexes in zip(dated, dated[1:], dated[2:], strict=False):
        first, second, third = (pages[index] for index in indexes)
        if first.date == third.date != second.date and printed_number(second.label) != 1:
            kept[indexes[1]] = replace(second, date=None)
        is_front = printed_number(first.label) in (None, 1) and indexes[1] == indexes[0] + 1
        if is_front and printed_number(second.label) == 2 and second.date == third.date:
            kept[indexes[0]] = replace(first, date=second.date)
    return kept


def _starts_issue(page: Page, next_number: int | None, said: Page) -> bool:
    """Return whether a page contradicts what the pages before it have said of their issue."""
    if page.date and said.date and not said.date.startswith(page.date[: len(said.date)]):
        return True
    # Inner pages print the names of sections and districts where a front page has these.
    if printed_number(page.label) not in (None, 1) or next_number not in (None, 1, 2):
        return False
    is_other_edition = next_number == 2 and _differ(page.edition, said.edition)
    return is_other_edition or _differ(page.title, said.title)


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and likeness(one, other) < SAME_NAME)


def _first_page_of_issue(pages: Sequence[Page], index: int, earlier_start: int) -> int:
    """Return where an issue starts: undated pages before its first dated one may be its own."""
    number, start = printed_number(pages[index].label), index
    for before in range(index - 1, earlier_start, -1):
        page = pages[before]
        own = printed_number(page.label)
        expected = number - (index - before) if number else None
        if page.date or expected == 0 or (own and expected and own != expected):
            break
        if expected or own == 1:
            start = before
        if own == 1:
            break
    return start
