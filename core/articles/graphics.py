"""The rules, frames and pictures of a page, in forms that answer for many boxes at once.

Boxes are arrays of the shape (boxes, 4): left, top, right and bottom in working pixels.
"""

import cv2
import numpy as np

from core.runs import pairs_in_ranges
from core.segment.layout import Layout
from core.segment.maps import STRIDE
from core.segment.patches import label_patches

# The page network's level from which a cell is taken as part of a rule.
RULED = 64
# A rule runs at least this many cells in its own direction.
MIN_RULE_CELLS = 6
# A rule bounds a box if it runs along this share of the box's side.
MIN_RULE_SHARE = 0.6
# No rule is looked for beyond this many cells from a box: about 100 lines of text.
MAX_RULE_DISTANCE = 400
# Lines are compared with obstacles in bands of this many, so that time grows with their number.
LINES_AT_ONCE = 200


class Plane:
    """A map at the page network's stride, which gives its sum over any box in constant time."""

    def __init__(self, cells: np.ndarray) -> None:
        self.sums = cv2.integral(cells.view(np.uint8))

    def cells_of(self, boxes: np.ndarray) -> np.ndarray:
        """Return the boxes in cells, each holding at least one cell of the map."""
        size = np.array(self.sums.shape[::-1])[:, None] - 1
        cells = np.floor(boxes.T / STRIDE).astype(int, order="C")
        cells[:2] = np.minimum(np.maximum(cells[:2], 0), size - 1)
        cells[2:] = np.minimum(np.maximum(cells[2:], cells[:2]) + 1, size)
        return cells.T

    def _totals(self, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        left, top, right, bottom = self.cells_of(boxes).T
        at, upper, lower = self.sums.take, top * self.sums.shape[1], bottom * self.sums.shape[1]
        totals = at(lower + right) - at(upper + right) - at(lower + left) + at(upper + left)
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
        cells = cv2.dilate(cells, np.ones((3, 3), np.uint8))
        self.sums = cv2.integral(cells)
        self._labels, self._boxes = label_patches(cells)

    def count_in(self, boxes: np.ndarray) -> np.ndarray:
        """Return how many rules cross each box from side to side."""
        return self._edges.count_across(boxes)

    def nearest(self, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the first rule above each box, and the first below, as its y, left and right.

        Where there is none, the page's edge stands in for it, and is of no length.
        """
        left, top, right, bottom = self._edges.cells_of(boxes).T
        # (rows of the map, boxes): whether a rule runs along the box in that row.
        ruled = np.diff(self.sums.take(right, axis=1) - self.sums.take(left, axis=1), axis=0)
        rows, owners = np.divmod(np.flatnonzero(ruled >= MIN_RULE_SHARE * (right - left)), len(top))
        found = []
        for side, start, edge in ((-1, top, 0), (1, bottom - 1, len(ruled))):
            steps, first = side * (rows - start[owners]), np.full(len(top), MAX_RULE_DISTANCE)
            np.minimum.at(first, owners[steps >= 0], steps[steps >= 0])
            own = np.flatnonzero(first < MAX_RULE_DISTANCE)
            row = start[own] + side * first[own]
            # Of several rules in that row, the one with the highest number counts.
            places, columns = pairs_in_ranges(left[own], right[own])
            numbers = np.zeros(len(own), self._labels.dtype)
            np.maximum.at(numbers, places, self._labels[row[places], columns])
            rules = np.column_stack([np.full(len(top), edge), left, left])
            rules[own] = np.column_stack([row + side, self._boxes[numbers][:, ::2]])
            found.append(rules * float(STRIDE))
        return found[0], found[1]


def around(boxes: np.ndarray) -> np.ndarray:
    """Return the smallest box that holds these."""
    lefts, tops, rights, bottoms = boxes.T.tolist()
    return np.array([min(lefts), min(tops), max(rights), max(bottoms)])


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
        self.upright_rules = RuleIndex(cv2.transpose(self._ruled))
        self.picture = Plane(layout.picture > 128)
        self.advert = Plane(layout.advert)
        self.picture_boxes = layout.pictures()

    def frames(self, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the number of the area, closed by rules, that holds each box, and that area's box."""
        open_cells = 1 - cv2.dilate(self._ruled, np.ones((3, 3), np.uint8))
        labels, areas = label_patches(open_cells, connectivity=4)
        left, top, right, bottom = self.picture.cells_of(boxes).T
        numbers = labels[(top + bottom - 1) // 2, (left + right - 1) // 2]
        return numbers, areas[numbers] * float(STRIDE)

    def top_edges(self, boxes: np.ndarray) -> Plane:
        """Return a plane on which the top edge of each box is drawn."""
        cells = np.zeros_like(self._ruled)
        for left, top, right, _ in self.picture.cells_of(boxes).tolist():
            cells[top, left:right] = 1
        return Plane(cells)

    def free_spans(self, boxes: np.ndarray, obstacles: np.ndarray) -> np.ndarray:
        """Return the left and right to which each box could widen before it met an obstacle or a rule."""
        left, top, right, bottom = self.picture.cells_of(boxes).T[:, :, None]
        covered, ruled = self.covered_by(obstacles).sums, self.upright_rules.sums.T
        upper, lower = (covered[rows[:, 0]] + ruled[rows[:, 0]] for rows in (top, bottom))
        # (boxes, columns of the map): whether that column is blocked beside the box.
        is_taken = np.diff(lower - upper, axis=1) > (bottom - top) / 3
        columns = np.arange(is_taken.shape[1])
        first = np.maximum(left - MAX_RULE_DISTANCE, 0)
        last = np.minimum(right + MAX_RULE_DISTANCE, len(columns) + 1)
        starts = np.where(is_taken & (first <= columns) & (columns < left), columns, first)
        ends = np.where(is_taken & (right <= columns) & (columns < last - 1), columns, last)
        return np.column_stack([starts.max(axis=1), ends.min(axis=1)]) * float(STRIDE)

    def covered_by(self, boxes: np.ndarray) -> Plane:
        """Return a plane on which the boxes are filled in."""
        cells = np.zeros_like(self._ruled)
        for left, top, right, bottom in self.picture.cells_of(boxes).tolist():
            cells[top:bottom, left:right] = 1
        return Plane(cells)
