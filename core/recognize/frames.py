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
_BATCH = 32

# A place in a strip, with the SVM's classes and their probabilities, best first.
Frame = tuple[int, list[tuple[int, float]]]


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
    kept = _could_change_text(probabilities, positions + owners * 2**32)
    probabilities = probabilities[kept]
    best = probabilities.argmax(axis=1)
    chances = probabilities[np.arange(len(best)), best]
    options = [[option] for option in zip(best.tolist(), chances.tolist(), strict=True)]
    doubtful = np.flatnonzero(chances < 1 - CLOSE)
    rest = probabilities[doubtful]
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


def _could_change_text(probabilities: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Return a mask of the frames that decoding needs.

    It needs no frame that is surely empty, nor one that is either empty or the edge of a sure
    neighbour.
    """
    rows = np.arange(len(positions))
    best = probabilities.argmax(axis=1)
    sure = np.where(probabilities[rows, best] > 1 - CLOSE, best, 0)
    before, after = (
        np.where(np.roll(positions, n) == positions - n, np.roll(sure, n), 0) for n in (1, -1)
    )
    blank = probabilities[:, 0]
    is_edge = np.zeros(len(rows), bool)
    for neighbour, side in ((before, 1), (after, -1)):
        # Between two of a kind, a frame decides whether they are one character or two.
        bridges = (np.roll(positions, -side) == positions + side) & (
            probabilities[np.roll(rows, -side), neighbour] > CLOSE
        )
        is_edge |= (neighbour > 0) & ~bridges & (blank + probabilities[rows, neighbour] > 1 - CLOSE)
    return (sure > 0) | ~(is_edge | (blank > 1 - CLOSE))
