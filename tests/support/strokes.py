"""Characters drawn with a pen, for tests that need neither fonts nor data."""

import random

import cv2
import numpy as np

_BAR, _STEM = [(5, 10), (95, 10)], [(72, 10), (72, 95)]
LETTERS = {
    "ग": [_BAR, _STEM, [(35, 10), (35, 55), (28, 64), (18, 58), (22, 48), (35, 48)]],
    "प": [_BAR, _STEM, [(24, 10), (24, 42), (33, 58), (52, 62), (72, 52)]],
    "त": [_BAR, _STEM, [(72, 45), (36, 45), (20, 58), (22, 76), (40, 94)]],
    "ट": [_BAR, [(58, 10), (58, 38), (34, 42), (20, 62), (30, 86), (56, 92), (80, 78)]],
    "न": [_BAR, _STEM, [(72, 50), (16, 50), (14, 62), (26, 70), (31, 62), (30, 50)]],
}
# Shapes of no script.
SIGNS = {
    "arrow": [[(5, 50), (95, 50)], [(60, 15), (95, 50), (60, 85)]],
    "fish": [[(95, 20), (45, 85), (5, 50), (45, 15), (95, 80)]],
    "steps": [[(5, 95), (5, 65), (35, 65), (35, 35), (65, 35), (65, 5), (95, 5)]],
}


def drawn(name, size=100, pen=6, seed=0):
    """Dark on white, with a small margin."""
    rng, grey = random.Random(f"{name} {seed}"), np.full((size + 20, size + 20), 255, np.uint8)
    for stroke in (LETTERS | SIGNS)[name]:
        points = np.array([(rng.gauss(x, 1.2), rng.gauss(y, 1.2)) for x, y in stroke])
        cv2.polylines(
            grey, [(points * size / 100 + 10).astype(np.int32)], False, 0, pen, cv2.LINE_AA
        )
    return grey


def word(letters):
    """The letters hang from one shirorekha."""
    joined = np.hstack([drawn(letter, pen=5)[:, 16:-16] for letter in letters])
    return np.pad(joined, 10, constant_values=255)
