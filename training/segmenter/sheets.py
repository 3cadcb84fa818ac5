"""A page with what the page network should say of each part of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from core.document import Role
from core.segment.maps import BAND_SHARE, COARSE
from core.segment.tracks import KNOTS, Track
from training.articles.labelled_images import LabelledImage
from training.synth.canvas import BODY, Canvas

# In core heights: the mark of a line's end reaches this far into the line, and this far beyond it.
END_INSIDE, END_OUTSIDE = 0.15, 0.45
# A mistake in a gutter joins two columns, and one in a word gap cuts a line, so these count for more.
END_WEIGHT, GUTTER_WEIGHT, WORD_GAP_WEIGHT = 3, 8, 6
# In core heights: another line that begins this near makes an end a gutter.
GUTTER_REACH = 2.0
# Type this many times the size of the body's is a heading, of which a page has few.
HEADING = 1.3
# Weights are stored as bytes, in which this is a weight of one.
UNIT_WEIGHT = 16


@dataclass(frozen=True)
class Sheet:
    """A page's pixels and targets. All arrays but `points` are uint8."""

    grey: np.ndarray
    # The core height of its body text, in pixels.
    core: float
    band: np.ndarray
    # At half the size: RGB, and planes by name. Besides the network's maps there are `text`, which
    # covers the lines' cores, `weight`, for the band's loss, and `known`, where the labels are sure.
    colour: np.ndarray
    planes: dict[str, np.ndarray]
    # The x and y of what is rare and hard, such as the ends of headings.
    points: np.ndarray
    is_real: bool

    @cached_property
    def coarse(self) -> "Sheet":
        """The sheet shrunk as the pass for large type sees it."""

        def shrunk(plane: np.ndarray, method: int = cv2.INTER_AREA) -> np.ndarray:
            return cv2.resize(plane, None, fx=1 / COARSE, fy=1 / COARSE, interpolation=method)

        planes = {name: shrunk(plane) for name, plane in self.planes.items()}
        size = shrunk(self.planes["size"], cv2.INTER_NEAREST_EXACT)
        planes["size"] = cv2.subtract(size, np.array(40 * np.log2(COARSE)))
        grey, band, colour = map(shrunk, (self.grey, self.band, self.colour))
        points = self.points / COARSE
        return Sheet(grey, self.core / COARSE, band, colour, planes, points, self.is_real)


def generated_sheet(canvas: Canvas) -> Sheet:
    """Return a generated page, of which everything is known."""
    lines, caps, points = list[Track](), list[Track](), list[tuple[float, float]]()
    for line in canvas.lines:
        left, top, right, bottom = line.band
        track = Track(
            left, right, np.full(KNOTS, (top + bottom) / 2), bottom - top, line.is_reversed
        )
        (caps if line.drop_cap else lines).append(track)
        if line.drop_cap or (_is_short(track) and line.role == Role.MASTHEAD):
            points += [(left, top)] * (2 if line.drop_cap else 6)
    band, planes = draw_targets(canvas.grey, lines, caps, BODY)
    for name in ("picture", "rule", "advert"):
        planes[name] = halved(getattr(canvas, name))
    colour = halved(LabelledImage.from_canvas(canvas).rgb)
    hard = np.array(points + heading_ends(lines, BODY)).reshape(-1, 2)
    return Sheet(canvas.grey, BODY, band, colour, planes, hard, is_real=False)


def _is_short(track: Track) -> bool:
    """Return whether a line is no longer than a numeral of one or two digits."""
    return track.right - track.left < 2 * track.core


