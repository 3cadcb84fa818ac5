"""A page's text before it is stacked into blocks, with its pointers, tables and masthead found."""

from dataclasses import dataclass

import numpy as np

from core.articles.graphics import Graphics
from core.articles.line_pieces import join_line_pieces
from core.articles.line_table import LineTable
from core.furniture.jump_lines import Jump, split_off_jumps
from core.furniture.masthead import MastheadFinder
from core.furniture.pointers import Direction
from core.recognize.page_reading import PageReading
from core.tables.detection import find_tables
from core.tables.grid import Table

# The line over or under a pointer is within this many core heights of it.
POINTER_REACH = 3.0


@dataclass(frozen=True)
class PageText:
    """A page's lines without its pointers. The loose ones come first, then those of the tables."""

    lines: LineTable
    graphics: Graphics
    tables: list[Table]
    masthead: MastheadFinder
    # For each line: whether it is in the date row or the nameplate that `core.furniture` found.
    is_masthead: np.ndarray
    # For each line: whether a pointer from another page, or one to another page, is next to it.
    is_by_pointer_back: np.ndarray
    is_by_pointer_onward: np.ndarray
    # For each line: whether it is the first one under a pointer from another page.
    opens_continuation: np.ndarray

    @property
    def loose_count(self) -> int:
        """The number of lines that are in no table."""
        return len(self.lines) - sum(len(table.lines) for table in self.tables)


def find_page_text(reading: PageReading) -> tuple[PageText | None, list[Jump]]:
    """Return the page's text, or None if it has none, and its pointers to other pages."""
    text, jumps = split_off_jumps(reading.lines)
    if not text:
        return None, jumps
    masthead = MastheadFinder(reading.lines)
    masthead_ids = masthead.line_ids()
    loose, tables = find_tables(text, reading.layout)
    loose = join_line_pieces(loose, reading.to_page)
    lines = [*loose, *(read for table in tables for read in table.lines)]
    is_masthead = np.array([read.line.id in masthead_ids for read in lines])
    table = LineTable(lines)
    pointers_back = [jump for jump in jumps if jump.direction is Direction.BACK]
    back, openings = _next_to(table, pointers_back), _first_under(table, pointers_back)
    onward = _next_to(table, [jump for jump in jumps if jump.direction is not Direction.BACK])
    graphics = Graphics(reading.layout)
    return PageText(table, graphics, tables, masthead, is_masthead, back, onward, openings), jumps


def _first_under(lines: LineTable, jumps: list[Jump]) -> np.ndarray:
    is_first = np.zeros(len(lines))
    for jump in jumps:
        under = np.flatnonzero(_next_to(lines, [jump]) * (lines.y > jump.lines[0].track.y))
        if under.size:
            is_first[under[lines.y[under].argmin()]] = 1
    return is_first


def _next_to(lines: LineTable, jumps: list[Jump]) -> np.ndarray:
    is_near = np.zeros(len(lines))
    for track in (jump.lines[0].track for jump in jumps):
        reach = POINTER_REACH * (lines.core + track.core) / 2
        is_level = np.abs(lines.y - track.y) < reach
        is_near[is_level & (lines.left < track.right) & (lines.right > track.left)] = 1
    return is_near
