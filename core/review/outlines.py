"""The outline that is drawn round a story on the scan."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.document import Box

# The outline is traced on a grid of this many cells along the story's longer side.
GRID = 300
# Gaps between a story's blocks are bridged up to this share of that side.
MAX_GAP = 0.14


def outline(boxes: Sequence[Box]) -> list[list[tuple[int, int]]]:
    """Return polygons round the boxes, in the page's pixels. An L-shaped story gets an L."""
    bounds = Box.around(boxes)
    cell = max(bounds.width, bounds.height, 1) / GRID
    margin = round(MAX_GAP * GRID / 2)
    origin = np.array([bounds.left, bounds.top]) - (margin + 2) * cell
    grid = np.zeros((GRID + 2 * margin + 5,) * 2, np.uint8)
    for box in boxes:
        (left, top), (right, bottom) = np.rint((np.reshape(box, (2, 2)) - origin) / cell).astype(
            int
        )
        grid[top : bottom + 1, left : right + 1] = 1
    closed = cv2.morphologyEx(grid, cv2.MORPH_CLOSE, np.ones((2 * margin + 1,) * 2, np.uint8))
    contours, _ = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [
        [(round(x), round(y)) for x, y in (contour[:, 0] * cell + origin).tolist()]
        for contour in contours
    ]
