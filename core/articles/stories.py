"""What a group of blocks is, judged as a whole: a story with its thread, an advert, or the like."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from core.articles.block_table import BlockTable
from core.articles.networks import Category, Part, Predictions
from core.articles.threads import Thread, ThreadFinder

# A block is tried in a thread only if it is this likely to be a headline or text.
MIN_THREAD_CHANCE = 0.01
# The search for a thread costs the square of its blocks, so a longer one is found greedily.
MAX_SEARCHED = 20


@dataclass(frozen=True)
class BlockGroup:
    """A story, an advert or the like, as indexes of blocks. Only a story has a thread."""

    category: Category
    members: tuple[int, ...]
    # The log probability of all that this says about the blocks.
    score: float
    thread: Thread = field(default_factory=Thread)

    @property
    def asides(self) -> list[int]:
        """The blocks that are not in the thread."""
        return [block for block in self.members if block not in self.thread.blocks]


class GroupScorer:
    """Finds the likeliest account of any group of one page's blocks."""

    def __init__(self, blocks: BlockTable, predictions: Predictions) -> None:
        self._category, self._finder = predictions.category, ThreadFinder(predictions)
        self._is_text = ~blocks.is_picture & ~blocks.is_table
        self._thread_chance = (
            np.exp(predictions.part[:, : Part.BODY + 1]).sum(axis=1) * self._is_text
        )
        as_aside = np.logaddexp.reduce(predictions.part[:, Part.BODY + 1 :], axis=1)
        self._as_aside = as_aside * self._is_text
        self._threads: dict[tuple[int, ...], Thread] = {}

    def score(self, members: Sequence[int]) -> BlockGroup:
        """Return the likeliest account of these blocks as one group."""
        blocks = np.sort(members)
        scores = self._category[blocks].sum(axis=0)
        other = Category(1 + scores[1:].argmax())
        best = BlockGroup(other, tuple(blocks.tolist()), float(scores[other]))
        if scores[Category.STORY] < best.score or not self._is_text[blocks].any():
            return best
        story = self.as_story(blocks)
        return story if story.score > best.score else best

    def as_story(self, blocks: np.ndarray) -> BlockGroup:
        """Return sorted blocks, of which at least one is text, as a story."""
        thread = self._best_thread(blocks[self._is_text[blocks]])
        score = self._category[blocks, Category.STORY].sum() + self._as_aside[blocks].sum()
        return BlockGroup(
            Category.STORY, tuple(blocks.tolist()), float(score + thread.gain), thread
        )

    def _best_thread(self, texts: np.ndarray) -> Thread:
        chances = self._thread_chance[texts]
        candidates = tuple(texts[chances >= min(MIN_THREAD_CHANCE, chances.max())].tolist())
        if candidates not in self._threads:
            likely = texts[chances >= min(0.5, chances.max())].tolist()
            is_long = len(candidates) > MAX_SEARCHED
            thread = self._finder.greedy(likely) if is_long else self._finder.best(candidates)
            self._threads[candidates] = thread
        return self._threads[candidates]


def part_of_aside(predictions: Predictions, block: int) -> Part:
    """Return the likeliest part for a block of a story that is not in its thread."""
    chances = np.exp(predictions.part[block])
    # What looks like a headline or text, but is not the story's, stands beside it as these.
    chances[Part.SUBHEAD] += chances[Part.HEADLINE]
    chances[Part.SIDEBAR] += chances[Part.BODY]
    chances[[Part.HEADLINE, Part.BODY]] = 0
    return Part(chances.argmax())


def confidence(blocks: BlockTable, predictions: Predictions, story: BlockGroup) -> float:
    """Return the probability of the least certain decision on the story's headline and text."""
    thread, pairs = story.thread, predictions.pairs
    longer_asides = [block for block in story.asides if blocks.line_count[block] > 2]
    chances = [
        *np.exp(predictions.category[list(thread.blocks), Category.STORY]),
        *np.exp(predictions.part[list(thread.headline), Part.HEADLINE]),
        *np.exp(predictions.part[list(thread.body), Part.BODY]),
        *(1 - np.exp(predictions.part[longer_asides, Part.BODY])),
        np.exp(predictions.is_first[thread.blocks[0]]),
        np.exp(predictions.is_last[thread.blocks[-1]]),
    ]
    for earlier, later in pairwise(thread.blocks):
        own = slice(*np.searchsorted(pairs.source, [earlier, earlier + 1]))
        chances.append(np.exp(predictions.follows[own][pairs.target[own] == later]).sum())
    return round(float(min(chances)), 3)
