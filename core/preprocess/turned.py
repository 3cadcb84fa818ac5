"""Cut out a part of a prepared page whose text runs another way, and set it upright."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from core.preprocess import Prepared
from core.preprocess.survey import PAPER
from core.segment.tracks import KNOTS, Track


def turned_part(
    page: Prepared, area: np.ndarray, turns: int, already_read: Sequence[Track]
) -> Prepared:
    """Return the page with only this area as its working image, after clockwise quarter turns.

    The area is left, top, right and bottom in working pixels. Lines that were already read are
    painted out, so that none is read twice. Boxes still come out on the whole upright page.
    """
    # Even edges keep the half-size colour image aligned.
    left, top, right, bottom = (np.maximum(area, 0).astype(int) // 2 * 2).tolist()
    working = page.working[top:bottom, left:right].copy()
    for track in already_read:
        if track.right > left and track.left < right and top < track.y < bottom:
            xs = np.linspace(track.left, track.right, KNOTS)
            points = np.column_stack([xs - left, track.ys - top]).astype(np.int32)
            cv2.polylines(working, [points], False, (PAPER,), round(1.6 * track.core))
    height, width = working.shape
    # For each number of turns, the matrix that takes a point of the turned image back to the cut.
    to_cut = {
        1: [[0, 1, 0], [-1, 0, height]],
        2: [[-1, 0, width], [0, -1, height]],
        3: [[0, -1, width], [1, 0, 0]],
    }[turns]
    to_working = np.array([*to_cut, [0, 0, 1]]) + np.outer([left, top, 0], [0, 0, 1])
    colour = page.colour[top // 2 : bottom // 2, left // 2 : right // 2]
    return replace(
        page,
        working=np.ascontiguousarray(np.rot90(working, -turns)),
        colour=np.ascontiguousarray(np.rot90(colour, -turns)),
        to_detail=page.to_detail @ to_working,
    )
