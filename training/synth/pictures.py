"""Stand-ins for press photographs: public-domain samples, and heaps of textured shapes."""

import random
from functools import cache

import cv2
import numpy as np
from skimage import data

from core.document import Box
from training.synth.canvas import Canvas, region

_SAMPLES = ("astronaut", "camera", "chelsea", "coffee", "rocket", "coins", "brick", "grass")


@cache
def _samples() -> list[np.ndarray]:
    images = [getattr(data, name)() for name in _SAMPLES]
    return [cv2.cvtColor(i, cv2.COLOR_RGB2GRAY) if i.ndim == 3 else i for i in images]


def _crop(width: int, height: int, rng: random.Random) -> np.ndarray:
    source = rng.choices(_samples(), [5, 4, 2, 3, 2, 1, 1, 1])[0]
    w, h = (round(side * rng.uniform(0.3, 1)) for side in source.shape[::-1])
    x, y = rng.randint(0, source.shape[1] - w), rng.randint(0, source.shape[0] - h)
    crop = cv2.resize(source[y : y + h, x : x + w], (width, height))
    return cv2.convertScaleAbs(
        cv2.flip(crop, 1) if rng.random() < 0.5 else crop,
        None,
        rng.uniform(0.6, 1.3),
        rng.uniform(0, 50),
    )


def photograph(width: int, height: int, rng: random.Random) -> np.ndarray:
    image = _crop(width, height, rng)
    if rng.random() < 0.25:
        image = cv2.convertScaleAbs(image, None, 0.15, rng.uniform(120, 215))
    for _ in range(rng.choice([0, 10, 40, 120])):
        size = 4 + min(width, height) * rng.random() ** 3 * 0.6
        w, h = (max(2, round(size * rng.uniform(0.3, 1.7))) for _ in range(2))
        x, y = rng.randrange(width), rng.randrange(height)
        area = image[y : y + h, x : x + w]
        h, w = area.shape
        mask = np.full((h, w), rng.random() < 0.35, np.uint8)
        cv2.ellipse(mask, ((w / 2, h / 2), (w, h), rng.uniform(-20, 20)), 1, -1)
        patch = (
            _crop(w, h, rng)
            if rng.random() < 0.6
            else np.full((h, w), rng.randrange(256), np.uint8)
        )
        if rng.random() < 0.15:
            # Railings and rows of windows are what a photograph has most like text.
            patch[:, :: rng.randint(3, 12)] = patch[:: rng.randint(6, 30)] = rng.randrange(256)
        np.copyto(area, patch, where=mask > 0)
    return cv2.GaussianBlur(image, (0, 0), rng.uniform(0.4, 1.2))


def draw_picture(
    canvas: Canvas, box: Box, rng: random.Random, cut_out: bool = False, story: int | None = None
) -> None:
    """Print a photograph in the box, or in the oval within it, as a part of that story."""
    area = canvas.grey[region(box)]
    height, width = area.shape
    if min(height, width) < 4:
        return
    mask = np.full(area.shape, 0 if cut_out else 255, np.uint8)
    if cut_out:
        cv2.ellipse(mask, ((width / 2, height / 2), (width, height), 0), 255, -1)
    np.copyto(area, photograph(width, height, rng), where=mask > 0)
    canvas.picture[region(box)] |= mask
    canvas.pictures.append((box, story))
    if canvas.palette:
        colours = np.array([rng.gauss(0, 22) for _ in range(32)], np.float32).reshape(4, 4, 2)
        wash = cv2.resize(colours, (width, height)) * (mask[:, :, None] > 0)
        canvas.chroma[region(box)] = wash
    if not cut_out and rng.random() < 0.3:
        cv2.rectangle(canvas.grey, box[:2], (box.right - 1, box.bottom - 1), 20, 1)
