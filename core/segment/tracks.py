"""Text lines as curves, traced along the bands that the network marks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from core.document import Band
from core.segment.maps import BAND_SHARE, BAND_STRIDE, Maps, core_height

KNOTS = 9
_EVEN = np.linspace(-1, 1, KNOTS)
_UPRIGHT = np.ones((3, 1), np.uint8)
# Where two bands touch, they are traced again at the next higher threshold.
_THRESHOLDS = (115, 128, 190, 235)
# A line this many core heights long can show a slope; a longer one, a bend.
_DEGREE_LENGTHS = (4, 14, 28)
# In core heights: a line longer than the first, whose band is on average further than the second
# from its curve, is curled, and gets a cubic.
_CURLED_LENGTH, _MAX_MISFIT, _MOST_TERMS = 6, 0.06, 4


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


def trace_lines(maps: Maps) -> list[Track]:
    """Return a track along each connected band of the maps."""
    return _trace(maps, maps.band, 0, 0, 0)


def _trace(maps: Maps, band: np.ndarray, x0: int, y0: int, attempt: int) -> list[Track]:
    """Trace a window of the band map whose corner is at x0, y0, with that attempt's threshold."""
    marked = (band > _THRESHOLDS[attempt]).view(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(marked, connectivity=4)
    tracks = []
    for label, (x, y, width, height, area) in enumerate(stats.tolist()):
        if not label or area < 5 or width < 2:
            continue
        top = max(0, y - 1)
        window = np.s_[top : y + height + 1, x : x + width]
        own = labels[window] == label
        rows, columns = np.nonzero(own)
        cells = ((rows + (y0 + top)) // 2, (columns + (x0 + x)) // 2)
        core = float(core_height(maps.size[cells].sum() / area))
        # The faint rim of the band places its centre to a fraction of a pixel.
        weights = band[window] * cv2.dilate(own.view(np.uint8), _UPRIGHT)
        centres, knots = _centre_line(weights.astype(np.float32), width * BAND_STRIDE / core)
        strays = np.abs(rows - centres[columns]) * BAND_STRIDE > 0.5 * core + 1
        if np.count_nonzero(strays) > 0.08 * area and attempt + 1 < len(_THRESHOLDS):
            # Two lines touch, or both touch a drop cap.
            parted = band[window] * own * ~_forks(own)
            tracks += _trace(maps, parted, x0 + x, y0 + top, attempt + 1)
        elif (
            area * BAND_STRIDE > 0.45 * BAND_SHARE * core * width
            and width * BAND_STRIDE > 0.4 * core
        ):
            left = (x0 + x) * BAND_STRIDE
            ys = (knots + (y0 + top + 0.5)) * BAND_STRIDE
            is_reversed = bool(maps.reversed[cells].sum() > 128 * area)
            tracks.append(Track(left, left + width * BAND_STRIDE, ys, core, is_reversed))
    return tracks


def _forks(band: np.ndarray) -> np.ndarray:
    """Return the columns in which one band is about to part into two."""
    runs = np.count_nonzero(np.diff(band, axis=0, prepend=False) & band, axis=0)
    return (runs == 1) & (np.convolve(runs > 1, np.ones(5))[2:-2] > 0)


def _centre_line(weights: np.ndarray, length: float) -> tuple[np.ndarray, np.ndarray]:
    """Return a polynomial through the band's middle, at every column and at the knots."""
    mass = weights.sum(axis=0, dtype=np.float64)
    moment = np.arange(len(weights)) @ weights
    terms = min(1 + sum(length > needed for needed in _DEGREE_LENGTHS), len(mass))
    centres, knots = _fit(mass, moment, terms)
    if terms < _MOST_TERMS and length > _CURLED_LENGTH:
        # Even a short line is followed round a bend, where a straighter one would leave its band.
        misfit = np.abs(moment - mass * centres).sum() / mass.sum() / (len(mass) / length)
        if misfit > _MAX_MISFIT:
            return _fit(mass, moment, _MOST_TERMS)
    return centres, knots


def _fit(mass: np.ndarray, moment: np.ndarray, terms: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the weighted least-squares polynomial, at every column and at the knots."""
    basis = _powers(len(mass), terms)
    curve = cv2.solve((basis.T * mass) @ basis, basis.T @ moment[:, None])[1].ravel()
    return basis @ curve, _powers(KNOTS, terms) @ curve


@lru_cache(maxsize=512)
def _powers(count: int, terms: int) -> np.ndarray:
    return np.vander(np.linspace(-1, 1, count), terms)
