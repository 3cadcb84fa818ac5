"""Text lines as curves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from core.document import Band

KNOTS = 9
_EVEN = np.linspace(-1, 1, KNOTS)


@dataclass(frozen=True)
class Track:
    """A line in working pixels. `ys` is the middle of its core at evenly spaced knots."""

    left: float
    right: float
    ys: np.ndarray
    core: float
    reversed: bool = False

    def y_at(self, x: np.ndarray) -> np.ndarray:
        """Return the middle of the core at each x."""
        return np.interp(x, self.left + (_EVEN + 1) * ((self.right - self.left) / 2), self.ys)

    @property
    def y(self) -> float:
        return self.ys.item(KNOTS // 2)

    def scaled(self, factor: float) -> "Track":
        """Return the line on an image that is this many times as large."""
        left, right, core = (factor * length for length in (self.left, self.right, self.core))
        return Track(left, right, factor * self.ys, core, self.reversed)

    def between(self, left: float, right: float) -> "Track":
        """Return the stretch of the line between two values of x."""
        return Track(
            left, right, self.y_at(np.linspace(left, right, KNOTS)), self.core, self.reversed
        )

    def band(self, to_page: np.ndarray) -> Band:
        """Return the line as it is stored, in the pixels of the upright page."""
        (a, b, c), (d, e, f) = to_page.tolist()
        step = (self.right - self.left) / (KNOTS - 1)
        knots = [(self.left + n * step, y) for n, y in enumerate(self.ys.tolist())][::2]
        points = tuple((round(a * x + b * y + c, 1), round(d * x + e * y + f, 1)) for x, y in knots)
        return Band(points, round(self.core * math.hypot(b, e), 2), self.reversed)

    @classmethod
    def of(cls, band: Band) -> tuple["Track", np.ndarray]:
        """Return a stored band as a level track, and the matrix that takes it back to the page."""
        points = np.array(band.points)
        dx, dy = points[-1] - points[0]
        to_page = cv2.getRotationMatrix2D((0, 0), -float(np.degrees(np.arctan2(dy, dx))), 1)
        xs, ys = (points @ to_page[:, :2]).T
        knots = np.interp(np.linspace(xs[0], xs[-1], KNOTS), xs, ys)
        return cls(float(xs[0]), float(xs[-1]), knots, band.height, band.light_on_dark), to_page


def joined(parts: Sequence[Track]) -> Track:
    """Return one track through the parts, which are in order from the left."""
    xs = np.concatenate([np.linspace(part.left, part.right, KNOTS) for part in parts])
    ys = np.interp(
        np.linspace(xs[0], xs[-1], KNOTS), xs, np.concatenate([part.ys for part in parts])
    )
    core = np.average(
        [part.core for part in parts], weights=[part.right - part.left for part in parts]
    )
    return replace(parts[0], right=parts[-1].right, ys=ys, core=float(core))
