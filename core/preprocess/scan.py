"""A rendered page as the arrays that preprocessing starts from."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL.Image import Image, Resampling

# Pillow copies an image twice to make an array of it, so a large page is converted in bands of rows,
# which are small enough to stay in the processor's cache.
BAND_ROWS = 32
# Coloured ink is lightened beyond its brightest channel, by this share of what that channel gains.
OVERSHOOT = 0.5
# Paper whose channels differ by less than this ratio needs no white balance.
NEUTRAL_PAPER = 1.04
# A page has colour if, somewhere, taking it out changes this many grey levels.
MIN_COLOUR = 24
# A screen that smooths text draws red and blue this many pixels apart, or more. Presses do not.
MIN_FRINGE = 0.1


@dataclass(frozen=True)
class Scan:
    """A page's pixels as uint8 arrays. What a page has no colour for is None."""

    grey: np.ndarray
    # As `grey`, but coloured ink has faded away, and only black and grey ink stay.
    decoloured: np.ndarray | None = None
    # RGB, at half the width and height.
    colour: np.ndarray | None = None

    @classmethod
    def of(cls, image: Image) -> "Scan":
        """Return the arrays of an image in Pillow's mode L, RGB or RGBX."""
        width, height = image.size
        if image.mode == "L" or min(width, height) < 2:
            return cls(np.asarray(image if image.mode == "L" else image.convert("L")))
        grey, decoloured = (np.empty((height, width), np.uint8) for _ in range(2))
        colour = np.empty((height // 2, width // 2, 3), np.uint8)
        gains = _white_balance(image)
        for top in range(0, height, BAND_ROWS):
            rows = slice(top, min(top + BAND_ROWS, height))
            pixels = image.crop((0, top, width, rows.stop)).tobytes("raw", "RGBX")
            band = np.frombuffer(pixels, np.uint8).reshape(-1, width, 4)
            cv2.cvtColor(band, cv2.COLOR_RGBA2GRAY, grey[rows])
            brightest = _brightest_channel(band, gains)
            cv2.addWeighted(brightest, 1 + OVERSHOOT, grey[rows], -OVERSHOOT, 0, decoloured[rows])
            if count := len(band) // 2:
                whole = band[: 2 * count, : width // 2 * 2]
                half = cv2.resize(whole, (width // 2, count), interpolation=cv2.INTER_AREA)
                cv2.cvtColor(half, cv2.COLOR_RGBA2RGB, colour[top // 2 : top // 2 + count])
        has_coloured_ink = cv2.norm(grey[::2], decoloured[::2], cv2.NORM_INF) >= MIN_COLOUR
        has_coloured_ink = has_coloured_ink and _fringe_width(image) < MIN_FRINGE
        return cls(grey, decoloured if has_coloured_ink else None, colour)


def _fringe_width(image: Image) -> float:
    """Return how far the red picture lies to one side of the blue one, in pixels.

    The strokes in a screenshot have coloured edges for this reason, which are no pen marks.
    """
    rows = image.resize((image.width, min(image.height, 128)), Resampling.NEAREST)
    red, green, blue = (np.asarray(channel, np.float32) for channel in rows.split()[:3])
    slopes = np.gradient(green, axis=1)
    return abs(float(((blue - red) * slopes).sum() / (np.square(slopes).sum() + 1)))


def _white_balance(image: Image) -> list[float] | None:
    """Return the gains of red, green and blue that make the paper grey, or None if it is."""
    sample = np.asarray(image.resize((64, 64), Resampling.NEAREST))[:, :, :3].reshape(-1, 3)
    levels = sample @ (0.299, 0.587, 0.114)
    lighter = levels >= np.median(levels)
    paper = np.maximum(np.median(sample[lighter], axis=0), 1)
    if paper.max() < NEUTRAL_PAPER * paper.min():
        return None
    return (np.median(levels[lighter]) / paper).tolist()


def _brightest_channel(band: np.ndarray, gains: list[float] | None) -> np.ndarray:
    channels = cv2.split(band)[:3]
    if gains:
        channels = [
            cv2.convertScaleAbs(c, alpha=gain) for c, gain in zip(channels, gains, strict=True)
        ]
    red, green, blue = channels
    return cv2.max(cv2.max(red, green), blue)
