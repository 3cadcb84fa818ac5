"""The printed rules that the page network saw."""

import numpy as np

from core.segment.layout import Layout
from core.segment.maps import STRIDE
from core.segment.tracks import Track

# A rule has more than this probability, out of 255, along this share of its length. The level is a
# step of the stored maps, so that they give the same answers as the network's own.
MIN_LEVEL = 63
MIN_COVER = 0.7


class Rules:
    """Answers whether a rule runs between two places, which are given in working pixels."""

    def __init__(self, layout: Layout | None) -> None:
        self._map = layout.rule > MIN_LEVEL if layout else np.zeros((1, 1), bool)
        # A search of bytes clears most places ten times faster than NumPy does.
        self._rows = [row.tobytes() for row in self._map]

    def has_upright(self, left: float, right: float, y: float, core: float) -> bool:
        """Return whether an upright rule passes through a gap in a line."""
        return self._is_ruled(self._area(left, y - core, right, y + core))

    def uprights_across(self, track: Track) -> list[float]:
        """Return the x of each upright rule that cuts through a line."""
        left, core = track.left + track.core, track.core
        y, right = track.y, track.right - core
        middle = self._rows[min(max(int(y / STRIDE), 0), len(self._rows) - 1)]
        if 1 not in middle[_cells(left, right)]:
            return []
        area = self._area(left, y - core, right, y + core)
        is_rule = area.all(axis=0) & bool(area.size)
        edges = np.flatnonzero(np.diff(is_rule, prepend=False, append=False)).reshape(-1, 2)
        return ((edges.mean(axis=1) + int(left / STRIDE)) * STRIDE).tolist()

    def has_level(self, top: float, bottom: float, left: float, right: float) -> bool:
        """Return whether a level rule runs from left to right between two heights."""
        rows, columns = _cells(top, bottom), _cells(left, right)
        has_any = any(1 in row[columns] for row in self._rows[rows])
        return has_any and self._is_ruled(self._map[rows, columns].T)

    def _area(self, left: float, top: float, right: float, bottom: float) -> np.ndarray:
        return self._map[_cells(top, bottom), _cells(left, right)]

    @staticmethod
    def _is_ruled(area: np.ndarray) -> bool:
        """Return whether a rule runs down the area, which it may do at a slant."""
        return bool(area.size and np.count_nonzero(area.any(axis=1)) / len(area) >= MIN_COVER)


def _cells(start: float, end: float) -> slice:
    """Return the rows or columns of the map that hold a stretch of working pixels."""
    return slice(max(0, int(start / STRIDE)), max(0, int(end / STRIDE) + 1))
