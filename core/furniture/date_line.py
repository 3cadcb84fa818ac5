"""Tell the date of the paper from the other dates on a page."""

from dataclasses import dataclass
from itertools import islice

import regex

from core.furniture.cues import whole_words, word_set
from core.furniture.dates import ISSUE_DETAILS, PrintedDate, find_date, weekdays_in
from core.furniture.fields import fields_of, is_town
from core.furniture.phrases import MIN_DISPLAY_SIZE, PageEnds, Phrase
from core.furniture.places import place_of_issue
from core.script.prose import fold

# With no weekday to check it, every word of a date must be read with this confidence.
MIN_CONFIDENCE = 0.6
# A masthead's side panel may have this many lines of text above the date, in its columns.
MAX_PROSE_ABOVE = 2
# A date that only its place on the page vouches for has at most this many other words in its line.
MAX_OTHER_WORDS = 4
# The issue's details are at most this many lines of running text from its date.
DETAILS_REACH = 12
# An inner page's logo or section banner spans less of the page than this.
MIN_FRONT_PLATE_WIDTH = 0.45
# A folio is within this share of the page's width from the top line.
FOLIO_DEPTH = 0.15
# Only the highest phrases that may hold a date are tried, which bounds the time on a list of dates.
MAX_PHRASES_TRIED = 60

_IN_A_SENTENCE = whole_words(lambda cues: cues.dates.in_a_sentence)
_CALENDAR = word_set(lambda cues: cues.dates.calendar)
_ANNOUNCEMENT = whole_words(lambda cues: cues.dates.announcements)
# The line that layout software prints beside the crop marks has a file's name or the time of day.
_SLUG = regex.compile(
    r"\.(?:indd|qxd|qxp|p65|pmd|cdr|pdf|ps|eps)\b|\d:\d\d(?::\d\d|\s?[ap]\.?m)|\d{2}\s+\d\d?:\d\d",
    regex.IGNORECASE,
)
_YEAR_OR_STROKE = regex.compile(r"\d\s?\d\s?\d\s?\d|\d[./-]\d")
_PAGE_NUMBER = regex.compile(r"\W*\d{1,3}\W*")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]+")


@dataclass(frozen=True)
class DateLine:
    """The phrase of a masthead or folio that holds the date."""

    phrase: Phrase
    date: PrintedDate
    # Whether the volume, price and the like stand near it, as they do on a front page.
    has_details: bool
    # Whether it has those, or stands under a nameplate.
    is_front: bool

    @property
    def evidence(self) -> int:
        return 2 * self.date.is_confirmed + self.has_details


def find_date_line(ends: PageEnds) -> DateLine | None:
    """Return the line that gives the paper's date, unless two that are as likely disagree."""
    highest = islice((p for p in ends.head if _YEAR_OR_STROKE.search(p.text)), MAX_PHRASES_TRIED)
    found = [line for phrase in highest if (line := _at_head(phrase, ends))]
    found = found or [line for phrase in ends.foot if (line := _at_foot(phrase, ends))]
    if not found:
        return None
    best = max(found, key=lambda line: line.evidence)
    rivals = [line for line in found if line.evidence == best.evidence]
    # A weekly may print the end of its range apart, further along the same row.
    is_contested = any(
        not line.date.iso.startswith(best.date.iso[: len(line.date.iso)])
        and not line.phrase.shares_row_with(best.phrase)
        for line in rivals
    )
    if is_contested:
        return None
    in_row = [line for line in rivals if line.phrase.shares_row_with(best.phrase)]
    return min(in_row, key=lambda line: line.phrase.left)


