"""A page's lines, sorted into the pointers and tables that rules find, and the rest."""

from dataclasses import dataclass

import numpy as np

from core.articles.graphics import Graphics
from core.articles.line_table import LineTable
from core.furniture.jump_lines import Jump, split_off_jumps
from core.furniture.masthead import masthead_line_ids
from core.recognize.page_reading import PageReading
from core.tables.detection import find_tables
from core.tables.grid import Table


@dataclass(frozen=True)
class PageText:
    """In `lines`, the lines that have yet to be stacked into blocks come before those of the tables."""

    lines: LineTable
    graphics: Graphics
    tables: list[Table]
    # For each line: whether the rules for mastheads take it for a part of one.
    is_masthead: np.ndarray

    @property
    def loose_count(self) -> int:
        """The number of lines that are in no table."""
        return len(self.lines) - sum(len(table.lines) for table in self.tables)


def sort_text(reading: PageReading) -> tuple[PageText | None, list[Jump]]:
    """Return the page's text, or None if it has none, and its pointers to other pages."""
    text, jumps = split_off_jumps(reading.lines)
    if not text:
        return None, jumps
    masthead = masthead_line_ids(text)
    loose, tables = find_tables(text, reading.layout)
    lines = [*loose, *(read for table in tables for read in table.lines)]
    is_masthead = np.array([read.line.id in masthead for read in lines])
    return PageText(LineTable(lines), Graphics(reading.layout), tables, is_masthead), jumps
