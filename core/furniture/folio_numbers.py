"""The page number that a folio prints."""

import regex

from core.furniture.cues import all_cues, any_of
from core.furniture.date_line import DateLine
from core.furniture.phrases import PageEnds, Phrase

MIN_CONFIDENCE = 0.45
# A page number is within this share of the page's width from a side, or half of it from the middle.
CORNER = 0.12
# Without a date, a folio is known by standing this many lines of text clear of a page this full.
MIN_CLEARANCE = 3.5
MIN_LINES = 25

_PAGE = any_of(word for cues in all_cues() for word in cues.jumps.page)
_NUMBER = regex.compile(rf"\W*(?:{_PAGE}\W*)?(\d{{1,3}})\W*", regex.IGNORECASE)


def page_label(ends: PageEnds, date_line: DateLine | None) -> str | None:
    """Return the page's number in ASCII digits. A front page prints only how many pages there are."""
    if date_line and date_line.is_front:
        return None
    rows = [_folio_row(date_line.phrase, ends)] if date_line else _lone_rows(ends)
    numbers = {n for row in rows for phrase in row for n in _numbers(phrase, row, ends, date_line)}
    return str(numbers.pop()) if len(numbers) == 1 else None


def is_place_for_number(left: float, right: float, ends: PageEnds) -> bool:
    """Return whether a number there would be in a corner or the middle of the folio."""
    reach = CORNER * ends.width
    is_central = abs(left + right - ends.left - ends.right) < reach
    return is_central or left < ends.left + reach or right > ends.right - reach


def _folio_row(date: Phrase, ends: PageEnds) -> list[Phrase]:
    """Return the date's row, and any large number over it."""
    over = [
        phrase
        for phrase in ends.above(date)
        if date.y - phrase.y < 2 * phrase.core and phrase.core > 2 * date.core
    ]
    return ends.row_of(date) + over


def _lone_rows(ends: PageEnds) -> list[list[Phrase]]:
    """Return the first and the last row, if they stand clear of the text as a book's folio does."""
    if len(ends.lines) < MIN_LINES:
        return []
    rows = []
    for phrase in (*ends.head[:1], *ends.foot[-1:]):
        row = ends.row_of(phrase)
        own = {read.line.id for other in row for read in other.lines}
        gaps = (abs(read.track.y - phrase.y) for read in ends.lines if read.line.id not in own)
        is_small = all(other.core < 2 * ends.body for other in row)
        if len(row) <= 3 and is_small and min(gaps, default=0) > MIN_CLEARANCE * ends.body:
            rows.append([other for other in row if _NUMBER.fullmatch(other.text)])
    return rows


def _numbers(
    phrase: Phrase, row: list[Phrase], ends: PageEnds, date_line: DateLine | None
) -> list[int]:
    """Return the phrase's numbers that could be the page's: all of it, or its outermost word."""
    if _NUMBER.fullmatch(phrase.text):
        fits = is_place_for_number(phrase.left, phrase.right, ends)
        choices = [(phrase.text, phrase.words)] if fits else []
    else:
        date = date_line.date if date_line and phrase is date_line.phrase else None
        in_date = phrase.words_between(date.start, date.end) if date else []
        reach = CORNER * ends.width
        opens = phrase.left <= min(p.left for p in row) and phrase.left < ends.left + reach
        closes = phrase.right >= max(p.right for p in row) and phrase.right > ends.right - reach
        # A small folio may be all one line, wherever it stands.
        closes |= bool(date) and len(row) == 1
        outer = [phrase.words[n] for n, is_outer in ((0, opens), (-1, closes)) if is_outer]
        choices = [(word.text, [word]) for word in outer if word not in in_date]
    return [
        int(match[1])
        for text, words in choices
        if (match := _NUMBER.fullmatch(text))
        and int(match[1])
        and all(w.confidence >= MIN_CONFIDENCE for w in words if any(map(str.isdigit, w.text)))
    ]
