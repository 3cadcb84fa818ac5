"""Characters as users bring them: written on a sheet or a form, and photographed."""

import random
from collections.abc import Sequence

import cv2
import numpy as np

from core.characters.glyphs import cropped, ink_of

RULINGS = ("no ruling", "a grid", "boxes", "lines")
CELL_SIDE = 120


def _scaled_ink(image: np.ndarray, size: int, has_fine_pen: bool) -> np.ndarray:
    """Return a character's ink, `size` pixels on its long side, perhaps retraced with a fine pen."""
    crop = cropped(ink_of(image))
    scale = size / max(crop.shape)
    ink = cv2.resize(crop, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    if has_fine_pen:
        from skimage.morphology import skeletonize

        nib = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (3 + size // 150,) * 2)
        return cv2.dilate(skeletonize(ink > 110).view(np.uint8) * np.uint8(255), nib)
    return ink


def alone(image: np.ndarray, rng: random.Random) -> np.ndarray:
    """Return the ink of one character, at a random size and with random margins."""
    size = rng.randint(70, 500)
    widest_margin = rng.choice([0.1, 0.5, 2]) * size
    margins = [[4 + round(rng.uniform(0, widest_margin)) for _ in range(2)] for _ in range(2)]
    return np.pad(_scaled_ink(image, size, rng.random() < 0.5), margins)


def sheet(rows: Sequence[Sequence[np.ndarray]], ruling: str, rng: random.Random) -> np.ndarray:
    """Return the ink of rows of characters on paper with one of the RULINGS."""
    ink = np.zeros(((len(rows) + 2) * CELL_SIDE, (len(rows[0]) + 2) * CELL_SIDE), np.uint8)
    has_fine_pen, shade = rng.random() < 0.5, (rng.randint(110, 255),)
    for y, row in enumerate(rows, 1):
        for x, image in enumerate(row, 1):
            left, top, inset = x * CELL_SIDE, y * CELL_SIDE, 8 * (ruling == "boxes")
            if ruling in ("a grid", "boxes"):
                far_corner = (left + CELL_SIDE - inset, top + CELL_SIDE - inset)
                cv2.rectangle(ink, (left + inset, top + inset), far_corner, shade, 2)
            elif ruling == "lines" and x == 1:
                cv2.line(ink, (20, top + 96), (ink.shape[1] - 20, top + 96), shade, 2)
            mark = _scaled_ink(image, rng.randint(55, 75), has_fine_pen)
            top += (CELL_SIDE - mark.shape[0]) // 2 + rng.randint(-9, 9)
            left += (CELL_SIDE - mark.shape[1]) // 2 + rng.randint(-9, 9)
            place = ink[top : top + mark.shape[0], left : left + mark.shape[1]]
            np.maximum(place, mark, out=place)
    return ink


def photograph(ink: np.ndarray, rng: random.Random) -> np.ndarray:
    """Return the ink askew, unevenly lit and grainy. One time in four it is chalk on a slate."""
    height, width = ink.shape
    rotation = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-3, 3), 1)
    coverage = cv2.GaussianBlur(cv2.warpAffine(ink, rotation, (width, height)), (0, 0), 0.7) / 255
    paper, pen = (rng.uniform(160, 245), rng.uniform(10, 90))[:: rng.choice([1, 1, 1, -1])]
    light = cv2.resize(
        np.array([[rng.uniform(0.65, 1) for _ in range(2)] for _ in range(2)]), (width, height)
    )
    grain = np.random.default_rng(rng.getrandbits(32)).normal(0, rng.uniform(1, 5), ink.shape)
    return np.clip((paper + (pen - paper) * coverage) * light + grain, 0, 255).astype(np.uint8)
