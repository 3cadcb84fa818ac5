"""Method 3's features: the convex hull's, and longest runs in the regions of a quad-tree."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.characters.glyphs import INKED, SIDE, glyph_of, ink_of
from training.methods.images import Images, StatelessTransformer

# The whole image, its four quadrants and their sixteen. Region n has the children 4n + 1 to 4n + 4.
REGION_COUNT = 21
FEATURES_PER_REGION = 4
_YS, _XS = np.mgrid[:SIDE, :SIDE]


def hull_features(ink: np.ndarray) -> np.ndarray:
    """Return the depths of the bays between hull and ink from each side, and where the lakes lie."""
    hull = np.zeros_like(ink)
    if ink.any():
        cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(ink)), (1,))
    rows = np.stack([np.rot90(np.stack([ink, hull]), n, (1, 2)) for n in range(4)], 1)
    to_ink, to_hull = rows.argmax(axis=3)
    depths = np.maximum(to_ink - to_hull, 0).reshape(4, 8, -1) / SIDE
    outlines = np.where(rows[1].any(axis=2), to_hull, SIDE / 2).reshape(4, 4, -1) / SIDE
    outside = cv2.floodFill(np.pad(ink, 1), None, (0, 0), (1,))[1][1:-1, 1:-1]
    lakes = cv2.resize(1 - outside.astype(np.float32), (3, 3), interpolation=cv2.INTER_AREA)
    return np.concatenate([2 * depths.mean(2).ravel(), outlines.mean(2).ravel(), lakes.ravel()])


def _split_region(region: np.ndarray, inks: np.ndarray) -> list[np.ndarray]:
    """Return four masks that cut each image's region at the centre of gravity of its ink."""
    weights = region * (inks + np.float32(1e-3))
    mass = weights.sum(axis=(1, 2)) + 1e-9
    below, right = (
        grid >= ((weights * grid.astype(np.float32)).sum(axis=(1, 2)) / mass)[:, None, None]
        for grid in (_YS, _XS)
    )
    return [region & y & x for y in (~below, below) for x in (~right, right)]


def _scan_lines(planes: np.ndarray) -> list[np.ndarray]:
    """Return the images four times, with rows, columns and each kind of diagonal laid out as rows."""
    layouts = [planes, planes.transpose(0, 2, 1)]
    for line in (_YS + _XS, _YS - _XS + SIDE - 1):
        layouts.append(np.zeros((len(planes), 2 * SIDE, SIDE), planes.dtype))
        layouts[-1][:, line, _XS] = planes
    return layouts


def _run_lengths(lines: np.ndarray) -> np.ndarray:
    """Return, for each inked pixel, the length of its run along the row."""
    runs = lines.copy()
    for x in range(1, SIDE):
        runs[..., x] *= runs[..., x - 1] + 1
    for x in range(SIDE - 2, -1, -1):
        runs[..., x] = lines[..., x] * np.maximum(runs[..., x], runs[..., x + 1])
    return runs


def longest_runs(inks: np.ndarray, regions: Sequence[int]) -> np.ndarray:
    """Sum the longest run that touches each line of a region, in each of four directions.

    `inks` has the shape (images, 32, 32), and the result (images, 4 × regions).
    """
    runs, masks = (
        [_run_lengths(lines) for lines in _scan_lines(inks)],
        {0: np.ones(inks.shape, bool)},
    )
    for parent in sorted({0, *((n - 1) // 4 for n in regions if n)}):
        masks |= dict(enumerate(_split_region(masks[parent], inks), 4 * parent + 1))
    sums = [
        (lengths * inside).max(axis=2).sum(axis=1) / (SIDE * (12 if n == 0 else 6 if n < 5 else 3))
        for n in regions
        for lengths, inside in zip(runs, _scan_lines(masks[n]), strict=True)
    ]
    return np.sqrt(np.reshape(sums, (-1, len(inks))).T) / 1.5


class RegionFeatures(StatelessTransformer):
    """Gives the hull's features, and then FEATURES_PER_REGION for each of the regions."""

    def __init__(self, regions: Sequence[int] = tuple(range(REGION_COUNT))) -> None:
        self.regions = regions

    def transform(self, images: Images) -> np.ndarray:
        parts = []
        for start in range(0, len(images), 256):
            glyphs = np.array([glyph_of(ink_of(image)) for image in images[start : start + 256]])
            inks = (glyphs >= INKED).view(np.uint8)
            hulls = np.array([hull_features(ink) for ink in inks])
            parts.append(np.hstack([hulls, longest_runs(inks, self.regions)]))
        return np.vstack(parts)
