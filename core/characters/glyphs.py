"""Turn a picture of a character into a glyph: bright ink of a standard size on black."""

import math

import cv2
import numpy as np

SIDE = 32
# The longer side of the ink in a glyph.
FILL = 28
# Ink is this bright or brighter.
INKED = 100
# An image no larger than this is a crop from a data set or a form, and is evenly lit.
SMALL = 64
# Under this spread of grey levels, an image is blank paper.
MIN_CONTRAST = 20
# The finest strokes in the training sets, as a share of the character's size.
MIN_STROKE = 0.05
# A piece with less than this share of the ink is a speck, unless it is near enough to be a dot.
SPECK_SHARE, DOT_REACH = 0.03, 0.45


def is_light_on_dark(grey: np.ndarray) -> bool:
    """Return whether the ink is lighter than the paper.

    Ink covers less of the image than paper does, and the image's rim is mostly paper.
    """
    sample = grey.astype(np.float32)
    if min(grey.shape) > SMALL:
        scale = min(1, 768 / max(grey.shape))
        size = [max(1, round(side * scale)) for side in grey.shape[::-1]]
        small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
        # A median follows shadows and the edge of the sheet, and passes over strokes.
        coarse = cv2.resize(small, (48, 48), interpolation=cv2.INTER_AREA)
        rimmed = cv2.copyMakeBorder(coarse, 16, 16, 16, 16, cv2.BORDER_REPLICATE)
        light = cv2.medianBlur(rimmed, 31)[16:-16, 16:-16]
        sample = small.astype(np.float32) - cv2.resize(light, size)
    mean, spread = (value.item() for value in cv2.meanStdDev(sample))
    sample = (sample - mean) / (spread + 1e-6)
    rim = np.concatenate([sample[0], sample[-1], sample[:, 0], sample[:, -1]])
    return float(np.vdot(sample * sample, sample)) / sample.size > 1.5 * float(rim.mean())


def ink_of(grey: np.ndarray) -> np.ndarray:
    """Return ink coverage from 0 to 255, whatever the polarity, the pen and the light."""
    if is_light_on_dark(grey):
        grey = 255 - grey
    if min(grey.shape) > SMALL:
        grey = _evenly_lit(grey)
    level, mask = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    dark, paper = cv2.mean(grey, mask)[0], cv2.mean(grey, 1 - mask)[0]
    if not mask.any() or mask.all() or paper - dark < MIN_CONTRAST:
        return np.zeros_like(grey)
    # Grain stays black, and the middle of a stroke turns white.
    floor = paper - 0.2 * (paper - level)
    gain = 255 / (floor - dark)
    return cv2.addWeighted(grey, -gain, grey, 0, floor * gain)


def _evenly_lit(grey: np.ndarray) -> np.ndarray:
    scale = 48 / min(grey.shape)
    paper = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    paper = cv2.morphologyEx(paper, cv2.MORPH_CLOSE, np.ones((19, 19), np.uint8))
    paper = cv2.resize(np.maximum(paper, 24), grey.shape[::-1])
    even = cv2.divide(cv2.GaussianBlur(grey, (3, 3), 0.7), paper, scale=240)
    # The paper's grain is flattened, or in a wide margin it would outweigh a small character.
    middle, high = np.percentile(even[::3, ::3], (70, 97))
    return np.minimum(even, max(0, int(middle - 2 * (high - middle))))


def ink_box(ink: np.ndarray) -> tuple[int, int, int, int] | None:
    """Return the left, top, right and bottom of the character without stray specks, if there is one."""
    count, _, stats, _ = cv2.connectedComponentsWithStats((ink >= INKED).view(np.uint8))
    if count == 1:
        return None
    boxes, areas = stats[1:, :4].astype(int), stats[1:, 4]
    boxes[:, 2:] += boxes[:, :2]
    if count > 2:
        solid = boxes[areas >= min(SPECK_SHARE * areas.sum(), areas.max())]
        low, high = solid[:, :2].min(axis=0), solid[:, 2:].max(axis=0)
        gaps = np.maximum(low - boxes[:, 2:], boxes[:, :2] - high).max(axis=1)
        size = (high - low).max()
        boxes = boxes[(gaps < DOT_REACH * size) & ((areas > (size / 40) ** 2) | (gaps < 0))]
    return (*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())


def glyph_of(ink: np.ndarray) -> np.ndarray:
    """Return the SIDE x SIDE glyph of an image of ink."""
    return undistorted(cropped(ink))


def undistorted(crop: np.ndarray) -> np.ndarray:
    """Return the glyph of a crop that `cropped` made."""
    return standardised(crop[1:-1, 1:-1])


def standardised(crop: np.ndarray) -> np.ndarray:
    """Return a tight crop at the glyph's size.

    Narrow and wide characters are squared only in part, so that 1 and 0 keep their shapes.
    """
    glyph = np.zeros((SIDE, SIDE), np.uint8)
    ratio = math.sqrt(math.sin(math.pi / 2 * min(crop.shape) / max(crop.shape)))
    short = max(2, 2 * round(FILL * ratio / 2))
    height, width = (FILL, short) if crop.shape[0] > crop.shape[1] else (short, FILL)
    method = cv2.INTER_AREA if max(crop.shape) > FILL else cv2.INTER_LINEAR
    crop = cv2.resize(crop, (width, height), interpolation=method)
    # A fine pen's strokes fade as they shrink.
    gain = 255 / max(cv2.mean(crop, (crop >= max(1, crop.max() // 2)).view(np.uint8))[0], 1)
    top, left = (SIDE - height) // 2, (SIDE - width) // 2
    glyph[top : top + height, left : left + width] = cv2.convertScaleAbs(crop, alpha=gain)
    return glyph


def cropped(ink: np.ndarray) -> np.ndarray:
    """Return the character shrunk to about `SMALL` pixels at most, with a blank border of one pixel."""
    left, top, right, bottom = ink_box(ink) or (0, 0, *ink.shape[::-1])
    crop = ink[top:bottom, left:right]
    if (factor := max(crop.shape) / SMALL) > 1:
        # A fine pen would fade to nothing as the character shrinks.
        if (spread := round(MIN_STROKE * max(crop.shape) - stroke_width(crop))) > 0:
            nib = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (spread + 1, spread + 1))
            crop = cv2.dilate(np.pad(crop, spread // 2), nib)
        size = [max(1, round(side / factor)) for side in crop.shape[::-1]]
        crop = cv2.resize(crop, size, interpolation=cv2.INTER_AREA)
    return np.pad(crop, 1)


def stroke_width(ink: np.ndarray) -> float:
    """Return the mean width of the strokes in pixels: their area over half their outline."""
    mask = np.pad(ink >= INKED, 1)
    edges = np.count_nonzero(np.diff(mask, axis=0)) + np.count_nonzero(np.diff(mask, axis=1))
    return 2.4 * int(mask.sum()) / max(int(edges), 1)
