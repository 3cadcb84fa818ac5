"""A year of a paper's issues as a calendar, on which missing days can be seen."""

import calendar
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from babel.dates import get_day_names, get_month_names

from web.translation import language

_SUNDAY_FIRST = calendar.Calendar(calendar.SUNDAY)


@dataclass(frozen=True)
class Month:
    """A month's weeks, in which 0 is a day of another month, and its issues by day.

    The issues whose day is not known are under 0.
    """

    name: str
    weeks: list[list[int]]
    issues: dict[int, list[Any]]


def months_of(year: int, issues: Iterable[Any]) -> list[Month]:
    """Return the year's twelve months with their issues. One whose month is not known is left out."""
    names = get_month_names("wide", locale=language())
    months = [
        Month(names[number], _SUNDAY_FIRST.monthdayscalendar(year, number), defaultdict(list))
        for number in range(1, 13)
    ]
    for issue in issues:
        if month := issue.date[5:7]:
            months[int(month) - 1].issues[int(issue.date[8:] or 0)].append(issue)
    return months


def weekday_names() -> list[tuple[str, str]]:
    """Return each weekday's shortest and its full name, from Sunday."""
    short, full = (get_day_names(width, locale=language()) for width in ("narrow", "wide"))
    return [(short[day], full[day]) for day in _SUNDAY_FIRST.iterweekdays()]
