"""Steps that several of a sentence's features share."""

import math

import numpy as np
from numpy.typing import ArrayLike

# So many sentences are picked in turn for what they add to the coverage of the others.
COVERING_SENTENCES = 4
# Longer headlines are cut, so that the cost of coverage is bounded.
MAX_HEADLINE_WORDS = 40

# Features by name, each with a value for every sentence.
Columns = dict[str, ArrayLike]


def held_earlier(shares: np.ndarray) -> np.ndarray:
    """Return, for each sentence, the shares of the units that any sentence before it holds."""
    return np.vstack([np.zeros_like(shares[0]), np.maximum.accumulate(shares)[:-1]])


def coverage(shares: np.ndarray) -> Columns:
    """Measure what each sentence holds, holds first, and adds to the sentences that hold most."""
    added, held = np.zeros(len(shares)), np.zeros_like(shares[0])
    for _ in range(COVERING_SENTENCES):
        gains = np.maximum(shares - held, 0).sum(axis=1)
        # Rounding lets the earlier sentence win a tie on every processor.
        best = gains.round(9).argmax()
        added[best] += gains[best]
        held = np.maximum(held, shares[best])
    return {
        "covered": 2 * shares.sum(axis=1),
        "covered_first": np.sqrt(np.maximum(shares - held_earlier(shares), 0).sum(axis=1)),
        "added_to_set": np.sqrt(added),
    }


def standard(values: ArrayLike) -> np.ndarray:
    """Scale values to a mean of 0 and a deviation of a half, as a yes-or-no feature has."""
    array = np.asarray(values, float)
    centred = array - array.sum() / len(array)
    return centred / (2 * math.sqrt(centred @ centred / len(array)) + 1e-6)
