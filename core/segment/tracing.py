"""Trace a track along each band that the page network marks. All bands are fitted at once."""

from dataclasses import dataclass

import cv2
import numpy as np

from core.segment.maps import BAND_SHARE, BAND_STRIDE, Maps, core_height
from core.segment.tracks import KNOTS, Track

# Where two bands touch, they are traced again at the next higher threshold.
_THRESHOLDS = (115, 128, 190, 235)
# Bands touch if more than this share of their pixels lie outside the core round one curve.
_MAX_STRAYS = 0.08
# A band of fewer pixels is a speck.
_MIN_AREA = 5
# A line this many core heights long can show a slope; a longer one, a bend.
_DEGREE_LENGTHS = (4, 14, 28)
# In core heights: a line longer than the first, whose band is on average further than the second
# from its curve, is curled, and gets a cubic.
_CURLED_LENGTH, _MAX_MISFIT, _MOST_TERMS = 6, 0.06, 4
_TERMS = np.arange(_MOST_TERMS)
_KNOT_POWERS = np.linspace(-1, 1, KNOTS) ** _TERMS[:, None]


@dataclass(frozen=True)
class _Columns:
    """The columns of all bands, one band after another."""

    # For each band: its first column here, and how many it has.
    starts: np.ndarray
    widths: np.ndarray
    # For each column: the sum of the band's levels, and of those levels times their rows.
    mass: np.ndarray
    moment: np.ndarray

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Return each band's sum of values, whose last axis is the columns."""
        return np.add.reduceat(values, self.starts, axis=-1)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Return each band's value at all of its columns."""
        return np.repeat(values, self.widths, axis=-1)


def trace_lines(maps: Maps, min_core: float = 0) -> list[Track]:
    """Return a track along each connected band of the maps whose core is taller than `min_core`."""
    return _trace(maps, maps.band, (0, 0), 0, min_core)


def _trace(
    maps: Maps, band: np.ndarray, corner: tuple[int, int], attempt: int, min_core: float
) -> list[Track]:
    """Trace a window of the band map with that attempt's threshold. `corner` is its x and y."""
    marked = band > _THRESHOLDS[attempt]
    count, labels = cv2.connectedComponents(marked.view(np.uint8), connectivity=4)
    if count == 1:
        return []
    (x0, y0), pixels = corner, np.flatnonzero(marked)
    owners, rows = labels.take(pixels) - np.intp(1), pixels // band.shape[1]
    xs = pixels - rows * band.shape[1]
    areas = np.bincount(owners)
    lefts, widths = _extents(owners, xs, count - 1)
    cells = ((rows + y0) >> 1) * maps.size.shape[1] + ((xs + x0) >> 1)
    cores = core_height(np.bincount(owners, maps.size.take(cells)) / areas)
    is_reversed = np.bincount(owners, maps.reversed.take(cells)) > 128 * areas

    starts = widths.cumsum() - widths
    places = (starts - lefts).take(owners) + xs
    mass, moment = (np.bincount(places, each) for each in _weights(band, marked, pixels, rows))
    centres, knots = _centre_lines(_Columns(starts, widths, mass, moment), cores)
    strays = np.abs(rows - centres.take(places)) > ((0.5 * cores + 1) / BAND_STRIDE).take(owners)
    touches = np.bincount(owners[strays], minlength=count - 1) > _MAX_STRAYS * areas
    touches &= attempt + 1 < len(_THRESHOLDS)
    is_solid = areas * BAND_STRIDE > 0.45 * BAND_SHARE * cores * widths
    is_line = is_solid & (widths * BAND_STRIDE > 0.4 * cores)
    chosen = (areas >= _MIN_AREA) & (widths > 1) & (cores > min_core) & (touches | is_line)

    tops, heights = _extents(owners, rows, count - 1)
    tracks, ys = [], (knots + (y0 + 0.5)) * BAND_STRIDE
    for n in np.flatnonzero(chosen).tolist():
        x, width = lefts.item(n), widths.item(n)
        if touches[n]:
            # Two lines touch, or both touch a drop cap.
            window = np.s_[tops[n] : tops[n] + heights[n], x : x + width]
            own = labels[window] == n + 1
            parted = band[window] * own * ~_forks(own)
            tracks += _trace(maps, parted, (x0 + x, y0 + tops.item(n)), attempt + 1, min_core)
        else:
            left, right = (x0 + x) * BAND_STRIDE, (x0 + x + width) * BAND_STRIDE
            tracks.append(Track(left, right, ys[n], cores.item(n), is_reversed.item(n)))
    return tracks


