"""Drop caps, which the network marks on a map of their own. Each becomes a line of one letter."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.segment.maps import STRIDE, Maps
from core.segment.tracks import KNOTS, Track

# Training counts a missed cap five times, so this level of its map means even odds.
SURE = 212
# A cap is this many times as tall as the text beside it. A headline's first letter is not.
MIN_SIZE_RATIO = 1.45
# In core heights: a line is read with a margin, which must not reach the cap.
CLEARANCE = 0.45


def add_drop_caps(tracks: Sequence[Track], maps: Maps) -> list[Track]:
    """Return the tracks with one more for each drop cap, and the lines beside it moved clear."""
    lines, caps = list(tracks), []
    for cap in _find_caps(maps):
        # A shorter track is only a piece of the cap.
        beside = [t for t in lines if _starts_at(cap, t) and t.right > cap.right + 1.5 * t.core]
        if beside and cap.core > MIN_SIZE_RATIO * max(track.core for track in beside):
            lines = [track for track in lines if not _starts_at(cap, track)]
            lines += [
                t.between(max(t.left, cap.right + CLEARANCE * t.core), t.right) for t in beside
            ]
            caps.append(cap)
    return lines + caps


def _find_caps(maps: Maps) -> list[Track]:
    marked = (maps.drop_cap > 128).view(np.uint8)
    caps = []
    for contour in cv2.findContours(marked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(contour)
        # The faint rim of the mark places its edges to a fraction of a cell.
        x0, y0 = max(x - 1, 0), max(y - 1, 0)
        levels = maps.drop_cap[y0 : y + height + 1, x0 : x + width + 1]
        left, right = _edges(levels.max(axis=0), x0)
        top, bottom = _edges(levels.max(axis=1), y0)
        if levels.max() >= SURE:
            caps.append(Track(left, right, np.full(KNOTS, (top + bottom) / 2), bottom - top))
    return caps


def _edges(profile: np.ndarray, first_cell: int) -> tuple[float, float]:
    """Return, in working pixels, the ends of a level stretch with the profile's middle and area."""
    cover = profile / profile.max()
    middle = first_cell + 0.5 + float(np.average(np.arange(len(cover)), weights=cover))
    half = float(cover.sum()) / 2
    return STRIDE * (middle - half), STRIDE * (middle + half)


def _starts_at(cap: Track, track: Track) -> bool:
    """Return whether a track begins on the cap, or close beside it."""
    is_beside = cap.left - track.core < track.left < cap.right + 2 * track.core
    return is_beside and abs(track.ys[0] - cap.y) < (cap.core + track.core) / 2
