"""Fixed fields of noise at several scales, from which degradations cut random windows."""

import random

import cv2
import numpy as np

# Each has a mean of 0 and a standard deviation near 1.
GRAIN = np.random.default_rng(0).standard_normal((256, 4096), np.float32)
BLOTS = cv2.GaussianBlur(GRAIN, (0, 0), 1.3) * 4.6
WAVES = cv2.GaussianBlur(GRAIN, (0, 0), 6) * 21
CLOUDS = cv2.GaussianBlur(GRAIN, (0, 0), 25) * 85


def window(noise: np.ndarray, shape: tuple[int, ...], rng: random.Random) -> np.ndarray:
    """Return a random part of a noise field, of the given shape."""
    y, x = rng.randint(0, len(noise) - shape[0]), rng.randint(0, noise.shape[1] - shape[1])
    return noise[y : y + shape[0], x : x + shape[1]]
