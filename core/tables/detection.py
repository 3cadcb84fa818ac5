"""Find the tables among a page's lines.

A table starts from one column that prose never makes: figures under each other, or short entries
between rules. It takes in the columns whose rows are level with that one, and then the rows above
and below that fit its columns.
"""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from core.furniture.cutting import part_of_line
from core.recognize.reader import ReadLine
from core.segment.layout import Layout
from core.tables.grid import ROW_TOLERANCE, Table, column_borders, row_y, rows_of, table_of
from core.tables.pieces import Piece, PieceIndex, pieces_of
from core.tables.rules import Rules
from core.tables.wording import (
    MIN_FILLED,
    MIN_ROWS,
    MIN_ROWS_OF_WORDS,
    is_justified,
    is_line_of_prose,
    is_list_of_names,
    is_prose,
    reads_as_table,
    without_prose_at_ends,
)

# Lengths are in core heights.
MAX_ROW_PITCH = 7
MAX_COLUMN_GAP = 24
# Figures need names, and leader dots may take the eye to those across a whole column of the page.
MAX_GAP_TO_NAMES = 60
MAX_MISALIGNMENT = 0.9
MAX_SIZE_RATIO = 1.5
MAX_ENTRY_WORDS = 4

Column = list[Piece]


def find_tables(lines: Sequence[ReadLine], layout: Layout) -> tuple[list[ReadLine], list[Table]]:
    """Return the lines that are in no table, in the order given, and the tables from the top down."""
    rules = Rules(layout)
    by_line = [pieces_of(read, rules) for read in lines]
    finder = TableFinder([piece for pieces in by_line for piece in pieces], rules)
    tables, rest = finder.find(), []
    for read, pieces in zip(lines, by_line, strict=True):
        rest += [read] if finder.taken.isdisjoint(pieces) else _untaken(pieces, finder.taken)
    return rest, tables


def _untaken(pieces: list[Piece], taken: set[Piece]) -> list[ReadLine]:
    """Return what tables have left of one line."""
    source = pieces[0].source
    runs = [list(run) for is_taken, run in groupby(pieces, taken.__contains__) if not is_taken]
    return [
        part_of_line(source, [word for piece in run for word in piece.words], f"r{n}")
        for n, run in enumerate(runs, 1)
    ]


