"""Arrange the lines of one table in rows and columns."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

import numpy as np

from core.document import Block, Box, Role, Word
from core.furniture.cutting import part_of_line, working_span
from core.recognize.reader import ReadLine
from core.segment.layout import Layout
from core.tables.leaders import is_leader
from core.tables.pieces import Piece, cut_into_pieces, is_divider
from core.tables.rules import Rules

# Pieces of one row are at most this many core heights apart in height.
ROW_TOLERANCE = 0.7
# Titles and merged cells may cross the gap between two columns in this share of the rows.
MAX_CROSSING_SHARE = 0.34
# A cell's second line is closer to its first than this share of the usual distance between rows.
MAX_WRAPPED_PITCH = 0.8


@dataclass(frozen=True)
class Table:
    """A table's block, which has no id yet, and its lines in the same order: one cell's at a time."""

    block: Block
    lines: tuple[ReadLine, ...]

    @property
    def box(self) -> np.ndarray:
        """The left, top, right and bottom of its text, in working pixels."""
        tracks = [read.track for read in self.lines]
        edges = np.array([(t.left, t.y - t.core, t.right, t.y + t.core) for t in tracks])
        return np.concatenate([edges[:, :2].min(axis=0), edges[:, 2:].max(axis=0)])


def arrange_table(lines: Sequence[ReadLine], layout: Layout | None = None) -> Table:
    """Return any lines, of which there is at least one, as a table that holds all of their words."""
    rules = Rules(layout)
    return table_of(cut_into_pieces(lines, rules), rules)


def table_of(pieces: Sequence[Piece], rules: Rules) -> Table:
    """Return pieces as a table, with as many cells in each row as there are columns."""
    text_rows = rows_of(pieces)
    borders = column_borders(text_rows)
    lines: list[ReadLine] = []
    cells = []
    for group in _join_wrapped(text_rows, borders, rules):
        row: list[list[ReadLine]] = [[] for _ in range(len(borders) + 1)]
        for text_row in group:
            for column, read in _cell_lines(text_row, borders):
                row[column].append(read)
        lines += [read for cell in row for read in cell]
        cells.append(tuple(tuple(read.line.id for read in cell) for cell in row))
    own = tuple(read.line for read in lines)
    block = Block("", Role.TABLE, Box.around(line.box for line in own), own, tuple(cells))
    return Table(block, tuple(lines))


def rows_of(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Return the pieces in rows of text from the top down, each from left to right."""
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.y):
        if rows and piece.y - row_y(rows[-1]) < ROW_TOLERANCE * piece.core:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def row_y(row: Sequence[Piece]) -> float:
    """Return where the row lies down the page, as the median y of its pieces."""
    return median(piece.y for piece in row)


def column_borders(rows: Sequence[Sequence[Piece]]) -> list[float]:
    """Return the x of each border between columns: where many rows have a gap, and few have text."""
    pieces = [piece for row in rows for piece in row]
    start = int(min(piece.left for piece in pieces))
    text, gaps = np.zeros((2, int(max(piece.right for piece in pieces)) - start + 2), int)
    for row in rows:
        for piece in row:
            text[int(piece.left) - start + 1 : int(piece.right) - start] += 1
        for before, after in pairwise(row):
            gaps[int(before.right) - start : int(after.left) - start + 1] += 1
    borders: list[float] = []
    is_open = (text <= MAX_CROSSING_SHARE * len(rows)) & (gaps > text)
    edges = np.flatnonzero(np.diff(is_open, prepend=False, append=False))
    for left, right in edges.reshape(-1, 2).tolist():
        # A column with few entries may lie within the stretch, so each emptiest part is a border.
        is_clearest = text[left:right] == text[left:right].min()
        parts = np.flatnonzero(np.diff(is_clearest, prepend=False, append=False)).reshape(-1, 2)
        borders += (start + left + parts.mean(axis=1)).tolist()
    return _without_needless(borders, rows)


def _without_needless(borders: list[float], rows: Sequence[Sequence[Piece]]) -> list[float]:
    """Drop each border that few rows have text on both sides of. It is a wide space in one cell."""
    least = 1 if len(rows) < 4 else 2
    for border in list(borders):
        n = borders.index(border)
        columns = [{bisect(borders, piece.middle) for piece in row} for row in rows]
        both = sum({n, n + 1} <= filled for filled in columns)
        if both < least and not _is_sparse_column(columns, n):
            borders.remove(border)
    return borders


