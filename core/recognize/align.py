"""Which frame shows which character of a known text: the labels that the SVM is fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class LabelledFrames:
    """Frames' vectors, their true classes, and the nats by which each true class leads its rivals."""

    vectors: np.ndarray
    labels: np.ndarray
    margins: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["LabelledFrames"]) -> "LabelledFrames":
        """Return the frames of all the parts, in order."""
        return cls(
            np.concatenate([part.vectors for part in parts]),
            np.concatenate([part.labels for part in parts]),
            np.concatenate([part.margins for part in parts]),
        )


def align(log_probabilities: np.ndarray, classes: list[int]) -> np.ndarray | None:
    """Return a class for every frame along the best CTC path, or None if the text does not fit.

    `log_probabilities` has the shape (frames, classes), and class 0 is the blank.
    """
    states = np.zeros(2 * len(classes) + 1, int)
    states[1::2] = classes
    may_skip = np.where((states[2:] != 0) & (states[2:] != states[:-2]), 0, -np.inf)
    emitted = log_probabilities[:, states]
    options = np.full((3, len(states)), -np.inf)
    best = np.where(np.arange(len(states)) < 2, emitted[0], -np.inf)
    moves = np.zeros(emitted.shape, np.int8)
    for frame in range(1, len(emitted)):
        options[0], options[1, 1:], options[2, 2:] = best, best[:-1], best[:-2] + may_skip
        moves[frame] = options.argmax(axis=0)
        best = options.max(axis=0) + emitted[frame]
    state = len(states) - 1 - int(len(states) > 1 and best[-2] > best[-1])
    if best[state] == -np.inf:
        return None
    path = np.empty(len(emitted), int)
    for frame in reversed(range(len(emitted))):
        path[frame] = states[state]
        state -= int(moves[frame, state])
    return path
