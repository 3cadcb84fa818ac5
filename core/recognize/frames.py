"""The network locates characters, and the SVM says what each may be."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from onnxruntime import InferenceSession

from core.recognize.svm import CharacterSvm

# The SVM sees every frame that the network is less sure than this is empty.
SURELY_BLANK = 0.995
# A class is a close alternative if the SVM gives it this probability.
CLOSE = 0.003
MAX_OPTIONS = 4
# Strips labelled at once: enough to spread NumPy's overhead, few enough to stay in the cache.
_BATCH = 16

# A place in a strip, with the SVM's classes and their probabilities, best first.
Frame = tuple[int, list[tuple[int, float]]]
# A printed shape: its class and first place, and its probability and options in its surest frame.
Shape = tuple[int, int, float, list[tuple[int, float]]]


def describe(network: InferenceSession, strip: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a vector for each frame, and whether a character may be there."""
    vectors, blank = network.run(None, {"image": strip[None, None]})
    return vectors, blank < SURELY_BLANK


def label(
    network: InferenceSession, svm: CharacterSvm, strips: Sequence[np.ndarray]
) -> list[list[Frame]]:
    """Return each strip's frames, without those that could not change its text."""
    return [
        line
        for start in range(0, len(strips), _BATCH)
        for line in _label(network, svm, strips[start : start + _BATCH])
    ]


def _label(
    network: InferenceSession, svm: CharacterSvm, strips: Sequence[np.ndarray]
) -> list[list[Frame]]:
    described = [describe(network, strip) for strip in strips]
    positions = np.concatenate([np.flatnonzero(located) for _, located in described])
    owners = np.repeat(
        np.arange(len(strips)), [np.count_nonzero(located) for _, located in described]
    )
    probabilities = svm.probabilities(
        np.concatenate([vectors[located] for vectors, located in described])
    )
    best = probabilities.argmax(axis=1)
    kept = np.flatnonzero(_could_change_text(probabilities, best, positions + owners * 2**32))
    best = best[kept]
    chances = probabilities[kept, best]
    options = [[option] for option in zip(best.tolist(), chances.tolist(), strict=True)]
    doubtful = np.flatnonzero(chances < 1 - CLOSE)
    rest = probabilities[kept[doubtful]]
    rest[np.arange(len(rest)), best[doubtful]] = 0
    for _ in range(MAX_OPTIONS - 1):
        rows, runners_up = np.arange(len(rest)), rest.argmax(axis=1)
        chances = rest[rows, runners_up]
        rest[rows, runners_up] = 0
        close = chances >= CLOSE
        rest, doubtful = rest[close], doubtful[close]
        for n, shape, chance in zip(
            doubtful.tolist(), runners_up[close].tolist(), chances[close].tolist(), strict=True
        ):
            options[n].append((shape, chance))
    frames = list(zip(positions[kept].tolist(), options, strict=True))
    ends = np.searchsorted(owners[kept], np.arange(len(strips) + 1)).tolist()
    return [frames[start:end] for start, end in pairwise(ends)]


def _could_change_text(
    probabilities: np.ndarray, best: np.ndarray, positions: np.ndarray
) -> np.ndarray:
    """Return a mask of the frames that decoding needs.

    It needs no frame that is surely empty, nor one that is either empty or the edge of a sure
    neighbour.
    """
    rows = np.arange(len(positions))
    sure = np.where(probabilities[rows, best] > 1 - CLOSE, best, 0)
    earlier, later = rows - 1, (rows + 1) % max(len(rows), 1)
    sides = (
        (earlier, positions[earlier] == positions - 1),
        (later, positions[later] == positions + 1),
    )
    blank = probabilities[:, 0]
    is_edge = np.zeros(len(rows), bool)
    for (near, touches_near), (far, touches_far) in (sides, sides[::-1]):
        neighbour = sure[near] * touches_near
        # Between two of a kind, a frame decides whether they are one character or two.
        bridges = touches_far & (probabilities[far, neighbour] > CLOSE)
        is_edge |= (neighbour > 0) & ~bridges & (blank + probabilities[rows, neighbour] > 1 - CLOSE)
    return (sure > 0) | ~(is_edge | (blank > 1 - CLOSE))


def collapse(frames: Sequence[Frame], path: Sequence[int] | None = None) -> list[Shape]:
    """Return the shapes, spaces among them, that a class for each frame spells.

    Neighbouring frames of one class are one shape, and blanks are none. Without a path, each frame
    has its best class.
    """
    shapes: list[Shape] = []
    last, previous = 0, -2
    for n, (position, options) in enumerate(frames):
        best, probability = options[0]
        shape = best if path is None else path[n]
        if shape and (shape != last or position != previous + 1):
            if shape != best:
                probability = dict(options)[shape]
            shapes.append((shape, position, probability, options))
        elif shape and shape == best and probability > shapes[-1][2]:
            shapes[-1] = (shape, shapes[-1][1], probability, options)
        last, previous = shape, position
    return shapes
