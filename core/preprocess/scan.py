"""A rendered page as the arrays that preprocessing starts from."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL.Image import Image

# Pillow copies an image twice to make an array of it, so a large page is converted in bands of rows.
BAND_ROWS = 128


@dataclass(frozen=True)
class Scan:
    """A page's pixels as uint8 arrays. A grey page has neither `brightest` nor `colour`."""

    grey: np.ndarray
    # The brightest of each pixel's three channels, in which coloured ink fades and black ink stays.
    brightest: np.ndarray | None = None
    # RGB, at half the width and height.
    colour: np.ndarray | None = None

    @classmethod
    def of(cls, image: Image) -> "Scan":
        """Return the arrays of an image in Pillow's mode L, RGB or RGBX."""
        width, height = image.size
        if image.mode == "L" or min(width, height) < 2:
            return cls(np.asarray(image if image.mode == "L" else image.convert("L")))
        grey, brightest = (np.empty((height, width), np.uint8) for _ in range(2))
        colour = np.empty((height // 2, width // 2, 3), np.uint8)
        for top in range(0, height, BAND_ROWS):
            bottom = min(top + BAND_ROWS, height)
            pixels = image.crop((0, top, width, bottom)).tobytes("raw", "RGBX")
            band = np.frombuffer(pixels, np.uint8).reshape(-1, width, 4)
            cv2.cvtColor(band, cv2.COLOR_RGBA2GRAY, grey[top:bottom])
            red, green, blue, _ = cv2.split(band)
            cv2.max(cv2.max(red, green), blue, brightest[top:bottom])
            if rows := len(band) // 2:
                whole = band[: 2 * rows, : width // 2 * 2]
                half = cv2.resize(whole, (width // 2, rows), interpolation=cv2.INTER_AREA)
                cv2.cvtColor(half, cv2.COLOR_RGBA2RGB, colour[top // 2 : top // 2 + rows])
        if np.array_equal(grey[::4], brightest[::4]):
            return cls(grey)
        return cls(grey, brightest, colour)
