"""A page's pixels as the arrays that preprocessing starts from."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

# A page is converted in bands of this many rows, which stay in the processor's cache.
BAND_ROWS = 32
# Coloured ink is lightened beyond its brightest channel, by this share of what that channel gains.
OVERSHOOT = 0.5
# Paper whose channels differ by less than this ratio needs no white balance.
NEUTRAL_PAPER = 1.04
# A page has colour if, somewhere, taking it out changes this many grey levels.
MIN_COLOUR = 24
# The shares of red, green and blue in a grey level.
LUMA = np.array([0.299, 0.587, 0.114])


@dataclass(frozen=True)
class Scan:
    """A page's pixels as uint8 arrays. What a page has no colour for is None."""

    grey: np.ndarray
    # As `grey`, but coloured ink has faded away, and only black and grey ink stay.
    decoloured: np.ndarray | None = None
    # RGB, at half the width and height.
    colour: np.ndarray | None = None
    # The width and height in which the page's boxes are given, if they are not those of `grey`.
    page_size: tuple[int, int] | None = None

    @classmethod
    def of(cls, image: ArrayLike, page_size: tuple[int, int] | None = None) -> "Scan":
        """Return the arrays of a grey or RGB image."""
        rgb = np.asarray(image)
        height, width = rgb.shape[:2]
        if rgb.ndim == 2 or min(width, height) < 2:
            grey = rgb if rgb.ndim == 2 else cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
            return cls(grey, page_size=page_size)
        grey, decoloured = (np.empty((height, width), np.uint8) for _ in range(2))
        colour = np.empty((height // 2, width // 2, 3), np.uint8)
        gains = _white_balance(rgb)
        for top in range(0, height, BAND_ROWS):
            rows = slice(top, top + BAND_ROWS)
            cv2.cvtColor(band := rgb[rows], cv2.COLOR_RGB2GRAY, grey[rows])
            decoloured[rows] = decolour(band, grey[rows], gains)
            if count := len(band) // 2:
                whole, half = band[: 2 * count, : width // 2 * 2], colour[top // 2 :][:count]
                cv2.resize(whole, (width // 2, count), half, interpolation=cv2.INTER_AREA)
        has_coloured_ink = cv2.norm(grey[::2], decoloured[::2], cv2.NORM_INF) >= MIN_COLOUR
        return cls(grey, decoloured if has_coloured_ink else None, colour, page_size)


def _spread(length: int, count: int) -> np.ndarray:
    """Return this many evenly spread indices."""
    return ((np.arange(count) + 0.5) * length / count).astype(int)


def _white_balance(rgb: np.ndarray) -> list[float] | None:
    """Return the gains of red, green and blue that make the paper grey, or None if it is."""
    sample = rgb[np.ix_(*(_spread(side, 64) for side in rgb.shape[:2]))].reshape(-1, 3)
    levels = sample @ LUMA
    lighter = levels >= np.median(levels)
    paper = np.maximum(np.median(sample[lighter], axis=0), 1)
    if paper.max() < NEUTRAL_PAPER * paper.min():
        return None
    return (np.median(levels[lighter]) / paper).tolist()


def decolour(rgb: np.ndarray, grey: np.ndarray, gains: list[float] | None) -> np.ndarray:
    """Return the grey levels of a picture in which coloured ink has faded away.

    `gains` are those of red, green and blue that make the paper grey.
    """
    channels = cv2.split(rgb)[:3]
    if gains:
        channels = [
            cv2.convertScaleAbs(c, alpha=gain) for c, gain in zip(channels, gains, strict=True)
        ]
    red, green, blue = channels
    brightest = cv2.max(cv2.max(red, green), blue)
    return cv2.addWeighted(brightest, 1 + OVERSHOOT, grey, -OVERSHOOT, 0)
