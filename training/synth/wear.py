"""What presses, age, film, scanners and chat programs do to a line, for training.

Ink is an array of coverage from 0 to 1, at the size at which lines are rendered. The benchmark's
degradations are written apart, in benchmarks/wear.py, so that it tests more than memory.
"""

import random

import cv2
import numpy as np

from core.recognize import strips
from training.synth import marks
from training.synth.fonts import CORE, HEIGHT, TOP
from training.synth.lines import CleanLine
from training.synth.noise import BLOTS, CLOUDS, GRAIN, WAVES, window

# The shares of the lines that are microfilmed, that are shrunk to tiny letters, and that are
# scanned ones left as they are.
FILM_SHARE, TINY_SHARE, UNTOUCHED_SHARE = 0.19, 0.18, 0.17
# The share of the lines whose dots are made smaller. Without them, the film's specks teach the
# network to pass over the tiny anusvara that some newspapers print.
SMALL_DOTS_SHARE = 0.25
_LARGEST_DOT = 9


def degrade(line: CleanLine, neighbour: CleanLine, rng: random.Random) -> np.ndarray:
    """Return the line as a strip that segmentation could have cut from a scan."""
    if line.has_surroundings:
        page = cv2.copyMakeBorder(line.ink, 2, 2, 0, 0, cv2.BORDER_REPLICATE)
        page = np.pad(page, ((0, 0), (rng.randint(2, 10), rng.randint(2, 10))))
    else:
        # Handwriting is large and widely spaced, and no press has been at it.
        is_alone = line.handwritten and rng.random() < 0.65
        page = _surround(line.ink, neighbour.ink * (not is_alone), rng)
    dice = rng.random()
    # Film and tiny letters would lose a small dot altogether.
    if not line.handwritten and dice > 1 - SMALL_DOTS_SHARE:
        page = _shrink_dots(page, rng)
    ink = _distort(page / np.float32(255), len(line.printed), rng)
    if line.handwritten:
        is_sharp = rng.random() < 0.93
        core = rng.uniform(17, 26) if is_sharp else rng.uniform(9, 17)
        return _finish(_scan(ink, core, rng, is_sharp), ink.shape, rng)
    if line.scanned and rng.random() < UNTOUCHED_SHARE:
        return to_strip((255 - 255 * ink).astype(np.uint8))
    if dice < FILM_SHARE:
        return _finish(_microfilm(ink, neighbour.ink, rng), ink.shape, rng)
    if rng.random() < (0.25 if line.scanned else 0.55):
        ink = _press(ink, rng)
    if dice < FILM_SHARE + TINY_SHARE:
        return _finish(_scan(ink, rng.uniform(4.8, 7.5), rng), ink.shape, rng)
    ink = _mark(ink, neighbour.ink, rng)
    cores = [rng.uniform(7.5, 10), rng.uniform(10, 14), rng.uniform(14, 24)]
    [core] = rng.choices(cores, [1, 3, 5])
    return _finish(_scan(ink, core, rng), ink.shape, rng)


def to_strip(grey: np.ndarray) -> np.ndarray:
    """Return a dark-on-light picture of a line, at the rendered size, as the recogniser's strip."""
    return _resample(grey, grey.shape, cv2.INTER_AREA)


def _finish(grey: np.ndarray, shape: tuple[int, ...], rng: random.Random) -> np.ndarray:
    return _resample(grey, shape, rng.choice([cv2.INTER_LINEAR] * 3 + [cv2.INTER_CUBIC]))


def _resample(grey: np.ndarray, shape: tuple[int, ...], interpolation: int) -> np.ndarray:
    """Return a scan as a strip. `shape` is that of the line before it was scanned."""
    scale = strips.CORE / CORE
    width = 2 * max(4, round(shape[1] * scale * strips.STRETCH / 2))
    height = 2 * round(shape[0] * scale / 2)
    top = (height - strips.HEIGHT) // 2
    grey = cv2.resize(grey, (width, height), interpolation=interpolation)
    return strips.ink_levels(grey[top : top + strips.HEIGHT])


