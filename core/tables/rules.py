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
        self._map = layout.rule if layout else np.zeros((1, 1), np.uint8)

    def has_upright(self, left: float, right: float, y: float, core: float) -> bool:
        """Return whether an upright rule passes through a gap in a line."""
        return self._is_ruled(self._area(left, y - core, right, y + core))

    def uprights_across(self, track: Track) -> list[float]:
        """Return the x of each upright rule that cuts through a line."""
        left, core = track.left + track.core, track.core
        area = self._area(left, track.y - core, track.right - core, track.y + core)
        if not area.size or area.max() <= MIN_LEVEL:
            return []
        is_rule = area.min(axis=0) > MIN_LEVEL
        edges = np.flatnonzero(np.diff(is_rule, prepend=False, append=False)).reshape(-1, 2)
        return ((edges.mean(axis=1) + int(left / STRIDE)) * STRIDE).tolist()

    def has_level(self, top: float, bottom: float, left: float, right: float) -> bool:
        """Return whether a level rule runs from left to right between two heights."""
        return self._is_ruled(self._area(left, top, right, bottom).T)

    def _area(self, left: float, top: float, right: float, bottom: float) -> np.ndarray:
        rows, columns = (
            slice(max(0, int(start / STRIDE)), max(0, int(end / STRIDE) + 1))
            for start, end in ((top, bottom), (left, right))
        )
        return self._map[rows, columns]

    @staticmethod
    def _is_ruled(area: np.ndarray) -> bool:
        """Return whether a rule runs down the area, which it may do at a slant."""
        return bool(area.size) and bool((area.max(axis=1) > MIN_LEVEL).mean() >= MIN_COVER)
