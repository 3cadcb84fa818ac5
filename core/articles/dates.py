"""The paper's date, from its masthead."""

import datetime
from collections.abc import Sequence

import regex

from core.document import Block, Role

MONTHS = (
    "जनवरी|jan",
    "फ़?रवरी|feb",
    "मार्च|mar",
    "अप्रैल|अप्रेल|apr",
    "मई|may",
    "जून|jun",
    "जुलाई|jul",
    "अगस्त|aug",
    "सित(?:ं|म्)बर|sep",
    "अक्[टत][ूु]बर|oct",
    "नव(?:ं|म्)बर|nov",
    "दिस(?:ं|म्)बर|dec",
)
WEEKDAYS = ("सोम", "मंगल", "बुध", "(?:गुरु|गुरू|बृहस्पति|वीर)", "शुक्र", "शनि", "रवि")
_MONTH = "|".join(f"(?P<m{n}>{names})" for n, names in enumerate(MONTHS, 1))
# Indian papers put the day first.
_DATE = regex.compile(
    rf"(?<!\d)(?P<day>\d{{1,2}})(?:\W{{0,2}}(?:{_MONTH})[a-z]*\W{{0,3}}|[./-](?P<month>\d{{1,2}})[./-])(?P<year>\d{{4}})(?!\d)",
    regex.IGNORECASE,
)
_WEEKDAY = regex.compile("|".join(f"({day}वार)" for day in WEEKDAYS))
# The first Hindi newspaper appeared in 1826. Later years than the last are of the Vikram era.
YEARS = range(1826, 2060)
TOP_SHARE = 0.3
SURE = 0.7


def paper_date(blocks: Sequence[Block], height: int) -> str | None:
    for block in blocks:
        if (
            block.role in (Role.BODY, Role.CAPTION, Role.SIDEBAR)
            or block.box.top > TOP_SHARE * height
        ):
            continue
        for line in block.lines:
            # No date is better than a wrong one, so a doubtful number is left out.
            text = " ".join(
                w.text if w.confidence > SURE or not regex.search(r"\d", w.text) else "_ _"
                for w in line.words
            )
            if date := _date_in(text, _WEEKDAY.search(block.text), block.role is not Role.MASTHEAD):
                return date.isoformat()
    return None


def _date_in(
    text: str, weekday: regex.Match[str] | None, needs_weekday: bool
) -> datetime.date | None:
    for match in _DATE.finditer(text):
        month = int(match["month"] or next(n for n in range(1, 13) if match[f"m{n}"]))
        try:
            date = datetime.date(int(match["year"]), month, int(match["day"]))
        except ValueError:
            continue
        # A weekday that disagrees shows a misread digit.
        if date.year in YEARS and (
            weekday.lastindex == date.isoweekday() if weekday else not needs_weekday
        ):
            return date
    return None
