"""Erase what is printed on a form: boxes, grids, ruled lines and the edge of the sheet."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.characters.glyphs import INKED, stroke_width

# A box has four straight sides, and is this many strokes wide at least.
SQUARENESS, MIN_BOX_STROKES = 0.9, 7
# A ruled line crosses this share of the image, and is this many times as long as a character.
RULE_SPAN, RULE_CHARACTERS = 0.55, 2.6
# In an image narrower than this many strokes, a line across it is a stroke.
MIN_RULE_STROKES = 40
MAX_SKEW = 10


def without_ruling(ink: np.ndarray) -> np.ndarray:
    """Return the ink without boxes, ruled lines and the sheet's edges."""
    stroke = max(2, round(stroke_width(ink)))
    ink = _without_boxes(ink, stroke)
    ink = _without_lines(ink, stroke)
    return _without_edges(np.ascontiguousarray(_without_lines(ink.T, stroke).T))


def character_size(ink: np.ndarray) -> float:
    """Return the typical size of a character in pixels, from the sizes of the pieces of ink."""
    stats = cv2.connectedComponentsWithStats((ink >= INKED).view(np.uint8))[2][1:]
    if not len(stats):
        return 0.0
    sides = stats[:, 2:4].max(axis=1)
    return float(np.quantile(sides, 0.6, weights=stats[:, 4], method="inverted_cdf"))


def skew_of(xs: np.ndarray, ys: np.ndarray, band: float) -> float:
    """Return the slope along which points fall into the fewest bands of this height."""
    slopes = np.tan(np.radians(sorted(np.arange(-MAX_SKEW, MAX_SKEW + 0.01, 0.1), key=abs)))

    def crowding(slope: float) -> float:
        levels = (ys - slope * xs) * 3 / band
        counts = np.bincount((levels - levels.min()).astype(int))
        return float(np.square(np.convolve(counts, (1.0, 2, 2, 1))).sum())

    return float(max(slopes, key=crowding))


def _without_boxes(ink: np.ndarray, stroke: int) -> np.ndarray:
    """Erase boxes: four-sided holes in the ink that hold something, or are one of many alike."""
    solid = cv2.dilate((ink >= INKED // 2).view(np.uint8), np.ones((3, 3), np.uint8))
    contours, tree = cv2.findContours(solid, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    holes = []
    for n, contour in enumerate(contours):
        area = cv2.contourArea(contour, oriented=True)
        if area < (MIN_BOX_STROKES * stroke) ** 2:
            continue
        hull = cv2.convexHull(contour)
        corners = cv2.approxPolyDP(hull, 0.03 * cv2.arcLength(hull, True), True)
        if len(corners) == 4 and cv2.contourArea(corners) > SQUARENESS * cv2.contourArea(hull):
            holes.append((hull, cv2.contourArea(hull), _holds_ink(contours, tree[0], n, area)))
    areas = np.array([area for _, area, _ in holes])
    boxes = [
        hull
        for hull, area, is_filled in holes
        if is_filled or np.count_nonzero(np.abs(areas / area - 1) < 0.15) >= 3 + len(contours) // 12
    ]
    if not boxes:
        return ink
    outlines, insides = np.zeros_like(ink), np.zeros_like(ink)
    cv2.polylines(outlines, boxes, True, (255,), 4 * stroke + 6)
    for hull in boxes:
        cv2.fillConvexPoly(insides, hull, (255,))
    return ink & (cv2.erode(insides, np.ones((3, 3), np.uint8)) | ~outlines)


def _holds_ink(contours: Sequence[np.ndarray], tree: np.ndarray, hole: int, area: float) -> bool:
    """Return whether a hole has more than a speck inside it."""
    child = tree[hole, 2]
    while child >= 0:
        if max(cv2.boundingRect(contours[child])[2:]) ** 2 > area / 25:
            return True
        child = tree[child, 0]
    return False


def _without_lines(ink: np.ndarray, stroke: int) -> np.ndarray:
    """Erase horizontal ruled lines. Strokes that cross them, or are darker, stay."""
    height, width = ink.shape
    ys, xs = np.nonzero(ink >= INKED // 2)
    if not len(xs) or width < MIN_RULE_STROKES * stroke:
        return ink
    step = 1 + len(xs) // 20_000
    slope = skew_of(xs[::step], ys[::step], stroke + 1)
    lift = abs(slope) * width
    shear = np.array([[1, 0, 0], [-slope, 1, lift]])
    level = cv2.warpAffine(ink, shear, (width, height + round(2 * lift)))
    across = np.ones((stroke + 3, 1), np.uint8)
    length = round(RULE_SPAN * width) | 1
    # A faint line has breaks, and a photographed one bends a little.
    unbroken = cv2.dilate(level, np.ones((2 * stroke + 3, 2 * stroke + 1), np.uint8))
    lines = cv2.morphologyEx(
        unbroken, cv2.MORPH_OPEN, np.ones((1, length), np.uint8), borderValue=(0,)
    )
    if lines.max() < INKED // 3:
        return ink
    own = cv2.morphologyEx(
        cv2.dilate(level, across), cv2.MORPH_OPEN, np.ones((1, length // 4 | 1), np.uint8)
    )
    own = cv2.dilate(own, np.ones((3, 3), np.uint8)) * (lines >= INKED // 3)
    lines = cv2.warpAffine(own, shear, (width, height), flags=cv2.WARP_INVERSE_MAP)
    rest = ink * (ink > 1.25 * lines)
    if RULE_CHARACTERS * character_size(rest) > cv2.boundingRect((lines > 0).view(np.uint8))[2]:
        # It is a character's own shirorekha or stem.
        return ink
    bridged = cv2.morphologyEx(rest, cv2.MORPH_CLOSE, np.ones((3 * stroke + 8, 1), np.uint8))
    return np.minimum(ink, bridged)


def _without_edges(ink: np.ndarray) -> np.ndarray:
    """Erase the surface round a photographed sheet, which shows along the image's rim."""
    count, pieces = cv2.connectedComponents((ink >= INKED // 2).view(np.uint8))
    is_edge = np.zeros(count, bool)
    for rim in (pieces[0], pieces[-1], pieces[:, 0], pieces[:, -1]):
        is_edge |= np.bincount(rim, minlength=count) > 0.2 * len(rim)
    is_edge[0] = False
    if not is_edge.any():
        return ink
    rest = ink * ~is_edge.take(pieces.astype(int))
    return rest if character_size(rest) > 0.02 * min(ink.shape) else ink