def _is_sparse_column(columns: list[set[int]], n: int) -> bool:
    """Return whether the first row heads both of two columns, one of which is mostly empty."""
    return {n, n + 1} <= columns[0] and max(map(len, columns[1:]), default=0) < len(columns[0])


def _join_wrapped(
    rows: list[list[Piece]], borders: list[float], rules: Rules
) -> list[list[list[Piece]]]:
    """Group the rows of text that are one row of the table, since a cell's text wraps."""
    left, right = min(row[0].left for row in rows), max(row[-1].right for row in rows)
    heights = [row_y(row) for row in rows]
    groups = [[rows[0]]]
    for row, (above, y) in zip(rows[1:], pairwise(heights), strict=True):
        margin = min(row[0].core / 2, (y - above) / 2)
        if rules.has_level(above + margin, y - margin, left, right):
            groups.append([])
        groups[-1].append(row)
    full = [y for y, row in zip(heights, rows, strict=True) if 2 * len(row) > len(borders) + 1]
    pitch = median(b - a for a, b in pairwise(full)) if len(full) > 2 else 0
    is_ruled = len(groups) > 2
    return [
        part
        for group in groups
        for part in (
            [group] if is_ruled and _is_one_row(group, borders) else _by_pitch(group, pitch)
        )
    ]


def _is_one_row(group: list[list[Piece]], borders: list[float]) -> bool:
    """Return whether the text between two rules is one row, as it is if some cell has one line."""
    counts = Counter(c for row in group for c in {bisect(borders, piece.middle) for piece in row})
    figures = Counter(bisect(borders, p.middle) for row in group for p in row if p.is_figure)
    return 1 in counts.values() and (not figures or 1 in figures.values())


def _by_pitch(rows: list[list[Piece]], pitch: float) -> list[list[list[Piece]]]:
    groups = [[rows[0]]]
    for above, row in pairwise(rows):
        is_close = row_y(row) - row_y(above) < MAX_WRAPPED_PITCH * pitch
        both_have_figures = _has_figure(row) and any(map(_has_figure, groups[-1]))
        if not is_close or both_have_figures:
            groups.append([])
        groups[-1].append(row)
    return groups


def _has_figure(row: list[Piece]) -> bool:
    return any(piece.is_figure for piece in row)


def _cell_lines(row: Sequence[Piece], borders: list[float]) -> list[tuple[int, ReadLine]]:
    """Return a row's text as lines that each lie in one column, with that column."""
    found = []
    for _, same in groupby(row, key=lambda piece: id(piece.source)):
        pieces = list(same)
        source = pieces[0].source
        placed = [pair for piece in pieces for pair in _placed_words(piece, borders, len(row) > 1)]
        for column, pairs in groupby(placed, key=lambda pair: pair[0]):
            words = [word for _, word in pairs]
            if len(words) < len(source.line.words):
                suffix = f"c{source.line.words.index(words[0]) + 1}"
                found.append((column, part_of_line(source, _without_dividers(words), suffix)))
            elif is_leader(words[0]) or is_leader(words[-1]):
                found.append((column, part_of_line(source, _without_dividers(words), "")))
            else:
                found.append((column, source))
    return found


def _without_dividers(words: list[Word]) -> list[Word]:
    """Return a cell's words without the rules and dots at its ends, unless it has nothing else."""
    kept = [n for n, word in enumerate(words) if not is_divider(word)]
    return words[kept[0] : kept[-1] + 1] if kept else words


def _placed_words(piece: Piece, borders: list[float], may_cut: bool) -> list[tuple[int, Word]]:
    """Return each word's column. A title, which is alone in its row, stays whole in its first."""
    spans = [working_span(piece.source, word.box) for word in piece.words]
    columns = [bisect(borders, min((left + right) / 2, piece.right)) for left, right in spans]
    # Leaders stay in the cell of the entry that they are read with.
    if len(columns) > 1 and is_leader(piece.words[-1]):
        columns[-1] = columns[-2]
    if len(columns) > 1 and is_leader(piece.words[0]):
        columns[0] = columns[1]
    if not may_cut and not all(any(map(str.isdigit, word.text)) for word in piece.words[1:]):
        columns = columns[:1] * len(columns)
    return list(zip(columns, piece.words, strict=True))
