"""Coloured inks, papers and screens, for training lines.

Coloured ink is an array of shape (height, width, 3) that holds the share of red, green and blue
light which it absorbs. Black or grey ink has no third axis.
"""

import colorsys
import random

import cv2
import numpy as np

from core.preprocess.scan import LUMA, decolour

# Red, blue and violet, which most pens, stamps and coloured type have.
_USUAL_HUES = (0.0, 0.0, 0.97, 0.6, 0.63, 0.66, 0.74)


def random_ink(rng: random.Random) -> np.ndarray:
    """Return what a bright ink absorbs of red, green and blue. It is dark enough to be read."""
    while True:
        hue = rng.choice([rng.random(), rng.gauss(rng.choice(_USUAL_HUES), 0.02) % 1])
        absorbed = 1 - np.array(colorsys.hsv_to_rgb(hue, rng.uniform(0.6, 1), rng.uniform(0.45, 1)))
        if absorbed @ LUMA > 0.35:
            return absorbed


def coloured(coverage: np.ndarray, absorbed: np.ndarray) -> np.ndarray:
    """Return ink of one colour that covers each pixel by this much."""
    return cv2.merge([coverage * share for share in absorbed.tolist()])


def as_rgb(ink: np.ndarray) -> np.ndarray:
    """Return any ink with three channels."""
    return cv2.merge([ink] * 3) if ink.ndim == 2 else ink


def with_fringes(ink: np.ndarray, pixel: float, rng: random.Random) -> np.ndarray:
    """Move red and blue apart, as screens, lenses and presses do.

    `pixel` is the width of one of the scan's pixels, in the pixels of the ink.
    """
    is_screen = rng.random() < 0.7
    across = rng.choice([-1, 1, 1, 1]) * rng.uniform(0.1, 0.5) if is_screen else rng.gauss(0, 0.4)
    down = 0 if is_screen else rng.gauss(0, 0.4)
    red, green, blue = [ink] * 3 if ink.ndim == 2 else cv2.split(ink)
    red, blue = (
        cv2.warpAffine(
            channel, np.array([[1, 0, across * step], [0, 1, down * step]]), green.shape[::-1]
        )
        for channel, step in ((red, pixel), (blue, -pixel))
    )
    moved = cv2.merge([red, green, blue])
    return cv2.blur(moved, (2 * round(pixel / 2 - 0.4) + 1, 1)) if is_screen else moved


def random_paper(rng: random.Random) -> tuple[float, float, float]:
    """Return the share of red, green and blue that white, yellowed or tinted paper reflects."""
    hue = rng.choice([rng.gauss(0.12, 0.02), rng.random()])
    return colorsys.hsv_to_rgb(hue % 1, rng.choice([0, 0, 0.05, rng.uniform(0.05, 0.45)]), 1)


def grey_and_decoloured(rgb: np.ndarray, paper: tuple[float, ...] | None) -> np.ndarray:
    """Return the two pictures that reading makes of a colour scan, as two channels.

    `paper` is the colour that the page's white balance takes for grey, if it is the line's.
    """
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    gains = (LUMA @ paper / np.array(paper)).tolist() if paper else None
    return cv2.merge([grey, decolour(rgb, grey, gains)])
