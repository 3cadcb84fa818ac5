"""Measure how a line is set: the weight and width of its type, and its ink and paper."""

import cv2
import numpy as np

from core.segment.tracks import KNOTS, Track

Colour = tuple[int, int, int]
# The rows of a strip that lie between the shirorekha and the baseline, clear of both.
_STEM_ROWS = slice(13, 21)
# Where colour is sampled: at these shares of a line's length, and core heights from its middle.
_ALONG, _DOWN = np.linspace(0, 1, 40), np.array([[-0.7], [-0.4], [-0.1], [0.2], [0.7]])
_EQUAL = np.ones(3, np.float32)
_NEAREST_KNOT = np.rint(_ALONG * (KNOTS - 1)).astype(int)


def stroke_weight(ink: np.ndarray, step: float) -> float:
    """Return the mean thickness of a strip's upright strokes, in core heights.

    `step` is the width of one of the strip's columns, in core heights. Each stroke has two edges,
    so its thickness is twice the ink over the edges.
    """
    stems = ink[_STEM_ROWS]
    if stems.shape[1] < 2:
        return 0.0
    edges = cv2.norm(stems[:, 1:], stems[:, :-1], cv2.NORM_L1)
    return 2 * step * cv2.sumElems(stems)[0] / (edges + 255)


def paper_level(working: np.ndarray, track: Track) -> float:
    """Return the grey level of what the line is printed on, in the working image."""
    rows = slice(max(0, int(track.y - track.core)), int(track.y + track.core) + 1)
    patch = working[rows, int(track.left) : int(track.right) : 3].ravel()
    rank = int(len(patch) * (0.25 if track.reversed else 0.75))
    return float(np.partition(patch, rank)[rank]) if len(patch) else 255.0


def ink_and_paper(colour: np.ndarray, track: Track) -> tuple[Colour, Colour]:
    """Return the mean RGB of the darkest and lightest quarters of the line, or the reverse.

    `colour` has half the width and height of the working image.
    """
    xs = track.left + (track.right - track.left) * _ALONG
    ys = track.ys[_NEAREST_KNOT] + track.core * _DOWN
    cells = np.ravel_multi_index(
        ((ys / 2).astype(int), (xs / 2).astype(int)), colour.shape[:2], "clip"
    )
    pixels = colour.reshape(-1, 3).take(cells.ravel(), axis=0)
    quarters = pixels[(pixels @ _EQUAL).argsort()].reshape(4, -1, 3)
    dark, _, _, light = (quarters.sum(axis=1) // quarters.shape[1]).tolist()
    return (tuple(light), tuple(dark)) if track.reversed else (tuple(dark), tuple(light))
