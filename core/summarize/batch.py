"""Several stories whose sentences are measured together, so that each array operation is done once."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from core.summarize.story import Story

# So many sentences are picked in turn for what they add to the coverage of the others.
COVERING_SENTENCES = 4
# Longer headlines are cut, so that the cost of coverage is bounded.
MAX_HEADLINE_WORDS = 40

# Features by name, each with a value for every sentence.
Columns = dict[str, ArrayLike]


class Batch:
    """Stories in one language, each with a sentence or more.

    Unless it says otherwise, a method takes and returns arrays with a row for each sentence, and
    looks only within that sentence's story.
    """

    def __init__(self, stories: Sequence[Story]) -> None:
        self.stories, self.prose, self.lexicon = stories, stories[0].prose, stories[0].lexicon
        self.spans = [span for story in stories for span in story.spans]
        self.sentences = [sentence for story in stories for sentence in story.sentences]
        sizes = np.array([len(story.spans) for story in stories])
        # For each story: its first row, and all its rows.
        self.starts = sizes.cumsum() - sizes
        self.rows = [slice(*ends) for ends in pairwise([0, *sizes.cumsum().tolist()])]
        # For each sentence: its story's index and number of sentences, and its own place from 0.
        self.owners = np.arange(len(stories)).repeat(sizes)
        self.counts = sizes[self.owners]
        self.places = np.arange(len(self.spans)) - self.starts[self.owners]

    def of_story(self, values: ArrayLike) -> np.ndarray:
        """Return an array with a row for each story as one with a row for each sentence."""
        return np.asarray(values)[self.owners]

    def of_lead(self, values: np.ndarray) -> np.ndarray:
        """Return the value of the story's first sentence."""
        return self.of_story(values[self.starts])

    def total(self, values: np.ndarray) -> np.ndarray:
        """Return the sum over the story's sentences."""
        return self.of_story(np.add.reduceat(values, self.starts))

    def previous(self, values: np.ndarray) -> np.ndarray:
        """Return the value of the sentence before, or 0 for the first."""
        return np.append(0, values[:-1]) * (self.places > 0)

    def following(self, values: np.ndarray) -> np.ndarray:
        """Return the value of the sentence after, or 0 for the last."""
        return np.append(values[1:], 0) * (self.places < self.counts - 1)

    def standard(self, values: np.ndarray) -> np.ndarray:
        """Scale values to a mean of 0 and a deviation of a half, as a yes-or-no feature has."""
        centred = values - self.total(values.astype(float)) / self.counts
        return centred / (2 * np.sqrt(self.total(centred * centred) / self.counts) + 1e-6)

    def highest(self, values: np.ndarray, decimals: int) -> np.ndarray:
        """Return, for each story, the row of its highest value.

        Rounding to so many decimals lets the earlier sentence win a tie on every processor.
        """
        return np.lexsort((-values.round(decimals), self.owners))[self.starts]

    def held_earlier(self, shares: np.ndarray) -> np.ndarray:
        """Return the greatest share of each unit that any sentence before holds."""
        held = np.zeros_like(shares)
        for rows in self.rows:
            np.maximum.accumulate(shares[rows][:-1], out=held[rows][1:])
        return held

    def coverage(self, shares: np.ndarray) -> Columns:
        """Measure what each sentence holds, holds first, and adds to the sentences that hold most.

        `shares` has a column for each unit, such as a key phrase, that the story may cover.
        """
        added, lacking = np.zeros(len(shares)), shares
        for _ in range(COVERING_SENTENCES):
            gains = lacking.sum(axis=1)
            best = self.highest(gains, 9)
            added[best] += gains[best]
            lacking = np.maximum(lacking - self.of_story(lacking[best]), 0)
        return {
            "covered": 2 * shares.sum(axis=1),
            "covered_first": np.sqrt(np.maximum(shares - self.held_earlier(shares), 0).sum(axis=1)),
            "added_to_set": np.sqrt(added),
        }
