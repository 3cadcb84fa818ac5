"""The rules, frames and pictures of a page, in forms that answer for many boxes at once.

Boxes are arrays of the shape (boxes, 4): left, top, right and bottom in working pixels.
"""

from functools import cached_property

import cv2
import numpy as np

from core.segment.layout import Layout
from core.segment.maps import STRIDE

# The page network's level from which a cell is taken as part of a rule.
RULED = 64
# A rule runs at least this many cells in its own direction.
MIN_RULE_CELLS = 6
# A rule bounds a box if it runs along this share of the box's side.
MIN_RULE_SHARE = 0.6
# No rule is looked for beyond this many cells from a box: about 100 lines of text.
MAX_RULE_DISTANCE = 400
# Lines are compared with obstacles in bands of this many, so that a huge page costs no more for each.
LINES_AT_ONCE = 200


class Plane:
    """A map at the page network's stride, which gives its sum over any box in constant time."""

    def __init__(self, cells: np.ndarray) -> None:
        self.sums = cv2.integral(cells.astype(np.uint8))

    def cells_of(self, boxes: np.ndarray) -> np.ndarray:
        """Return the boxes in cells, each holding at least one cell of the map."""
        size = np.array(self.sums.shape[::-1]) - 1
        starts = np.clip(boxes[:, :2] // STRIDE, 0, size - 1)
        ends = np.clip(boxes[:, 2:] // STRIDE + 1, starts + 1, size)
        return np.hstack([starts, ends]).astype(int)

    def _totals(self, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        left, top, right, bottom = self.cells_of(boxes).T
        sums = self.sums
        totals = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
        return totals, right - left, bottom - top

    def mean(self, boxes: np.ndarray) -> np.ndarray:
        totals, widths, heights = self._totals(boxes)
        return totals / widths / heights

    def count_across(self, boxes: np.ndarray) -> np.ndarray:
        """Return how many level lines, a cell thick, run from the left to the right of each box."""
        totals, widths, _ = self._totals(boxes)
        return totals / widths


class RuleIndex:
    """The page's level rules. Upright ones are the level rules of the transposed page."""

    def __init__(self, ruled: np.ndarray) -> None:
        cells = cv2.morphologyEx(ruled, cv2.MORPH_OPEN, np.ones((1, MIN_RULE_CELLS), np.uint8))
        self._edges = Plane(np.diff(cells, axis=0, prepend=np.uint8(0)) == 1)
        self._cells = cv2.dilate(cells, np.ones((3, 3), np.uint8))
        self.sums = cv2.integral(self._cells)

    def count_in(self, boxes: np.ndarray) -> np.ndarray:
        """Return how many rules cross each box from side to side."""
        return self._edges.count_across(boxes)

    def nearest(self, boxes: np.ndarray, side: int) -> np.ndarray:
        """Return the first rule above (-1) or below (1) each box, as its y, left and right.

        Where there is none, the page's edge stands in for it, and is of no length.
        """
        _, labels, stats, _ = self._components
        sums = self._row_sums
        found = np.zeros((len(boxes), 3))
        for n, (left, top, right, bottom) in enumerate(self._edges.cells_of(boxes).tolist()):
            rows = slice(top, None, -1) if side < 0 else slice(bottom - 1, None)
            window = sums[rows][:MAX_RULE_DISTANCE]
            is_rule = window[:, right] - window[:, left] >= MIN_RULE_SHARE * (right - left)
            step = int(is_rule.argmax())
            if not is_rule[step]:
                found[n] = (0 if side < 0 else len(labels), left, left)
                continue
            row = top - step if side < 0 else bottom - 1 + step
            start, _, length = stats[labels[row, left:right].max(), :3]
            found[n] = (row + side, start, start + length)
        return found * STRIDE

    @cached_property
    def _components(self) -> tuple[int, np.ndarray, np.ndarray, np.ndarray]:
        return cv2.connectedComponentsWithStats(self._cells)

    @cached_property
    def _row_sums(self) -> np.ndarray:
        return np.diff(self.sums, axis=0)


def transposed(boxes: np.ndarray) -> np.ndarray:
    """Return boxes of the shape (n, 4) with x and y exchanged."""
    return boxes[:, [1, 0, 3, 2]]


def free_runs(
    lefts: np.ndarray, rights: np.ndarray, ys: np.ndarray, obstacles: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return how far each level line could be drawn on, to the left and right, to an obstacle."""
    starts, ends = np.zeros((2, len(ys)))
    first, last = obstacles[:, 0].min(), obstacles[:, 2].max()
    for rows in np.array_split(np.argsort(ys), 1 + len(ys) // LINES_AT_ONCE):
        y, middles = ys[rows, None], (lefts + rights)[rows, None] / 2
        is_near = (obstacles[:, 1] < y.max()) & (obstacles[:, 3] > y.min())
        left, top, right, bottom = obstacles[is_near].T
        is_level = (top < y) & (y < bottom)
        starts[rows] = np.where(is_level & (left < middles), right, first).max(1, initial=first)
        ends[rows] = np.where(is_level & (right > middles), left, last).min(1, initial=last)
    return np.maximum(lefts - starts, 0), np.maximum(ends - rights, 0)


class Graphics:
    """Everything that the page network saw on a page, but for its text."""

    def __init__(self, layout: Layout) -> None:
        self.height, self.width = (side * STRIDE for side in layout.rule.shape)
        self._ruled = (layout.rule >= RULED).astype(np.uint8)
        self.level_rules = RuleIndex(self._ruled)
        self.upright_rules = RuleIndex(np.ascontiguousarray(self._ruled.T))
        self.picture = Plane(layout.picture > 128)
        self.advert = Plane(layout.advert)
        self.picture_boxes = layout.pictures()

    def frames(self, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the number of the area, closed by rules, that holds each box, and that area's box."""
        open_cells = 1 - cv2.dilate(self._ruled, np.ones((3, 3), np.uint8))
        _, labels, stats, _ = cv2.connectedComponentsWithStats(open_cells, connectivity=4)
        left, top, right, bottom = self.picture.cells_of(boxes).T
        numbers = labels[(top + bottom - 1) // 2, (left + right - 1) // 2]
        areas = stats[numbers, :4] * float(STRIDE)
        areas[:, 2:] += areas[:, :2]
        return numbers, areas

    def top_edges(self, boxes: np.ndarray) -> Plane:
        """Return a plane on which the top edge of each box is drawn."""
        cells = np.zeros_like(self._ruled)
        for left, top, right, _ in self.picture.cells_of(boxes).tolist():
            cells[top, left:right] = 1
        return Plane(cells)

    def free_spans(self, boxes: np.ndarray, obstacles: np.ndarray) -> np.ndarray:
        """Return the left and right to which each box could widen before it met an obstacle or a rule."""
        blocked = self.covered_by(obstacles).sums + self.upright_rules.sums.T
        spans = np.zeros((len(boxes), 2))
        for n, (left, top, right, bottom) in enumerate(self.picture.cells_of(boxes).tolist()):
            start = max(0, left - MAX_RULE_DISTANCE)
            sums = blocked[[top, bottom], start : right + MAX_RULE_DISTANCE]
            taken = start + np.flatnonzero(np.diff(sums[1] - sums[0]) > (bottom - top) / 3)
            spans[n, 0] = taken[taken < left].max(initial=start)
            spans[n, 1] = taken[taken >= right].min(initial=start + sums.shape[1])
        return spans * STRIDE

    def covered_by(self, boxes: np.ndarray) -> Plane:
        """Return a plane on which the boxes are filled in."""
        cells = np.zeros_like(self._ruled)
        for left, top, right, bottom in self.picture.cells_of(boxes).tolist():
            cells[top:bottom, left:right] = 1
        return Plane(cells)
