"""Score a group of blocks as a story, an advert or the like, and say which is likeliest.

A story's thread is its headline and running text, in order. Its other blocks are asides.
"""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from msgspec import Struct

from core.articles.block_table import BlockTable
from core.articles.networks import Category, Part, Predictions
from core.articles.threads import Thread, ThreadFinder

# A block is tried in a thread only if it is this likely to be a headline or text.
MIN_THREAD_CHANCE = 0.01
# The search for a thread costs the square of its blocks, so a longer one is found greedily.
MAX_SEARCHED = 20


class BlockGroup(Struct, frozen=True):
    """A story, an advert or the like, as indexes of blocks. Only a story has a thread."""

    category: Category
    members: tuple[int, ...]
    # The log probability of the category, and of a story's thread and asides.
    score: float
    thread: Thread = Thread()

    @property
    def asides(self) -> list[int]:
        """The blocks that are not in the thread."""
        return [block for block in self.members if block not in self.thread.blocks]


class GroupScorer:
    """Finds the likeliest category, and thread, of any group of one page's blocks."""

    def __init__(self, blocks: BlockTable, predictions: Predictions) -> None:
        is_text = ~blocks.is_picture & ~blocks.is_table
        in_thread = np.exp(predictions.part[:, : Part.BODY + 1]).sum(axis=1)
        as_aside = np.logaddexp.reduce(predictions.part[:, Part.BODY + 1 :], axis=1)
        # A group has a few blocks, for which lists are quicker than arrays.
        self._is_text, self._thread_chance = is_text.tolist(), in_thread.tolist()
        self._category = predictions.category.tolist()
        self._as_aside = (predictions.category[:, Category.STORY] + as_aside * is_text).tolist()
        self._finder = ThreadFinder(predictions)
        self._threads: dict[tuple[int, ...], Thread] = {}

    def score(self, members: Iterable[int]) -> BlockGroup:
        """Return these blocks as one group of the likeliest category."""
        blocks = tuple(sorted(members))
        as_story, *others = map(sum, zip(*[self._category[n] for n in blocks], strict=True))
        best = max(others)
        if as_story >= best and any(self._is_text[n] for n in blocks):
            story = self.as_story(blocks)
            if story.score > best:
                return story
        return BlockGroup(Category(1 + others.index(best)), blocks, best)

    def as_story(self, blocks: tuple[int, ...]) -> BlockGroup:
        """Return sorted blocks, of which at least one is text, as a story."""
        thread = self._best_thread([n for n in blocks if self._is_text[n]])
        score = sum([self._as_aside[n] for n in blocks]) + thread.gain
        return BlockGroup(Category.STORY, blocks, score, thread)

    def _best_thread(self, texts: list[int]) -> Thread:
        highest = max([self._thread_chance[n] for n in texts])

        def at_least(chance: float) -> tuple[int, ...]:
            least = min(chance, highest)
            return tuple([n for n in texts if self._thread_chance[n] >= least])

        candidates = at_least(MIN_THREAD_CHANCE)
        if candidates not in self._threads:
            finder, is_long = self._finder, len(candidates) > MAX_SEARCHED
            thread = finder.greedy(at_least(0.5)) if is_long else finder.best(candidates)
            self._threads[candidates] = thread
        return self._threads[candidates]


def part_of_aside(predictions: Predictions, block: int) -> Part:
    """Return the likeliest part for a block of a story that is not in its thread."""
    chances = np.exp(predictions.part[block]).tolist()
    # An aside that looks like a headline is a subhead, and one that looks like text is a sidebar.
    chances[Part.SUBHEAD] += chances[Part.HEADLINE]
    chances[Part.SIDEBAR] += chances[Part.BODY]
    chances[Part.HEADLINE] = chances[Part.BODY] = 0
    return Part(chances.index(max(chances)))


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
