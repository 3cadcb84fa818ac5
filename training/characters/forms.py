"""Characters as users bring them: written on a sheet or a form, and photographed."""

import random
from collections.abc import Sequence

import cv2
import numpy as np

from core.characters.glyphs import cropped, ink_of

RULINGS = ("no ruling", "a grid", "boxes", "lines")
_CELL = 120


def _written(image: np.ndarray, size: int, is_fine: bool) -> np.ndarray:
    crop = cropped(ink_of(image))
    scale = size / max(crop.shape)
    ink = cv2.resize(crop, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    if is_fine:
        from skimage.morphology import skeletonize

        nib = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (3 + size // 150,) * 2)
        return cv2.dilate(skeletonize(ink > 110).view(np.uint8) * np.uint8(255), nib)
    return ink


def alone(image: np.ndarray, rng: random.Random) -> np.ndarray:
    """The ink of one character, at any size and with any margin."""
    size = rng.randint(70, 500)
    reach = rng.choice([0.1, 0.5, 2]) * size
    margins = [[4 + round(rng.uniform(0, reach)) for _ in "ab"] for _ in "yx"]
    return np.pad(_written(image, size, rng.random() < 0.5), margins)


def sheet(rows: Sequence[Sequence[np.ndarray]], ruling: str, rng: random.Random) -> np.ndarray:
    """The ink of rows of characters."""
    ink = np.zeros(((len(rows) + 2) * _CELL, (len(rows[0]) + 2) * _CELL), np.uint8)
    is_fine, shade = rng.random() < 0.5, (rng.randint(110, 255),)
    for y, row in enumerate(rows, 1):
        for x, image in enumerate(row, 1):
            left, top, inset = x * _CELL, y * _CELL, 8 * (ruling == "boxes")
            if ruling in ("a grid", "boxes"):
                far = (left + _CELL - inset, top + _CELL - inset)
                cv2.rectangle(ink, (left + inset, top + inset), far, shade, 2)
            elif ruling == "lines" and x == 1:
                cv2.line(ink, (20, top + 96), (ink.shape[1] - 20, top + 96), shade, 2)
            mark = _written(image, rng.randint(55, 75), is_fine)
            top += (_CELL - mark.shape[0]) // 2 + rng.randint(-9, 9)
            left += (_CELL - mark.shape[1]) // 2 + rng.randint(-9, 9)
            place = ink[top : top + mark.shape[0], left : left + mark.shape[1]]
            np.maximum(place, mark, out=place)
    return ink


def photograph(ink: np.ndarray, rng: random.Random) -> np.ndarray:
    """Askew, unevenly lit and grainy; one in four is chalk on a slate."""
    height, width = ink.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-3, 3), 1)
    cover = cv2.GaussianBlur(cv2.warpAffine(ink, turn, (width, height)), (0, 0), 0.7) / 255
    paper, pen = (rng.uniform(160, 245), rng.uniform(10, 90))[:: rng.choice([1, 1, 1, -1])]
    light = cv2.resize(
        np.array([[rng.uniform(0.65, 1) for _ in "ab"] for _ in "ab"]), (width, height)
    )
    grain = np.random.default_rng(rng.getrandbits(32)).normal(0, rng.uniform(1, 5), ink.shape)
    return np.clip((paper + (pen - paper) * cover) * light + grain, 0, 255).astype(np.uint8)
