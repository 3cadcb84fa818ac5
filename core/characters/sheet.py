"""Cut a sheet into characters, and put those in rows. Boxes are left, top, right and bottom."""

import cv2
import numpy as np

from core.characters.glyphs import INKED
from core.characters.ruling import character_size, skew_of
from core.errors import TooLargeError
from core.problems import Problem

MAX_PIECES = 10_000
# These lengths are in character sizes. Pieces within NEAR of each other are one character, unless
# that would be larger than LARGEST.
NEAR, LARGEST = 0.25, 1.9
# A piece smaller than MARK is a dot or a vowel sign, and joins a letter from further away.
MARK, MARK_REACH = 0.5, 0.6
# A piece that is smaller than this, and has joined no other, is dirt.
SMALLEST = 0.3


def cut(ink: np.ndarray) -> np.ndarray:
    """Return a box for each character."""
    size = character_size(ink)
    stats = cv2.connectedComponentsWithStats((ink >= INKED).view(np.uint8))[2][1:]
    boxes = stats[stats[:, 4] > (size / 30) ** 2, :4].astype(int)
    if len(boxes) > MAX_PIECES:
        raise TooLargeError(
            Problem.TOO_MANY_MARKS,
            most=MAX_PIECES,
        )
    boxes[:, 2:] += boxes[:, :2]
    boxes = _joined(_joined(boxes, size, NEAR, np.inf), size, MARK_REACH, MARK)
    return boxes[(boxes[:, 2:] - boxes[:, :2]).max(axis=1) >= SMALLEST * size]


def _joined(boxes: np.ndarray, size: float, reach: float, smaller_than: float) -> np.ndarray:
    """Return the boxes after each piece, smallest first, has joined its nearest neighbour."""
    boxes = boxes[np.argsort((boxes[:, 2:] - boxes[:, :2]).max(axis=1), kind="stable")]
    remains = np.ones(len(boxes), bool)
    for n, box in enumerate(boxes):
        if (box[2:] - box[:2]).max() >= smaller_than * size:
            continue
        lows, highs = np.minimum(boxes[:, :2], box[:2]), np.maximum(boxes[:, 2:], box[2:])
        gaps = np.maximum(boxes[:, :2] - box[2:], box[:2] - boxes[:, 2:]).max(axis=1) / size
        fits = (
            remains & (gaps < reach) & (((highs - lows).max(axis=1) < LARGEST * size) | (gaps < 0))
        )
        fits[n] = False
        if fits.any():
            other = np.where(fits, gaps, np.inf).argmin()
            boxes[other], remains[n] = (*lows[other], *highs[other]), False
    return boxes[remains]


def rows(boxes: np.ndarray) -> list[list[int]]:
    """Return the boxes' indices in rows, from top to bottom and left to right."""
    xs, ys = (boxes[:, :2] + boxes[:, 2:]).T / 2
    height = float(np.median(boxes[:, 3] - boxes[:, 1]))
    ys = ys - skew_of(xs, ys, height / 2) * xs
    found: list[list[int]] = []
    # A row is followed from each character to the next, as handwriting drifts up and down.
    for n in np.argsort(xs, kind="stable").tolist():
        offsets = [abs(ys[row[-3:]].mean() - ys[n]) for row in found]
        if offsets and min(offsets) < 0.7 * height:
            found[int(np.argmin(offsets))].append(n)
        else:
            found.append([n])
    return sorted(found, key=lambda row: ys[row].mean())
