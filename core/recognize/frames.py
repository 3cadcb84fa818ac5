"""The network locates characters, and the SVM says what each may be."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from onnxruntime import InferenceSession

from core.recognize.svm import CharacterSvm

# The SVM sees every frame that the network is less sure than this is empty.
SURELY_BLANK = 0.995
# A class is a close alternative if the SVM gives it this probability.
CLOSE = 0.003
MAX_OPTIONS = 4


class Frame(NamedTuple):
    """A place in a strip, with the SVM's classes and their probabilities, best first."""

    position: int
    options: list[tuple[int, float]]


def describe(network: InferenceSession, strip: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A vector for each frame, and whether a character may be there."""
    vectors, blank = network.run(None, {"image": strip[None, None]})
    return vectors, blank < SURELY_BLANK


def label(
    network: InferenceSession, svm: CharacterSvm, strips: Sequence[np.ndarray]
) -> list[list[Frame]]:
    lines = []
    for strip in strips:
        vectors, located = describe(network, strip)
        frames = [Frame(position, []) for position in np.flatnonzero(located).tolist()]
        probabilities = svm.probabilities(vectors[located])
        rows, classes = np.nonzero(probabilities >= CLOSE)
        close = probabilities[rows, classes]
        order = np.argsort(-close, kind="stable")
        for row, shape, p in zip(
            rows[order].tolist(), classes[order].tolist(), close[order].tolist(), strict=True
        ):
            if len(frames[row].options) < MAX_OPTIONS:
                frames[row].options.append((shape, p))
        lines.append(frames)
    return lines
