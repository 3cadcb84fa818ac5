"""Lines, cut wherever they may run from one cell of a table into the next."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np
import regex
from msgspec import Struct

from core.document import Word
from core.furniture.cutting import working_spans
from core.recognize.reader import ReadLine
from core.tables.leaders import has_leaders, is_leader, with_leaders_apart
from core.tables.rules import Rules

# Two words are in different cells if they are this many core heights apart, where neither, one or
# both are numbers.
MIN_CELL_GAPS = (1.2, 0.85, 0.6)
# A number in a cell has at most this many words with it, such as its unit.
MAX_FIGURE_WORDS = 3

_NUMBER = regex.compile(r"[\p{P}\p{S}]*\d[\d\p{P}\p{S}]*")
# A rule between two cells is read as one of these.
_BAR = regex.compile(r"[|।\[\]/]+")


class Piece(Struct, frozen=True, eq=False):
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

    @property
    def is_figure(self) -> bool:
        """Whether it is a number, alone or with a word or two."""
        numbers = sum([_is_number(word.text) for word in self.words])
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
    """Return the pieces of all the lines."""
    return [piece for read in lines for piece in pieces_of(read, rules)]


def cut_again(lines: Sequence[ReadLine], rules: Rules, earlier: Sequence[Piece]) -> list[Piece]:
    """Return what `cut_into_pieces` would. A line that was cut earlier keeps those pieces."""
    known = {key: list(same) for key, same in groupby(earlier, lambda piece: id(piece.source))}
    return [piece for read in lines for piece in known.get(id(read)) or pieces_of(read, rules)]


def is_divider(word: Word) -> bool:
    """Return whether a word is only a rule or a row of dots, read as text."""
    return bool(_BAR.fullmatch(word.text)) or is_leader(word)


@lru_cache(maxsize=10_000)
def _is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def pieces_of(read: ReadLine, rules: Rules) -> list[Piece]:
    """Return one line's runs of words between wide gaps and rules. Together they hold every word."""
    leaders: set[int] = set()
    if has_leaders(read):
        read = with_leaders_apart(read)
        leaders = {n for n, word in enumerate(read.line.words) if is_leader(word)}
    words, track = read.line.words, read.track
    spans = working_spans(read, [word.box for word in words])
    cuts = _cuts(read, spans, leaders, rules)
    if not cuts and not leaders:
        return [Piece(read, words, spans[0][0], spans[-1][1], track.y, track.core)] if words else []
    runs = list(pairwise([0, *cuts, len(words)]))
    # Dots that lead to or from an entry are no part of its width.
    edges = [
        (spans[1 if not start and 0 in leaders and end > 1 else start][0], spans[last][1])
        for start, end in runs
        for last in [end - 2 if end - 1 in leaders and end - start > 1 else end - 1]
    ]
    middles = np.array([(left + right) / 2 for left, right in edges])
    ys = track.y_at(middles).tolist() if cuts else [track.y]
    return [
        Piece(read, words[start:end], left, right, y, track.core)
        for (start, end), (left, right), y in zip(runs, edges, ys, strict=True)
    ]


def _cuts(
    read: ReadLine, spans: list[tuple[float, float]], leaders: set[int], rules: Rules
) -> list[int]:
    """Return the index of each word that a wide gap, a row of dots or a rule parts from the last."""
    words, core = read.line.words, read.track.core
    gaps, least = range(1, len(words)), MIN_CELL_GAPS[-1] * core
    cuts = {
        n
        for n in gaps
        if (gap := spans[n][0] - spans[n - 1][1]) > least
        and gap > core * MIN_CELL_GAPS[_is_number(words[n - 1].text) + _is_number(words[n].text)]
    }
    if leaders:
        cuts = (cuts - leaders) | {n for n in gaps if n - 1 in leaders}
    for x in rules.uprights_across(read.track) if gaps else ():
        cuts.update(n for n in gaps if spans[n - 1][1] - core / 2 < x < spans[n][0] + core / 2)
    # Dots that open a line stay with the entry that they lead to.
    return sorted(cuts - {1} if 0 in leaders else cuts)
