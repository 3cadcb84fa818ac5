"""Areas of a page whose text is turned or damaged. An area is left, top, right and bottom."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.segment.maps import STRIDE, WORKING_CORE, Maps, core_height
from core.segment.tracks import Track

# In core heights: the paper that is kept round text. It also bridges the gaps within a story.
MARGIN = 2.5
# Training shows only whole pages turned, so a lone sideways line reaches no more than this level.
SIDEWAYS = 64
# Sideways text is at least this many cells of the map long, which is about one word.
MIN_LENGTH = 7
# Training counts a miss of damaged text three times, so this level of its map means even odds.
DAMAGED = 191
# Damaged text covers at least this many cells, which is about two words.
MIN_DAMAGED_CELLS = 24


def find_sideways_areas(maps: Maps) -> list[np.ndarray]:
    """Return an area round each group of lines that the network marks as sideways."""
    marked = (maps.sideways > SIDEWAYS).view(np.uint8)
    if cv2.countNonZero(marked) < MIN_LENGTH:
        return []
    lines = []
    for x, y, width, height in _patches(marked, (5, 1)):
        if height >= max(MIN_LENGTH, width):
            size = core_height(np.median(maps.size[y : y + height, x : x + width]))
            margin = MARGIN * max(WORKING_CORE, min(float(size), 2 * STRIDE * width))
            box = STRIDE * np.array([x, y, x + width, y + height], float)
            lines.append(box + margin * np.array([-1, -1, 1, 1]))
    return merge_areas(lines)


def find_damaged_areas(maps: Maps) -> list[np.ndarray]:
    """Return an area round each patch of text that the network marks as blurred, covered or torn."""
    marked = (maps.damaged > DAMAGED).view(np.uint8)
    if cv2.countNonZero(marked) < MIN_DAMAGED_CELLS:
        return []
    # Gaps of this size are the paper between lines.
    return [
        STRIDE * np.array([x, y, x + width, y + height], float)
        for x, y, width, height in _patches(marked, (7, 7))
        if cv2.countNonZero(marked[y : y + height, x : x + width]) >= MIN_DAMAGED_CELLS
    ]


def _patches(marked: np.ndarray, gap: tuple[int, int]) -> list[Sequence[int]]:
    """Return x, y, width and height of each patch of a mask, across gaps of so many rows and columns."""
    closed = cv2.morphologyEx(marked, cv2.MORPH_CLOSE, np.ones(gap, np.uint8))
    contours, _ = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [cv2.boundingRect(contour) for contour in contours]


def area_around(tracks: Sequence[Track], margin_in_cores: float = MARGIN) -> np.ndarray:
    """Return the area of some lines, with a margin."""
    edges = np.array([(t.left, t.ys.min(), t.right, t.ys.max()) for t in tracks])
    margin = margin_in_cores * max(track.core for track in tracks)
    return np.concatenate([edges[:, :2].min(axis=0) - margin, edges[:, 2:].max(axis=0) + margin])


def merge_areas(areas: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Return the areas, with any that touch made one."""
    merged = np.empty((0, 4), int)
    for area in areas:
        while (touches := ((area[:2] < merged[:, 2:]) & (merged[:, :2] < area[2:])).all(1)).any():
            boxes, merged = np.vstack([area, merged[touches]]), merged[~touches]
            area = np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])
        merged = np.vstack([merged, area])
    return list(merged)