def halved(image: np.ndarray) -> np.ndarray:
    """Return an image at the size of a sheet's planes."""
    size = (-(-image.shape[1] // 2), -(-image.shape[0] // 2))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def heading_ends(lines: Sequence[Track], core: float) -> list[tuple[float, float]]:
    """Return the x and y of both ends of each heading."""
    return [(x, t.y) for t in lines if t.core > HEADING * core for x in (t.left, t.right)]


def draw_targets(
    grey: np.ndarray, lines: Sequence[Track], caps: Sequence[Track], body: float
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Return the band, and the planes that follow from a page's lines and drop caps."""
    band = np.zeros_like(grey)
    names = ("text", "size", "reversed", "line_end", "drop_cap", "weight", "known")
    planes = {name: np.zeros_like(halved(grey)) for name in names}
    planes["weight"][:], planes["known"][:] = UNIT_WEIGHT, 255
    for track in sorted([*lines, *caps], key=lambda track: -track.core):
        paint(planes["text"], track, 0.5, 255)
        around = track.between(track.left - 3, track.right + 3)
        paint(planes["size"], around, 0.7, np.clip(40 * np.log2(track.core / 3), 0, 255))
        paint(planes["reversed"], around, 0.7, 255 * track.reversed)
    for cap in caps:
        paint(planes["drop_cap"], cap, 0.5, 255)
    table = np.array([(t.left, t.right, t.ys[0], t.ys[-1], t.core) for t in lines]).reshape(-1, 5)
    for track in lines:
        paint(band, track, BAND_SHARE / 2, 255, stride=1)
        # Headings and lone numerals are few, and a mistake in one costs a story or a page's number.
        is_rare = track.core > HEADING * body or _is_short(track)
        scale = UNIT_WEIGHT * (1.5 if is_rare else 1)
        paint(planes["weight"], track, 0.7, scale)
        for start, end in _word_gaps(grey, track):
            weight = 1 + WORD_GAP_WEIGHT * min((end - start) / track.core, 1)
            paint(planes["weight"], track.between(start, end), 0.4, scale * weight)
        for x, outward in ((track.left, -1), (track.right, 1)):
            ends = sorted(
                [x - outward * END_INSIDE * track.core, x + outward * END_OUTSIDE * track.core]
            )
            paint(planes["line_end"], track.between(*ends), 0.45, 255)
            weight = GUTTER_WEIGHT if _has_neighbour(track, outward, table) else END_WEIGHT
            beyond = sorted([x + outward * 1.5, x + outward * track.core])
            paint(planes["weight"], track.between(*beyond), 0.4, scale * weight)
    return band, planes


def paint(plane: np.ndarray, track: Track, reach: float, level: float, stride: int = 2) -> None:
    """Set a plane to a level along a track, to `reach` core heights above and below its middle.

    The edges are blended, which keeps their place to a fraction of a pixel.
    """
    half = reach * track.core / stride
    left, right = track.left / stride, track.right / stride
    columns = np.arange(max(int(left), 0), min(int(right) + 1, plane.shape[1]))
    top, bottom = track.ys.min() / stride - half, track.ys.max() / stride + half
    rows = np.arange(max(int(top), 0), min(int(bottom) + 1, len(plane)))
    if not (columns.size and rows.size):
        return
    middle = track.y_at((columns + 0.5) * stride) / stride
    down = np.clip(half + 0.5 - np.abs(rows[:, None] + 0.5 - middle), 0, 1)
    across = np.clip(np.minimum(columns + 1 - left, right - columns), 0, 1)
    area = plane[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    area[:] = area + (float(level) - area.astype(np.float32)) * down * across + 0.5


def _word_gaps(grey: np.ndarray, track: Track) -> list[tuple[int, int]]:
    """Return the first x of each wide blank stretch within a line, and the first x after it."""
    xs = np.arange(max(int(track.left), 0), min(int(track.right), grey.shape[1]))
    if not xs.size:
        return []
    rows = track.y_at(xs) + track.core * np.linspace(-0.5, 0.45, 9)[:, None]
    core = grey[rows.astype(int).clip(0, len(grey) - 1), xs]
    darkest = (255 - core if track.reversed else core).min(axis=0)
    inked = xs[darkest < (int(darkest.min()) + int(darkest.max())) / 2]
    is_wide = np.diff(inked) > 0.55 * track.core
    return list(zip(inked[:-1][is_wide] + 1, inked[1:][is_wide], strict=True))


def _has_neighbour(track: Track, outward: int, table: np.ndarray) -> bool:
    """Return whether another line is close beside the left (-1) or right (1) end of a track."""
    left, right, first_y, last_y, core = table.T
    gap = left - track.right if outward > 0 else track.left - right
    rise = first_y - track.ys[-1] if outward > 0 else last_y - track.ys[0]
    is_level = np.abs(rise) < (core + track.core) / 2
    return bool((is_level & (gap > -2) & (gap < GUTTER_REACH * track.core)).any())
