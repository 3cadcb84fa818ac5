"""A page's blocks of lines, and then its pictures, as columns of numbers."""

from collections.abc import Sequence

import numpy as np

from core.articles.graphics import transposed
from core.articles.page_text import PageText
from core.tables.grid import Table

# Type whose size is this far above the body text's, as a logarithm, is a heading's.
HEADING_SIZE, LARGE_HEADING_SIZE = 0.17, 0.5
# Type within this of the body text's size may be running text.
BODY_SIZE = 0.15


class BlockTable:
    """Every array has one entry for each block. Tables follow the stacks, and pictures come last."""

    def __init__(self, text: PageText, loose_stacks: Sequence[list[int]]) -> None:
        self.text, self.lines, graphics = text, text.lines, text.graphics
        self.graphics, self.stacks = graphics, list(loose_stacks)
        self.tables: dict[int, Table] = {}
        start = text.loose_count
        for table in text.tables:
            self.tables[len(self.stacks)] = table
            self.stacks.append(list(range(start, start + len(table.lines))))
            start += len(table.lines)
        lines, stacks = self.lines, self.stacks
        self._counts = np.array([len(stack) for stack in stacks])
        self._members = np.array([line for stack in stacks for line in stack])
        self._starts = self._counts.cumsum() - self._counts
        self.line_count = self._with_pictures(self._counts)
        self.is_picture = self.line_count == 0
        self.is_table = np.isin(np.arange(len(self.line_count)), list(self.tables))
        # A picture's first and last line are the page's first line, and mean nothing.
        self.first = self._with_pictures(self._members[self._starts])
        self.last = self._with_pictures(self._members[self._starts + self._counts - 1])
        self.boxes = np.vstack([self._text_boxes(), graphics.picture_boxes])
        self.left, self.top, self.right, self.bottom = self.boxes.T
        self.width, self.height = np.maximum(self.boxes[:, 2:] - self.boxes[:, :2], 1).T
        self._total_width = self.total(lines.width) + 1e-9
        self.style = {name: self.mean(values) for name, values in lines.style.items()}
        self.leading = self._with_pictures(self._measure_leading())
        self.is_heading = (self.style["size"] > HEADING_SIZE) & (self.line_count < 6)
        self.is_prose = (self.line_count > 2) & (np.abs(self.style["size"]) < BODY_SIZE)
        # The first rule on each side: where it stands, and where it starts and ends.
        left, right = graphics.upright_rules.nearest(transposed(self.boxes))
        top, bottom = graphics.level_rules.nearest(self.boxes)
        self.rules = {"left": left, "top": top, "right": right, "bottom": bottom}
        self.spans = self._measure_spans()
        self.frame_numbers, self.frame_boxes = graphics.frames(self.boxes)

    def __len__(self) -> int:
        return len(self.boxes)

    def total(self, values: np.ndarray) -> np.ndarray:
        """Return the sum of a value of the lines over each block."""
        return self._with_pictures(np.add.reduceat(values[self._members], self._starts))

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Return the mean of a value of the lines over each block, the longer counting for more."""
        return self.total(values * self.lines.width) / self._total_width

    def of_first(self, values: np.ndarray) -> np.ndarray:
        return values[self.first] * ~self.is_picture

    def of_last(self, values: np.ndarray) -> np.ndarray:
        return values[self.last] * ~self.is_picture

    def share_of_steps(self, edges: np.ndarray) -> np.ndarray:
        """Return the share of each block's lines whose edge is not under that of the line above."""
        members = self._members
        is_step = np.zeros(len(members))
        is_step[members[1:]] = np.abs(np.diff(edges[members])) > 0.6 * self.lines.core[members[1:]]
        is_step[members[self._starts]] = 0
        return self.total(is_step) / np.maximum(self.line_count - 1, 1)

    def _with_pictures(self, values: np.ndarray) -> np.ndarray:
        return np.concatenate([values, np.zeros(len(self.graphics.picture_boxes), values.dtype)])

    def _text_boxes(self) -> np.ndarray:
        lines, members = self.lines, self._members
        half = lines.core / 2
        return np.column_stack(
            [
                np.minimum.reduceat(lines.left[members], self._starts),
                np.minimum.reduceat((lines.y - half)[members], self._starts),
                np.maximum.reduceat(lines.right[members], self._starts),
                np.maximum.reduceat((lines.y + half)[members], self._starts),
            ]
        )

    def _measure_spans(self) -> np.ndarray:
        """Return the left and right of the room that each block has to itself.

        A short heading stands for all of that room. Any other block's span is its own width.
        """
        spans = self.boxes[:, [0, 2]].copy()
        free = self.graphics.free_spans(self.boxes[self.is_heading], self.boxes)
        spans[self.is_heading] = np.clip(free, self.left.min(), self.right.max())
        return np.column_stack(
            [np.minimum(spans[:, 0], self.left), np.maximum(spans[:, 1], self.right)]
        )

    def _measure_leading(self) -> np.ndarray:
        """Return the logarithm of each block's leading over the page's, or 0 for a single line."""
        texts, has_several = slice(len(self.stacks)), self._counts > 1
        has_several &= ~self.is_table[texts]
        if not has_several.any():
            return np.zeros(len(self.stacks))
        span = self.lines.y[self.last[texts]] - self.lines.y[self.first[texts]]
        leading = span / np.maximum(self._counts - 1, 1) / self.mean(self.lines.core)[texts]
        usual = np.median(np.repeat(leading[has_several], self._counts[has_several]))
        return np.log(np.maximum(leading, 1) / max(usual, 1)) * has_several
