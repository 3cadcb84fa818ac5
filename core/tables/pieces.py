"""Lines, cut wherever they may run from one cell of a table into the next."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

import regex

from core.document import Word
from core.furniture.cutting import working_spans
from core.recognize.reader import ReadLine
from core.tables.leaders import is_leader, with_leaders_apart
from core.tables.rules import Rules

# Two words are in different cells if they are this many core heights apart, where neither, one or
# both are numbers.
MIN_CELL_GAPS = (1.2, 0.85, 0.6)
# A number in a cell has at most this many words with it, such as its unit.
MAX_FIGURE_WORDS = 3

_NUMBER = regex.compile(r"[\p{P}\p{S}]*\d[\d\p{P}\p{S}]*")
# A rule between two cells is read as one of these.
_BAR = regex.compile(r"[|।\[\]/]+")


@dataclass(frozen=True, eq=False)
class Piece:
    """Some neighbouring words of a line. Lengths are in working pixels."""

    source: ReadLine
    words: tuple[Word, ...]
    left: float
    right: float
    y: float
    core: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @cached_property
    def is_figure(self) -> bool:
        """Whether it is a number, alone or with a word or two."""
        numbers = sum(bool(_NUMBER.fullmatch(word.text)) for word in self.words)
        return numbers > 0 and len(self.words) - numbers < MAX_FIGURE_WORDS

    @property
    def is_whole_line(self) -> bool:
        return len(self.words) == len(self.source.line.words)


class PieceIndex:
    """Pieces from the top of the page down, for finding those at a height without a search of all."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self.pieces = sorted(pieces, key=lambda piece: piece.y)
        self._ys = [piece.y for piece in self.pieces]

    def between(self, top: float, bottom: float) -> list[Piece]:
        return self.pieces[bisect_left(self._ys, top) : bisect_right(self._ys, bottom)]


def cut_into_pieces(lines: Sequence[ReadLine], rules: Rules) -> list[Piece]:
    """Return each line's runs of words between wide gaps and rules. Together they hold every word."""
    return [piece for read in lines for piece in _pieces_of(read, rules)]


def cut_again(lines: Sequence[ReadLine], rules: Rules, earlier: Sequence[Piece]) -> list[Piece]:
    """Return what `cut_into_pieces` would, with the earlier pieces of the lines that have any."""
    known = {key: list(same) for key, same in groupby(earlier, lambda piece: id(piece.source))}
    return [piece for read in lines for piece in known.get(id(read)) or _pieces_of(read, rules)]


def is_divider(word: Word) -> bool:
    """Return whether a word is only a rule or a row of dots, read as text."""
    return bool(_BAR.fullmatch(word.text)) or is_leader(word)


def _is_cell_gap(before: Word, after: Word, gap: float) -> bool:
    """Return whether a row of dots, or a gap of this many core heights, parts two words' cells."""
    if is_leader(before):
        return True
    if gap <= MIN_CELL_GAPS[-1] or is_leader(after):
        return False
    return gap > MIN_CELL_GAPS[sum(bool(_NUMBER.fullmatch(w.text)) for w in (before, after))]


def _pieces_of(read: ReadLine, rules: Rules) -> Iterator[Piece]:
    read = with_leaders_apart(read)
    words, track = read.line.words, read.track
    spans = working_spans(read, [word.box for word in words])
    uprights = rules.uprights_across(track) if len(words) > 1 else []
    cuts = [0]
    # Dots that open a line stay with the entry that they lead to.
    first = int(len(words) > 1 and is_leader(words[0]))
    for n in range(first + 1, len(words)):
        before, after = spans[n - 1][1], spans[n][0]
        is_ruled = uprights and any(
            before - track.core / 2 < x < after + track.core / 2 for x in uprights
        )
        if is_ruled or _is_cell_gap(words[n - 1], words[n], (after - before) / track.core):
            cuts.append(n)
    for start, end in pairwise([*cuts, len(words)] if words else []):
        # Dots that lead to the next cell are no part of this one's width.
        last = end - 1 - (end - start > 1 and is_leader(words[end - 1]))
        left, right = spans[max(start, first)][0], spans[last][1]
        y = track.y if len(cuts) == 1 else float(track.y_at((left + right) / 2))  # type: ignore[arg-type]
        yield Piece(read, words[start:end], left, right, y, track.core)