def _surround(ink: np.ndarray, neighbour: np.ndarray, rng: random.Random) -> np.ndarray:
    """Add margins, and what strays into them: the next lines, rules and the next column."""
    left, right = rng.randint(4, 20), rng.randint(4, 20)
    page = np.pad(ink, ((2, 2), (left, right)))
    height, width = page.shape
    pitch = round(CORE * rng.uniform(1.6, 2.2))
    other = np.tile(neighbour, (1, 2 + width // neighbour.shape[1]))
    if rng.random() < 0.65:
        page[: HEIGHT + 2 - pitch] |= other[pitch - 2 :, :width]
    if rng.random() < 0.65:
        page[pitch + 2 :] |= other[: height - pitch - 2, -width:]
    if rng.random() < 0.06:
        y = rng.choice([rng.randint(2, 10), rng.randint(TOP + CORE + 7, height - 4)])
        page[y : y + rng.randint(1, 3)] = 255
    if rng.random() < 0.04:
        page[rng.choice([slice(0, rng.randint(5, 10)), slice(rng.randint(54, 59), None)])] = (
            rng.randint(60, 255)
        )
    for margin, edge in ((left, page), (right, page[:, ::-1])):
        if margin > 9 and rng.random() < 0.1:
            x = rng.randint(1, margin - 7)
            edge[:, rng.choice([0, max(0, x - 2)]) : x] = rng.randint(100, 255)
    return page


def _shrink_dots(ink: np.ndarray, rng: random.Random) -> np.ndarray:
    """Return the ink with each dot that stands clear of the letters made smaller."""
    _, _, boxes, _ = cv2.connectedComponentsWithStats((ink > 100).view(np.uint8))
    ink, side = ink.copy(), rng.uniform(2.2, 4)
    for x, y, width, height, _ in boxes[1:].tolist():
        is_dot = side < min(width, height) and max(width, height) <= _LARGEST_DOT
        if is_dot and abs(width - height) <= 2 and x and y:
            dot = ink[y - 1 : y + height + 1, x - 1 : x + width + 1]
            zoom = cv2.getRotationMatrix2D(((width + 1) / 2, (height + 1) / 2), 0, side / height)
            dot[:] = cv2.warpAffine(dot, zoom, dot.shape[::-1])
    return ink


def _distort(ink: np.ndarray, shapes: int, rng: random.Random) -> np.ndarray:
    """Condense, slant and bend the letters, which stands in for the typefaces that we lack."""
    height, width = ink.shape
    zoom = rng.gauss(1, 0.065)
    frames = width * strips.CORE / CORE * strips.STRETCH / strips.FRAME
    squeeze = max(zoom * min(rng.lognormvariate(-0.09, 0.17), 1.5), 1.55 * shapes / frames)
    slant = rng.uniform(0.1, 0.3) if rng.random() < 0.06 else rng.gauss(0, 0.025)
    xs = np.arange(min(round(width * squeeze), 4000), dtype=np.float32)[None, :]
    ys = np.arange(height, dtype=np.float32)[:, None] - height / 2
    shape = (height, xs.shape[1])
    bend = rng.choice([0, 0.4, 0.7, 1.0])
    # Typefaces differ in how far the marks reach above and below the core band.
    above, below = rng.uniform(-0.2, 0.3), rng.uniform(-0.2, 0.3)
    rows = ys / zoom + above * np.minimum(ys + CORE / 2, 0) + below * np.maximum(ys - CORE / 2, 0)
    rows += rng.gauss(0, 0.7) * np.maximum(0, 1 - np.abs(ys) / (CORE / 2))
    drift = rng.gauss(0, 0.9) + 0.7 * window(CLOUDS, (1, shape[1]), rng)
    map_x = xs / squeeze + slant * ys + bend * window(WAVES, shape, rng)
    map_y = rows + height / 2 + drift + 0.7 * bend * window(WAVES, shape, rng)
    return cv2.remap(ink, map_x, map_y, cv2.INTER_LINEAR)


def _press(ink: np.ndarray, rng: random.Random) -> np.ndarray:
    """Spread or starve the ink, more in one direction than the other, on rough paper."""
    soft = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.5, 1.3), sigmaY=rng.uniform(0.5, 1.3))
    rough = rng.choice([0, 0.02, 0.05, 0.09]) * window(BLOTS, ink.shape, rng)
    level = rng.uniform(0.28, 0.68) * float((soft * ink).sum() / (ink.sum() + 1)) + 0.02
    return np.clip((soft * (1 + 1.5 * rough) + 0.5 * rough - level) * rng.uniform(2, 6) + 0.5, 0, 1)


