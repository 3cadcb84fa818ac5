"""Measure the print that the page network made nothing of, so that it is never passed over in silence."""

import cv2
import numpy as np

from core.segment.layout import Layout
from core.segment.maps import STRIDE

# In grey levels: a cell of the maps has detail if it is this much darker than what is round it.
MIN_DARKNESS = 40
# In core heights: how far a line's marks reach from its middle and its ends.
REACH = 1.2


def untraced_share(working: np.ndarray, layout: Layout) -> float:
    """Return the share of a page's dark detail that is in no line, leaving out pictures and rules."""
    if layout.picture.size == 1:
        return 0.0
    cells = cv2.resize(working, layout.picture.shape[::-1], interpolation=cv2.INTER_LINEAR)
    detail = cv2.morphologyEx(cells, cv2.MORPH_BLACKHAT, np.ones((7, 7), np.uint8)) > MIN_DARKNESS
    explained = cv2.max(layout.picture, layout.rule)
    detail &= cv2.dilate(explained, np.ones((3, 3), np.uint8)) < 128
    traced = np.zeros_like(cells)
    for track in layout.tracks:
        ys, reach = track.ys.tolist(), REACH * track.core
        corners = (track.left - reach, min(ys) - reach), (track.right + reach, max(ys) + reach)
        first, last = ((int(x / STRIDE), int(y / STRIDE)) for x, y in corners)
        cv2.rectangle(traced, first, last, (1,), -1)
    for area in layout.sideways_areas:
        left, top, right, bottom = (area / STRIDE).astype(int).tolist()
        cv2.rectangle(traced, (left, top), (right, bottom), (1,), -1)
    untraced = int(np.count_nonzero(detail & (traced == 0)))
    return untraced / max(1, int(np.count_nonzero(detail)))