class TableFinder:
    """Finds the tables among the pieces of one page's lines."""

    def __init__(self, pieces: Sequence[Piece], rules: Rules) -> None:
        self.index, self.rules = PieceIndex(pieces), rules
        # The runs of short pieces that stand aligned under each other, which prose makes too.
        self.stacks = list(self._stacks())
        # The pieces that are in the tables found so far.
        self.taken: set[Piece] = set()

    def find(self) -> list[Table]:
        """Return the tables from the top down. The columns with most figures are tried first."""
        tables = []
        for stack in sorted(self.stacks, key=lambda s: (-sum(p.is_figure for p in s), -len(s))):
            if not self._may_seed_table(stack):
                continue
            # A paragraph's short last line may happen to stand over a column.
            rows = without_prose_at_ends([[piece] for piece in stack if piece not in self.taken])
            seed = [piece for [piece] in rows]
            if len(seed) >= MIN_ROWS and (pieces := self._table_from(seed)):
                table = table_of(pieces, self.rules)
                if reads_as_table(table):
                    self.taken.update(pieces)
                    tables.append(table)
        return sorted(tables, key=lambda table: table.block.box.top)

    def _stacks(self) -> Iterator[Column]:
        short = [piece for piece in self.index.pieces if len(piece.words) <= MAX_ENTRY_WORDS]
        unused = set(short)
        for piece in short:
            stack: Column = []
            following: Piece | None = piece
            while following in unused:
                unused.remove(following)
                stack.append(following)
                following = self._under(following)
            if len(stack) >= MIN_ROWS:
                yield stack

    def _under(self, piece: Piece) -> Piece | None:
        """Return the next piece down, if it is aligned with this one and of its size."""
        core = piece.core
        left, right = piece.left - core / 2, piece.right + core / 2
        for other in self.index.between(piece.y + core, piece.y + MAX_ROW_PITCH * core):
            if other.left < right and left < other.right:
                lefts, rights = other.left - piece.left, other.right - piece.right
                offset = min(abs(lefts), abs(rights), abs(lefts + rights) / 2)
                is_aligned = offset < MAX_MISALIGNMENT * core
                return other if is_aligned and _are_alike(piece, other) else None
        return None

    def _may_seed_table(self, stack: Column) -> bool:
        """Return False for a stack with too few figures, rows and rules. Most stacks are such."""
        if len(stack) >= MIN_ROWS_OF_WORDS or sum(p.is_figure for p in stack) >= MIN_ROWS - 1:
            return True
        return self._count_rules(stack) >= MIN_ROWS - 1 or not self.taken.isdisjoint(stack)

    def _table_from(self, seed: Column) -> list[Piece] | None:
        figures = sum(piece.is_figure for piece in seed)
        has_figures = figures >= max(MIN_ROWS - 1, MIN_FILLED * len(seed))
        is_sure = has_figures or self._is_ruled(seed)
        if not (is_sure or is_list_of_names(seed)) or is_prose(seed):
            return None
        columns = [seed]
        for side in (-1, 1):
            while column := self._next_column(columns, seed, side):
                columns = [column, *columns] if side < 0 else [*columns, column]
        rows = [row for row in rows_of([p for column in columns for p in column]) if len(row) > 1]
        rows = without_prose_at_ends(rows)
        if len(rows) < MIN_ROWS:
            return None
        if not is_sure and not all(map(is_list_of_names, columns)):
            return None
        return self._with_other_rows(rows, seed)

    def _count_rules(self, stack: Column) -> int:
        """Return how many of the gaps between pieces under each other have a rule."""
        return sum(
            self.rules.has_level(a.y + a.core / 2, b.y - b.core / 2, a.left, a.right)
            for a, b in pairwise(stack)
        )

    def _is_ruled(self, stack: Column) -> bool:
        return self._count_rules(stack) >= max(MIN_ROWS - 1, MIN_FILLED * (len(stack) - 1))

    def _next_column(self, columns: list[Column], seed: Column, side: int) -> Column | None:
        """Return the column to the left (-1) or right (1) of these, if it is part of the table."""
        outer = columns[0 if side < 0 else -1]
        core = median(piece.core for piece in seed)
        edge = median(piece.left if side < 0 else piece.right for piece in outer)
        own = {piece for column in columns for piece in column}

        def gap(piece: Piece) -> float:
            return edge - piece.right if side < 0 else piece.left - edge

        lacks_names = side < 0 and 2 * sum(piece.is_figure for piece in outer) > len(outer)
        max_gap = (MAX_GAP_TO_NAMES if lacks_names else MAX_COLUMN_GAP) * core
        nearest = []
        for entry in seed:
            reach = ROW_TOLERANCE * entry.core
            level = self.index.between(entry.y - reach, entry.y + reach)
            beyond = [p for p in level if p not in own and -core < gap(p) < max_gap]
            nearest += sorted(beyond, key=gap)[:1]
        if not nearest:
            return None
        # Where a row's cell is empty, its nearest piece lies in a column further on.
        end = median(piece.left if side < 0 else piece.right for piece in nearest)
        column = [p for p in nearest if (p.right > end if side < 0 else p.left < end)]
        column = [p for p in column if p not in self.taken and _are_alike(p, seed[len(seed) // 2])]
        if len(column) < max(MIN_ROWS - 1, MIN_FILLED * len(seed)) or not _is_aligned(column):
            return None
        is_words = 2 * sum(piece.is_figure for piece in column) < len(column)
        # A list that is set in several parts has a rule between them, but none between its columns.
        may_start_part = (
            side > 0 and is_words and len(columns) > 1 and self._are_parted(outer, column)
        )
        if may_start_part and not self._are_parted(columns[-2], outer):
            return None
        is_entries = not is_words or is_list_of_names(column) or self._is_ruled(column)
        runs_on = not is_entries and self._runs_on(column, outer)
        return None if runs_on or is_prose(column) or is_justified(column) else column

    def _runs_on(self, column: Column, outer: Column) -> bool:
        """Return whether long lines go on above and below a column, and keep clear of the table."""
        reach, x = MAX_ROW_PITCH * column[0].core, median(piece.middle for piece in column)
        table_x = median(piece.middle for piece in outer)
        near = self.index.between(column[0].y - reach, column[0].y - column[0].core)
        near += self.index.between(column[-1].y + column[0].core, column[-1].y + reach)
        tracks = [p.source.track for p in near if len(p.source.line.words) >= MAX_ENTRY_WORDS]
        rows = {t.y for t in tracks if t.left < x < t.right and not t.left < table_x < t.right}
        return len(rows) >= MIN_ROWS

    def _are_parted(self, left: Column, right: Column) -> bool:
        start, end = median(p.right for p in left), median(p.left for p in right)
        return 2 * sum(self.rules.has_upright(start, end, p.y, p.core) for p in right) > len(right)

    def _with_other_rows(self, rows: list[list[Piece]], seed: Column) -> list[Piece]:
        """Return all that lies among these rows, and the rows above and below that fit with them."""
        core = median(piece.core for row in rows for piece in row)
        pitch = median(row_y(b) - row_y(a) for a, b in pairwise(rows))
        left, right = min(row[0].left for row in rows), max(row[-1].right for row in rows)
        borders = column_borders(rows)

        def within(top: float, bottom: float) -> list[Piece]:
            near = self.index.between(top, bottom)
            return [p for p in near if p.left < right and left < p.right and p not in self.taken]

        def fits(piece: Piece) -> bool:
            in_one_column = bisect(borders, piece.left + core) >= bisect(
                borders, piece.right - core
            )
            is_inside = left - 4 * core < piece.left and piece.right < right + 4 * core
            is_short = len(piece.words) <= MAX_ENTRY_WORDS
            return in_one_column and is_inside and is_short and _are_alike(piece, rows[0][0])

        ends = [row_y(rows[0]), row_y(rows[-1])]
        for end, side in enumerate((-1, 1)):
            y = ends[end]
            while True:
                near, far = y + side * ROW_TOLERANCE * core, y + side * max(1.6 * pitch, 3.5 * core)
                row = (rows_of(within(*sorted((near, far))))[::side] or [[]])[0]
                if not row or not all(map(fits, row)) or is_line_of_prose(row):
                    break
                y = row_y(row)
                # A row of one piece counts only if a fuller one follows, a rule closes it in, or
                # it is the next figure of the first column found, and its name was not traced.
                top, bottom = sorted((y, y + side * pitch))
                closed = self.rules.has_level(top, bottom, left, right)
                is_wrapped = closed and abs(y - ends[end]) < 0.8 * pitch
                is_next = (
                    row[0] in seed
                    and row[0].is_figure
                    and abs(abs(y - ends[end]) - pitch) < core / 2
                )
                is_full = len({bisect(borders, piece.middle) for piece in row}) > 1
                if is_full or is_wrapped or is_next:
                    ends[end] = y
                elif abs(y - ends[end]) > 2 * pitch:
                    break
        reach = ROW_TOLERANCE * core
        return [
            p
            for p in within(ends[0] - reach, ends[1] + reach)
            if left < p.middle < right or fits(p)
        ]


def _are_alike(first: Piece, second: Piece) -> bool:
    return max(first.core, second.core) < MAX_SIZE_RATIO * min(first.core, second.core)


def _is_aligned(column: Column) -> bool:
    """Return whether most entries share their left edge, their right edge or their middle."""
    for places in zip(*((p.left, p.right, p.middle) for p in column), strict=True):
        usual = median(places)
        close = sum(abs(x - usual) < MAX_MISALIGNMENT * column[0].core for x in places)
        if close >= MIN_FILLED * len(column):
            return True
    return False