def _mark(ink: np.ndarray, other_text: np.ndarray, rng: random.Random) -> np.ndarray:
    """Lay show-through, a pen, a stamp or a watermark over about two lines in five."""
    if rng.random() < 0.2:
        ink = marks.overlay(ink, marks.show_through(other_text, ink.shape, rng))
    dice = rng.random()
    if dice < 0.14:
        return marks.overlay(ink, marks.pen_strokes(ink.shape, rng))
    if dice < 0.2:
        return marks.overlay(ink, marks.stamp(other_text, ink.shape, rng))
    if dice < 0.26:
        return marks.overlay(ink, marks.watermark(other_text, ink.shape, rng))
    return ink


def _shrink(ink: np.ndarray, core: float, rng: random.Random) -> np.ndarray:
    size = (max(4, round(ink.shape[1] * core / CORE)), round(len(ink) * core / CORE))
    interpolation = rng.choice([cv2.INTER_AREA] * 3 + [cv2.INTER_LINEAR]) if core > 8 else None
    return cv2.resize(ink, size, interpolation=interpolation or cv2.INTER_AREA)


def _microfilm(ink: np.ndarray, other_text: np.ndarray, rng: random.Random) -> np.ndarray:
    """Return the line in pure black and white, with its ink spread in places and broken in others."""
    soft = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.7, 1.9))
    stroke = float((soft * ink).sum() / (ink.sum() + 1)) + 0.02
    if rng.random() < 0.15:
        soft = marks.overlay(soft, 0.5 * marks.show_through(other_text, ink.shape, rng))
    soft = soft * (1 + rng.choice([0, 0.07, 0.14, 0.22]) * window(BLOTS, ink.shape, rng))
    soft += stroke * rng.uniform(0, 0.1) * window(BLOTS, ink.shape, rng)
    soft -= stroke * rng.uniform(0, 0.1) * window(rng.choice([WAVES, CLOUDS]), ink.shape, rng)
    soft = np.maximum(soft, marks.specks_and_scratches(ink.shape, rng))
    soft *= 1 - marks.specks_and_scratches(ink.shape, rng)
    soft = _shrink(soft, rng.uniform(9.5, 24), rng)
    soft += stroke * rng.choice([0, 0.05, 0.12]) * window(GRAIN, soft.shape, rng)
    return np.where(soft > stroke * rng.triangular(0.34, 0.85, 0.55), 0, 255).astype(np.uint8)


def _scan(ink: np.ndarray, core: float, rng: random.Random, is_sharp: bool = False) -> np.ndarray:
    """Return the grey levels that a scanner or camera records, with letters `core` pixels high."""
    if not is_sharp and rng.random() < (0.35 if core > 7.5 else 0.15):
        ink = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.4, 1.6), sigmaY=rng.uniform(0.4, 1.6))
    ink = _shrink(ink, core, rng)
    if core > 13 and rng.random() < 0.1:
        ink = (ink > rng.uniform(0.35, 0.6) * ink.max()).astype(np.float32)
    elif rng.random() < 0.2:
        ink = ink + rng.uniform(0.3, 1.2) * (ink - cv2.GaussianBlur(ink, (0, 0), 1.2))
    contrast, paper = rng.uniform(70 if core > 7.5 else 150, 240), rng.uniform(0, 1)
    light = 1 + rng.choice([0, 0.04, 0.12]) * window(CLOUDS, ink.shape, rng)
    roughness = rng.choice([0, 0.015, 0.04, 0.07] if core > 7.5 else [0, 0, 0.015])
    grain = roughness * window(rng.choice([GRAIN, BLOTS]), ink.shape, rng)
    levels = (
        contrast + paper * (265 - contrast) - contrast * (ink * light + grain + 0.3 * (light - 1))
    )
    grey = np.clip(levels, 0, 255).astype(np.uint8)
    if core > 7.5 and rng.random() < 0.4:
        return grey
    packed = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(30, 90)])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
