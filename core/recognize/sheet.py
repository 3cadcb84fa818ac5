"""A page's strips side by side, so that all their words can be placed at once."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.preprocess import Prepared
from core.recognize.labelled_strips import LabelledStrip
from core.runs import best_of_each, pairs_in_ranges, preceding, succeeding
from core.segment.tracks import KNOTS

# How far the marks reach above and below the middle of the core, in core heights.
ABOVE, BELOW = 0.95, 0.9
# A column holds ink if it is this dark in one of these rows.
INKED, _INKED_ROWS = 110, slice(7, 25)
# Of those, the rows that lie between the shirorekha and the baseline, clear of both.
_STEM_ROWS = slice(6, 14)


class Sheet:
    """The columns of some strips, numbered on from one strip to the next.

    Strip `n` has the columns from `starts[n]` to the one before `ends[n]`.
    """

    def __init__(self, page: Prepared, strips: Sequence[LabelledStrip]) -> None:
        self._page = page
        widths = np.array([len(strip.columns) for strip in strips])
        self.ends = widths.cumsum()
        self.starts = self.ends - widths
        self._xs = np.concatenate([strip.columns for strip in strips])
        tracks = [strip.track for strip in strips]
        self._lefts, self._rights, self._cores = np.array(
            [(track.left, track.right, track.core) for track in tracks]
        ).T
        self._knots = np.array([track.ys for track in tracks])
        # The width of a column of each strip, in core heights.
        self.steps = (self._xs[self.starts + 1] - self._xs[self.starts]) / self._cores
        ink = np.concatenate([strip.ink[_INKED_ROWS] for strip in strips], axis=1)
        self._is_inked = ink.max(axis=0) > INKED
        self._stems = ink[_STEM_ROWS]

    def boxes(self, strips: np.ndarray, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
        """Return boxes on the page, as (count, 4), each from a first column to a last of a strip."""
        xs = self._xs[np.array([firsts, lasts])]
        along = (xs - self._lefts[strips]) * ((KNOTS - 1) / (self._rights - self._lefts))[strips]
        knots = np.arange(self._knots.size), self._knots.ravel()
        ys = np.interp(along.clip(0, KNOTS - 1) + KNOTS * strips, *knots)
        boxes, size = np.empty((4, len(strips)), int), (self._page.width, self._page.height)
        for axis, (across, down, offset) in enumerate(self._page.to_page.tolist()):
            middles = across * xs + down * ys + offset
            low, high = sorted((-ABOVE * down, BELOW * down))
            boxes[axis] = middles.min(axis=0) + low * self._cores[strips]
            boxes[axis + 2] = middles.max(axis=0) + high * self._cores[strips]
            boxes[axis::2] = boxes[axis::2].clip(0, size[axis] - 1)
        boxes[2:] += 1
        return boxes.T

    def widest_gaps(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Return the middle of the widest blank in each range of columns, or else its own middle."""
        is_blank = ~self._is_inked
        blank_starts = np.flatnonzero(is_blank & ~preceding(is_blank))
        blank_ends = np.flatnonzero(is_blank & ~succeeding(is_blank)) + 1
        owners, blanks = pairs_in_ranges(
            blank_ends.searchsorted(starts, "right"), blank_starts.searchsorted(ends)
        )
        lefts = np.maximum(blank_starts[blanks], starts[owners])
        rights = np.minimum(blank_ends[blanks], ends[owners])
        widest = best_of_each(owners, rights - lefts)
        middles = (starts + ends) // 2
        middles[owners[widest]] = (lefts + rights)[widest] // 2
        return middles

    def trimmed(self, firsts: np.ndarray, lasts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the first and last inked column of each range, or its own if none is inked."""
        inked = np.concatenate([[-1], np.flatnonzero(self._is_inked), [len(self._is_inked)]])
        starts = inked[inked.searchsorted(firsts)]
        ends = inked[inked.searchsorted(lasts, "right") - 1]
        return np.where(starts <= ends, starts, firsts), np.where(starts <= ends, ends, lasts)

    def inked_widths(self) -> np.ndarray:
        """Return the width of each strip's inked columns together, in core heights."""
        return np.add.reduceat(self._is_inked, self.starts, dtype=int) * self.steps

    def stroke_weights(self, widths: np.ndarray) -> np.ndarray:
        """Return the mean thickness, in core heights, of the upright strokes that begin each strip.

        `widths` has the shape (count, strips), and says how many columns to measure. Each stroke
        has two edges, so its thickness is twice the ink over the edges.
        """
        edges = cv2.absdiff(self._stems[:, 1:], self._stems[:, :-1])
        ink_before, edges_before = (
            cv2.integral(cv2.reduce(plane, 0, cv2.REDUCE_SUM, dtype=cv2.CV_32F), sdepth=cv2.CV_64F)[
                1
            ]
            for plane in (self._stems, edges)
        )
        ends = np.minimum(self.starts + widths, self.ends)
        ink = ink_before[ends] - ink_before[self.starts]
        return 2 * self.steps * ink / (edges_before[ends - 1] - edges_before[self.starts] + 255)