def _at_head(phrase: Phrase, ends: PageEnds) -> DateLine | None:
    date = _date_in(phrase, ends)
    if date is None:
        return None
    above = ends.above(phrase)
    if sum(p.shares_columns_with(phrase) and ends.is_prose(p) for p in above) > MAX_PROSE_ABOVE:
        return None
    near = [p for p in ends.head if abs(p.y - phrase.y) < DETAILS_REACH * ends.body]
    details = sum(len(ISSUE_DETAILS.findall(p.text)) for p in near if not _is_in_story(p, ends))
    is_under_plate = any(
        ends.is_nameplate_sized(p) and p.right - p.left > MIN_FRONT_PLATE_WIDTH * ends.width
        for p in above
    )
    line = DateLine(phrase, date, details >= 2, details >= 2 or is_under_plate)
    if line.has_details and any(ISSUE_DETAILS.search(p.text) for p in ends.row_of(phrase)):
        return line
    beside = [p for p in ends.head if p.is_stacked_with(phrase, 2) or p.shares_row_with(phrase)]
    # What lies under the page's first row is the first story or advert, and says nothing of it.
    beside = [p for p in beside if above or p.shares_row_with(phrase)]
    if _is_in_story(phrase, ends) or any(_ANNOUNCEMENT.search(p.text) for p in (phrase, *beside)):
        return None
    if line.has_details:
        return line
    if _is_headline(phrase, date, ends):
        return None
    is_alone = len(_WORD.findall(_outside(phrase, date))) <= MAX_OTHER_WORDS
    if any(ends.is_heading(p) and p.shares_columns_with(phrase) for p in above):
        # Only a town or the Hindu date tells a nameplate's date from an advert's or a story's.
        has_hindu_date = not _CALENDAR.isdisjoint(_WORD.findall(fold(phrase.text)))
        is_vouched_for = has_hindu_date or (is_alone and place_of_issue(phrase, ends))
        return line if date.is_confirmed and is_vouched_for else None
    is_high = phrase.y - ends.top < FOLIO_DEPTH * ends.width
    return line if date.is_confirmed or (is_alone and is_high) else None


def _is_headline(phrase: Phrase, date: PrintedDate, ends: PageEnds) -> bool:
    """Return whether a date is part of a heading, such as "15 August 1947: the story of freedom"."""
    # A clipping's folio may be somewhat larger than its text, but then it prints the weekday.
    is_large = phrase.core > MIN_DISPLAY_SIZE * ends.body or not date.is_confirmed
    has_wording = any(not is_town(field.text) for field in fields_of(phrase))
    # A folio that is set this large stands beside a still larger section label or page number.
    leads_row = all(other.core <= phrase.core for other in ends.row_of(phrase))
    return ends.is_heading(phrase) and is_large and has_wording and leads_row


def _at_foot(phrase: Phrase, ends: PageEnds) -> DateLine | None:
    """Magazines print their folio at the foot, where only a page number tells it from an advert."""
    date = _date_in(phrase, ends)
    if date is None or _ANNOUNCEMENT.search(phrase.text):
        return None
    row = ends.row_of(phrase)
    in_date = phrase.words_between(date.start, date.end)
    corners = [word for word in (row[0].words[0], row[-1].words[-1]) if word not in in_date]
    has_number = any(_PAGE_NUMBER.fullmatch(word.text) for word in corners)
    is_alone = len(_WORD.findall(_outside(phrase, date))) <= MAX_OTHER_WORDS
    return DateLine(phrase, date, False, False) if has_number and is_alone else None


def _date_in(phrase: Phrase, ends: PageEnds) -> PrintedDate | None:
    """Return a phrase's date, if it is surely read and is not in a sentence or a printer's slug."""
    if not _YEAR_OR_STROKE.search(phrase.text):
        return None
    weekdays = weekdays_in(phrase.text) or [
        day
        for other in ends.head
        if len(other.words) <= MAX_OTHER_WORDS and _is_next_to(phrase, other)
        for day in weekdays_in(other.text)
    ]
    date = find_date(phrase.text, [day for day, _ in weekdays])
    if date is None or any(_SLUG.search(other.text) for other in ends.row_of(phrase)):
        return None
    words = phrase.words_between(date.start, date.end)
    if not date.is_confirmed and min(word.confidence for word in words) < MIN_CONFIDENCE:
        return None
    before, after = phrase.text[: date.start].split()[-1:], phrase.text[date.end :].split()
    # "From 22 May 2023 to 28 May 2023" goes on with another date.
    is_range = find_date(" ".join(after)) is not None
    neighbours = before if is_range else before + after[:1]
    return None if any(_IN_A_SENTENCE.fullmatch(word) for word in neighbours) else date


def _is_next_to(phrase: Phrase, other: Phrase) -> bool:
    gap = max(phrase.left - other.right, other.left - phrase.right)
    return phrase.is_stacked_with(other) or (
        phrase.shares_row_with(other) and gap < 8 * phrase.core
    )


def _is_in_story(phrase: Phrase, ends: PageEnds) -> bool:
    return len(ISSUE_DETAILS.findall(phrase.text)) < 2 and ends.is_prose(phrase)


def _outside(phrase: Phrase, date: PrintedDate) -> str:
    return f"{phrase.text[: date.start]} {phrase.text[date.end :]}"
