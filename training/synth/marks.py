"""What gets printed or drawn over a line: show-through, pen strokes, stamps and watermarks.

Each function returns the mark's own ink, from 0 to 1, in an array of the given shape. Lengths are
in pixels of a rendered line, whose core is 24 high.
"""

import random

import cv2
import numpy as np

from training.synth.colours import as_rgb
from training.synth.noise import BLOTS, window

Shape = tuple[int, ...]


def overlay(ink: np.ndarray, mark: np.ndarray) -> np.ndarray:
    """Return both inks together. Each absorbs its share of the light that the other leaves."""
    if ink.ndim != mark.ndim:
        ink, mark = as_rgb(ink), as_rgb(mark)
    return ink + mark - ink * mark


def _other_text(
    text: np.ndarray, shape: Shape, zoom: float, degrees: float, rng: random.Random
) -> np.ndarray:
    """Return a window on a page that is filled with one line of text, turned and enlarged."""
    matrix = cv2.getRotationMatrix2D((rng.uniform(0, 200), rng.uniform(0, 60)), degrees, zoom)
    matrix[:, 2] += np.array([rng.uniform(0, 300), rng.uniform(0, 60)])
    size = (shape[1], shape[0])
    return cv2.warpAffine(text[6:54], matrix, size, borderMode=cv2.BORDER_WRAP) / np.float32(255)


def show_through(text: np.ndarray, shape: Shape, rng: random.Random) -> np.ndarray:
    """Return the mirrored, blurred print of the sheet's other side."""
    zoom = rng.choice([1, 1, rng.uniform(0.8, 1.3), rng.uniform(1.3, 3)])
    mirrored = cv2.flip(_other_text(text, shape, zoom, rng.gauss(0, 0.7), rng), 1)
    return rng.uniform(0.1, 0.5) * cv2.GaussianBlur(mirrored, (0, 0), rng.uniform(0.5, 2))


def pen_strokes(shape: Shape, rng: random.Random) -> np.ndarray:
    """Return parts of rings, underlinings and ticks. A coloured pen is pale in a grey scan."""
    height, width = shape
    canvas, thickness = np.zeros(shape, np.uint8), rng.choice([2, 2, 3, 3, 4, 5])
    for _ in range(rng.choice([1, 1, 2, 3])):
        x, y = rng.randrange(width), rng.randint(8, height - 8)
        across, down = rng.randint(30, 400), rng.choice([rng.randint(12, 40), rng.randint(40, 300)])
        turn = rng.uniform(0, 2 * np.pi)
        centre = (round(x + across * np.cos(turn)), round(y + down * np.sin(turn)))
        tilt = rng.gauss(0, 4)
        cv2.ellipse(canvas, centre, (across, down), tilt, 0, 360, (255,), thickness, cv2.LINE_AA)
    return canvas * np.float32(rng.uniform(0.3, 1) / 255)


def stamp(text: np.ndarray, shape: Shape, rng: random.Random) -> np.ndarray:
    """Return the patchy lettering and frame of a rubber stamp, over part of the line."""
    letters = _other_text(text, shape, rng.uniform(0.9, 2.2), rng.uniform(-40, 40), rng)
    start = rng.randint(-100, shape[1])
    letters[:, : max(0, start)] = letters[:, max(0, start + rng.randint(100, 300)) :] = 0
    patchy = np.clip(0.9 + 0.25 * window(BLOTS, shape, rng), 0, 1)
    return rng.uniform(0.25, 0.7) * patchy * np.maximum(letters, pen_strokes(shape, rng))


def watermark(text: np.ndarray, shape: Shape, rng: random.Random) -> np.ndarray:
    """Return part of some very large, pale lettering."""
    letters = _other_text(text, shape, rng.uniform(2.5, 9), rng.uniform(-45, 45), rng)
    return rng.uniform(0.15, 0.55) * np.clip(3 * letters - 1, 0, 1)


def shade(shape: Shape, rng: random.Random) -> np.ndarray:
    """Return a shadow, a highlighter's stroke or a tinted box over one end of the line."""
    xs = np.arange(shape[1], dtype=np.float32) - rng.uniform(0, shape[1])
    edge = np.clip(xs / (rng.choice([-1, 1]) * rng.uniform(1, 30)), 0, 1)
    return np.tile(rng.uniform(0.1, 0.45) * edge, (shape[0], 1))


def specks_and_scratches(shape: Shape, rng: random.Random) -> np.ndarray:
    """Return the dust and the thin straight scratches of a film."""
    height, width = shape
    canvas = np.zeros(shape, np.uint8)
    for _ in range(round(width * rng.choice([0, 0.01, 0.03, 0.08, 0.15]))):
        centre = (rng.randrange(width), rng.randrange(height))
        cv2.circle(canvas, centre, rng.choice([0, 1, 1, 1, 2, 2, 3]), (255,), -1)
    for _ in range(rng.choice([0, 0, 0, 0, 1, 1, 2])):
        x, y = rng.randrange(width), rng.randrange(height)
        angle = rng.choice([rng.gauss(0, 0.03), rng.gauss(np.pi / 2, 0.1), rng.uniform(0, np.pi)])
        dx, dy = round(600 * np.cos(angle)), round(600 * np.sin(angle))
        cv2.line(canvas, (x - dx, y - dy), (x + dx, y + dy), (255,), rng.choice([1, 1, 1, 2, 2]))
    return canvas / np.float32(255)