def _extents(owners: np.ndarray, places: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each band's first row or column, and how many it spans. OpenCV's statistics are slower."""
    firsts, lasts = np.full(count, places.max()), np.zeros(count, int)
    np.minimum.at(firsts, owners, places)
    np.maximum.at(lasts, owners, places)
    return firsts, lasts + 1 - firsts


def _weights(
    band: np.ndarray, marked: np.ndarray, pixels: np.ndarray, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the mass and moment of each marked pixel, with the unmarked ones above and below it.

    That faint rim places a band's centre to a fraction of a pixel.
    """
    rim = cv2.copyMakeBorder(band * ~marked, 1, 1, 0, 0, cv2.BORDER_CONSTANT, value=(0,))
    above, below = rim.take(pixels).astype(np.int16), rim[2:].take(pixels)
    mass = (above + below + band.take(pixels)).astype(float)
    return mass, mass * rows + (below - above)


def _forks(band: np.ndarray) -> np.ndarray:
    """Return the columns in which one band is about to part into two."""
    runs = np.count_nonzero(np.diff(band, axis=0, prepend=False) & band, axis=0)
    return (runs == 1) & (np.convolve(runs > 1, np.ones(5))[2:-2] > 0)


def _centre_lines(columns: _Columns, cores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a weighted least-squares polynomial through each band, at every column and at the knots."""
    steps = np.arange(len(columns.mass)) - columns.spread(columns.starts)
    xs = steps * columns.spread(2 / np.maximum(columns.widths - 1, 1)) - 1
    normal = _power_sums(columns, columns.mass, xs, 2 * _MOST_TERMS - 1)[
        :, _TERMS[:, None] + _TERMS
    ]
    targets = _power_sums(columns, columns.moment, xs, _MOST_TERMS)

    def fit(terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # A term that a band does not use gets the equation that it is zero.
        used = np.minimum(terms, columns.widths)[:, None] > _TERMS
        matrices = np.where(used[:, None] & used[..., None], normal, np.eye(_MOST_TERMS))
        curves = np.linalg.solve(matrices, (targets * used)[..., None])[..., 0]
        a, b, c, d = (columns.spread(factors) for factors in curves.T)
        return a + xs * (b + xs * (c + xs * d)), curves @ _KNOT_POWERS

    lengths = columns.widths * BAND_STRIDE / cores
    terms = 1 + np.searchsorted(_DEGREE_LENGTHS, lengths)
    centres, knots = fit(terms)
    # Even a short line is followed round a bend, where a straighter one would leave its band.
    misfit = columns.sums(np.abs(columns.moment - columns.mass * centres)) / normal[:, 0, 0]
    is_curled = (lengths > _CURLED_LENGTH) & (misfit * BAND_STRIDE > _MAX_MISFIT * cores)
    is_curled &= terms < _MOST_TERMS
    return fit(np.where(is_curled, _MOST_TERMS, terms)) if is_curled.any() else (centres, knots)


def _power_sums(columns: _Columns, values: np.ndarray, xs: np.ndarray, count: int) -> np.ndarray:
    """Return a row for each band: its sums of the values times the first `count` powers of x."""
    sums = [columns.sums(values)]
    for _ in range(count - 1):
        sums.append(columns.sums(values := values * xs))
    return np.stack(sums, axis=1)
