"""A page's lines, with those that stand side by side at its head and foot joined into phrases."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np

from core.document import Word
from core.recognize.reader import ReadLine
from core.segment.maps import WORKING_CORE

# A masthead ends within this share of the page's width from the top, also on a short clipping.
HEAD_DEPTH = 0.45
# Parts of one phrase are at most this many core heights apart, and this unlike in size.
MAX_GAP = 2.0
MAX_SIZE_RATIO = 1.35
# Running text has at least this many words in a line, in type at most this much over the usual.
MIN_PROSE_WORDS = 4
MAX_PROSE_SIZE = 1.3
# Display type is at least this many times the usual size.
MIN_DISPLAY_SIZE = 2.5
# A nameplate needs this many core heights of running text, and this share of the width at most.
NAMEPLATE_ROOM = 10
NAMEPLATE_DEPTH = 0.18
# It is at least this many times the usual size, and spans this share of the page.
MIN_NAMEPLATE_SIZE = 4
MIN_NAMEPLATE_WIDTH = 0.25
# The next line of a paragraph is at most this many core heights lower.
MAX_LINE_PITCH = 3.0


@dataclass(frozen=True, eq=False)
class Phrase:
    """Lines in one row that read as one. Lengths are in working pixels."""

    lines: tuple[ReadLine, ...]
    left: float
    right: float
    y: float
    core: float

    @classmethod
    def of(cls, lines: Sequence[ReadLine]) -> "Phrase":
        longest = max((read.track for read in lines), key=lambda track: track.right - track.left)
        right = max(read.track.right for read in lines)
        return cls(tuple(lines), lines[0].track.left, right, longest.y, longest.core)

    @cached_property
    def words(self) -> list[Word]:
        return [word for read in self.lines for word in read.line.words]

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    def words_between(self, start: int, end: int) -> list[Word]:
        """Return the words that have any of the characters from `start` to `end` of the text."""
        found, position = [], 0
        for word in self.words:
            if position < end and position + len(word.text) > start:
                found.append(word)
            position += len(word.text) + 1
        return found

    def shares_columns_with(self, other: "Phrase") -> bool:
        return self.left < other.right and other.left < self.right

    def shares_row_with(self, other: "Phrase") -> bool:
        small, large = sorted((self.core, other.core))
        return abs(self.y - other.y) < 1.2 * small + 0.6 * large

    def is_stacked_with(self, other: "Phrase", lines: int = 1) -> bool:
        """Return whether the other is within so many lines directly above or below this one."""
        reach = lines * MAX_LINE_PITCH * max(self.core, other.core)
        is_alike = max(self.core, other.core) < 2 * min(self.core, other.core)
        is_near = other is not self and abs(self.y - other.y) < reach
        return is_near and is_alike and self.shares_columns_with(other)


class PageEnds:
    """The phrases at the head and the foot of a page, from the top down."""

    def __init__(self, lines: Sequence[ReadLine]) -> None:
        tracks = [read.track for read in lines]
        self.lines = lines
        self.left = min(track.left for track in tracks)
        self.right = max(track.right for track in tracks)
        self.top = min(track.y - track.core for track in tracks)
        self.bottom = max(track.y for track in tracks)
        self.width = self.right - self.left
        # The core height of the running text.
        self.body = median(track.core for track in tracks)
        depth = min(track.y for track in tracks) + HEAD_DEPTH * self.width + self.body
        self.head = _phrases([read for read in lines if read.track.y < depth])
        last_row = self.bottom - MAX_LINE_PITCH * self.body
        self.foot = _phrases([read for read in lines if read.track.y > max(last_row, depth)])
        self._head_lefts = np.array([phrase.left for phrase in self.head])

    def is_prose(self, phrase: Phrase) -> bool:
        """Return whether a phrase at the head is in the midst of a column of running text."""
        if not self._looks_like_prose(phrase):
            return False
        aligned = np.flatnonzero(np.abs(self._head_lefts - phrase.left) < 3 * phrase.core)
        column = (self.head[n] for n in aligned.tolist())
        return (
            sum(phrase.is_stacked_with(o, lines=2) and self._looks_like_prose(o) for o in column)
            >= 2
        )

    def is_heading(self, phrase: Phrase) -> bool:
        """Return whether a phrase is long or large enough to be a headline or a nameplate."""
        least = MAX_PROSE_SIZE if len(phrase.words) >= MIN_PROSE_WORDS else MIN_DISPLAY_SIZE
        return phrase.core > least * self.body and any(map(str.isalpha, phrase.text))

    def above(self, phrase: Phrase) -> list[Phrase]:
        """Return the phrases that are wholly higher on the page than this one."""
        return [p for p in self.head if p.y < phrase.y and not p.shares_row_with(phrase)]

    def row_of(self, phrase: Phrase) -> list[Phrase]:
        """Return the phrases in the same row as this one, with it, from left to right."""
        row = (other for other in (*self.head, *self.foot) if other.shares_row_with(phrase))
        return sorted(row, key=lambda other: other.left)

    def nameplate_box(self, date: Phrase) -> tuple[float, ...]:
        """Return where a front page's nameplate may be: over the date, or under it if that is on top."""
        margin = NAMEPLATE_DEPTH * self.width
        has_room_above = date.y - self.top > NAMEPLATE_ROOM * self.body
        bottom = date.y if has_room_above else date.y + margin
        return self.left - margin, self.top - margin, self.right + margin, bottom

    def is_nameplate_sized(self, phrase: Phrase) -> bool:
        """Return whether a phrase is as large, wide and short as a front page's nameplate."""
        is_wide = phrase.right - phrase.left > MIN_NAMEPLATE_WIDTH * self.width
        return is_wide and phrase.core > MIN_NAMEPLATE_SIZE * self.body and len(phrase.words) <= 5

    def is_centred(self, phrase: Phrase) -> bool:
        """Return whether a phrase's middle is in the middle third of the page."""
        return abs(phrase.left + phrase.right - self.left - self.right) < self.width / 3

    def _looks_like_prose(self, phrase: Phrase) -> bool:
        return len(phrase.words) >= MIN_PROSE_WORDS and phrase.core < MAX_PROSE_SIZE * self.body


def _phrases(lines: Sequence[ReadLine]) -> list[Phrase]:
    rows: list[list[ReadLine]] = []
    open_rows: list[list[ReadLine]] = []
    for read in sorted(lines, key=lambda read: read.track.left):
        reach = read.track.left - MAX_GAP * read.track.core * MAX_SIZE_RATIO
        open_rows = [row for row in open_rows if row[-1].track.right > reach]
        if row := next((row for row in open_rows if _runs_on(row[-1], read)), None):
            row.append(read)
        else:
            rows.append([read])
            open_rows.append(rows[-1])
    return sorted(map(Phrase.of, rows), key=lambda phrase: phrase.y)


def _runs_on(first: ReadLine, second: ReadLine) -> bool:
    before, after = first.track, second.track
    small, large = sorted((before.core, after.core))
    # Two full lines side by side are neighbouring columns.
    are_columns = min(len(first.line.words), len(second.line.words)) > MIN_PROSE_WORDS
    return (
        abs(before.ys[-1] - after.ys[0]) < 0.5 * small
        and large < MAX_SIZE_RATIO * small
        and -2 * large < after.left - before.right < min(MAX_GAP * large, large + 2 * WORKING_CORE)
        and not are_columns
    )
