"""Divide a file's pages into the issues that their mastheads and folios show."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from core.document import PageHeader
from core.furniture.names import SAME_NAME, likeness
from core.furniture.page_numbers import printed_number


def split_into_issues(pages: Sequence[PageHeader]) -> list[list[PageHeader]]:
    """Return the runs of pages that are one issue each. Dates that must be misread are dropped."""
    pages = _without_lone_dates(pages)
    starts, so_far = [0], PageHeader(0)
    for index, page in enumerate(pages):
        following = pages[index + 1].label if index + 1 < len(pages) else None
        if _starts_issue(page, printed_number(following), so_far):
            starts.append(_first_page_of_issue(pages, index, starts[-1]))
            so_far = page
        so_far = replace(
            so_far,
            title=so_far.title or page.title,
            date=max(so_far.date or "", page.date or "", key=len) or None,
            edition=so_far.edition or page.edition,
        )
    return [list(pages[start:end]) for start, end in pairwise([*starts, len(pages)])]


def _without_lone_dates(pages: Sequence[PageHeader]) -> list[PageHeader]:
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


def _starts_issue(page: PageHeader, next_number: int | None, so_far: PageHeader) -> bool:
    """Return whether a page contradicts what the pages before it have said of their issue."""
    if page.date and so_far.date and not so_far.date.startswith(page.date[: len(so_far.date)]):
        return True
    # Inner pages print the names of sections and districts where a front page has these.
    if printed_number(page.label) not in (None, 1) or next_number not in (None, 1, 2):
        return False
    is_other_edition = next_number == 2 and _differ(page.edition, so_far.edition)
    return is_other_edition or _differ(page.title, so_far.title)


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and likeness(one, other) < SAME_NAME)


def _first_page_of_issue(pages: Sequence[PageHeader], index: int, earlier_start: int) -> int:
    """Return the index of an issue's first page, which may be an undated one before the page at `index`."""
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
