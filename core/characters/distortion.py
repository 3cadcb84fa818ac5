"""Distort a character at random, to imitate other hands and pens."""

import math
import random

import cv2
import numpy as np

from core.characters.glyphs import INKED, standardised

# In pixels: the side of the image that is warped, and the size of the character in it.
_CANVAS, _INK = 64, 40
# Smooth noise, any window of which bends a character's strokes.
_WAVES = (
    cv2.GaussianBlur(np.random.default_rng(0).standard_normal((200, 200), np.float32), (0, 0), 6)
    * 21
)
_GRID = np.mgrid[:_CANVAS, :_CANVAS].astype(np.float32) - _CANVAS / 2
_NIBS = [np.ones((2, 2), np.uint8), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (3, 3))]


def distorted(crop: np.ndarray, rng: random.Random, strength: float = 1.0) -> np.ndarray:
    """Return the glyph of a character as another hand and pen might have made it."""
    turn, slant = rng.gauss(0, 0.09 * strength), rng.gauss(0, 0.13 * strength)
    stretch = math.exp(rng.gauss(0, 0.16 * strength))
    bend = rng.uniform(0, 1.5) * strength
    y, x = (
        grid + bend * _WAVES[top : top + _CANVAS, left : left + _CANVAS]
        for grid, (top, left) in zip(
            _GRID, [divmod(rng.randrange(130**2), 130) for _ in "yx"], strict=True
        )
    )
    height, width = crop.shape
    step = max(width * stretch, height / stretch) / _INK
    map_x = (x + (slant - turn) * y) * (step / stretch) + width / 2
    map_y = (y + turn * x) * (step * stretch) + height / 2
    ink = cv2.remap(crop, map_x, map_y, cv2.INTER_LINEAR)
    pen_choice = rng.random() / strength
    if pen_choice < 0.2:
        ink = cv2.dilate(ink, rng.choice(_NIBS))
    elif pen_choice < 0.55:
        thinner = cv2.erode(ink, rng.choice(_NIBS))
        ink = thinner if cv2.sumElems(thinner)[0] > 0.42 * cv2.sumElems(ink)[0] else ink
    if rng.random() < 0.15:
        ink = cv2.threshold(ink, rng.randint(50, 120), 255, cv2.THRESH_BINARY)[1]
    left, top, width, height = cv2.boundingRect((ink > INKED * 0.7).view(np.uint8))
    return standardised(ink[top : top + max(1, height), left : left + max(1, width)])
