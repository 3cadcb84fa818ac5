"""The form in which the recogniser sees a line: a strip of fixed height, ink bright on black.

A strip is an array of shape (HEIGHT, width). One that has coloured ink has a second plane.
"""

import math
from functools import cache

import cv2
import numpy as np

from core.segment.tracks import Track

HEIGHT = 32
# Shirorekha to baseline, centred in the strip; the rest is room for the marks above and below.
CORE = 15.0
FRAME = 4
# The network sees the ink, and how much of it is coloured.
PLANES = 2
# Stacked marks need a frame each, so lines are sampled a little wider than they are printed.
STRETCH = 1.1
# Core heights kept beyond each end of a track: room for a danda that the band missed.
MARGIN = 0.5
# OpenCV resamples nothing wider.
MAX_WIDTH = 32_000
# Below this spread of grey levels a strip is paper grain, and is not amplified further.
MIN_CONTRAST = 16
# A line is printed in colour if more than this share of the ink in its core is coloured.
ALL_COLOURED = 0.65


def _ink_and_paper(grey: np.ndarray) -> tuple[int, int]:
    counts = cv2.calcHist([grey[4:-4]], [0], None, [256], [0, 256]).ravel().cumsum()
    ink, paper = counts.searchsorted((0.015 * counts[-1], 0.8 * counts[-1])).tolist()
    return ink, paper


def contrast(grey: np.ndarray) -> int:
    """Return how many grey levels a strip's ink is darker than its paper."""
    ink, paper = _ink_and_paper(grey)
    return paper - ink


def ink_levels(grey: np.ndarray) -> np.ndarray:
    """Return dark-on-light grey levels as ink coverage from 0 to 255."""
    ink, paper = _ink_and_paper(grey)
    gain = 255 / max(paper - ink, MIN_CONTRAST)
    return cv2.addWeighted(grey, -gain, grey, 0, paper * gain)


def with_colour(grey: np.ndarray, decoloured: np.ndarray) -> np.ndarray:
    """Return a strip's two planes, as (HEIGHT, width, 2): its ink, and how much of that is coloured.

    Colour is measured against the paper, so black type on a tint has none. Nor has a line that is
    printed in colour, as its colour tells nothing apart: then only the ink is returned.
    """
    ink = ink_levels(grey)
    gain = 255 / max(contrast(grey), MIN_CONTRAST)
    _, paper = _ink_and_paper(decoloured)
    black = cv2.addWeighted(decoloured, -gain, decoloured, 0, paper * gain)
    colour = cv2.subtract(ink, black)
    is_all_coloured = cv2.sumElems(colour[8:-8])[0] > ALL_COLOURED * cv2.sumElems(ink[8:-8])[0]
    return ink if is_all_coloured else cv2.merge([ink, colour])


def as_planes(strip: np.ndarray, count: int = PLANES) -> np.ndarray:
    """Return the first planes of a strip, as (count, HEIGHT, width), padded to whole frames.

    Plain ink has no colour.
    """
    height, width = strip.shape[:2]
    if strip.ndim == 2 and count == 1 and width % FRAME == 0:
        return strip[None]
    planes = np.zeros((count, height, width + -width % FRAME), np.uint8)
    given = np.atleast_3d(strip).transpose(2, 0, 1)[:count]
    planes[: len(given), :, :width] = given
    return planes


def area_of(to_detail: np.ndarray, track: Track) -> tuple[slice, slice]:
    """Return the rows and columns of the detail image that hold a track."""
    (a, b, c), (d, e, f) = to_detail.tolist()
    ends = (track.left, min(track.ys) - track.core), (track.right, max(track.ys) + track.core)
    xs = sorted(max(0, int(a * x + b * y + c)) for x, y in ends)
    ys = sorted(max(0, int(d * x + e * y + f)) for x, y in ends)
    return np.s_[ys[0] : ys[1] + 1, xs[0] : xs[1] + 1]


def columns_of(track: Track) -> np.ndarray:
    """Return the x in working pixels of each column of a track's strip."""
    step = track.core / CORE / STRETCH
    count = FRAME * math.ceil((track.right - track.left + 2 * MARGIN * track.core) / step / FRAME)
    return (
        track.left
        - MARGIN * track.core
        + (np.arange(min(count, MAX_WIDTH), dtype=np.float32) + 0.5) * step
    )


def cut(detail: np.ndarray, to_detail: np.ndarray, track: Track, xs: np.ndarray) -> np.ndarray:
    """Sample the page along a track, which also undoes its slope and curl."""
    # Large type is sampled finely and then averaged, or its strokes would alias.
    scale = math.hypot(to_detail[0, 0], to_detail[1, 0])
    fine = min(4, max(1, round(track.core * scale / CORE)), MAX_WIDTH // len(xs))
    size = (len(xs), HEIGHT)
    if fine > 1:
        half = (xs[1] - xs[0]) * (1 - 1 / fine) / 2
        xs = np.linspace(xs[0] - half, xs[-1] + half, len(xs) * fine, dtype=np.float32)
    grey = _sample(detail, to_detail, track, xs, HEIGHT * fine)
    if fine > 1:
        grey = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
    return 255 - grey if track.reversed else grey


def _sample(
    detail: np.ndarray, to_detail: np.ndarray, track: Track, xs: np.ndarray, rows: int
) -> np.ndarray:
    """Return this many rows of the page at each x, centred on the track."""
    (a, b, c), (d, e, f) = to_detail.tolist()
    ys = track.y_at(xs).astype(np.float32)
    # The middle row, in detail pixels, and how far each row is from it, in working pixels.
    middle_x, middle_y = a * xs + b * ys + (c - 0.5), d * xs + e * ys + (f - 0.5)
    down = _row_offsets(rows) * np.float32(track.core)
    # OpenCV takes no image or coordinate beyond MAX_WIDTH, so it is shown a window of the page.
    core = track.core * math.hypot(b, e)
    reach = 2 * core + 2
    left = min(max(0, int(middle_x.min() - reach)), detail.shape[1] - 1)
    top = min(max(0, int(middle_y.min() - reach)), detail.shape[0] - 1)
    window = detail[top : top + MAX_WIDTH, left : left + MAX_WIDTH]
    map_x, map_y = (middle_x - left) + b * down, (middle_y - top) + e * down
    # Small print is enlarged, and linear interpolation would blur what little detail it has.
    method = cv2.INTER_CUBIC if core < 1.5 * CORE else cv2.INTER_LINEAR
    return cv2.remap(window, map_x, map_y, method, borderMode=cv2.BORDER_REPLICATE)


@cache
def _row_offsets(rows: int) -> np.ndarray:
    """Return a column of each row's distance from the middle of a strip, in core heights."""
    return (np.arange(rows, dtype=np.float32)[:, None] + 0.5 - rows / 2) * (HEIGHT / rows / CORE)
