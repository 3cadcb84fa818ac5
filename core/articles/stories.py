"""What a group of blocks is, judged as a whole: a story with its thread, an advert, or the like."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from core.articles.block_table import BlockTable
from core.articles.networks import Beliefs, Matter, Part
from core.articles.threads import Thread, ThreadFinder

# A block is tried in a thread only if it is this likely to be a headline or text.
MIN_THREAD_CHANCE = 0.01


@dataclass(frozen=True)
class Thing:
    """A story, an advert or the like, as indexes of blocks. Only a story has a thread."""

    matter: Matter
    members: tuple[int, ...]
    # The log probability of all that this says about the blocks.
    score: float
    thread: Thread = field(default_factory=Thread)

    @property
    def asides(self) -> list[int]:
        """The blocks that are not in the thread."""
        return [block for block in self.members if block not in self.thread.blocks]


class Judge:
    """Finds the likeliest account of any group of one page's blocks."""

    def __init__(self, blocks: BlockTable, beliefs: Beliefs) -> None:
        self._matter, self._finder = beliefs.matter, ThreadFinder(beliefs)
        self._is_text = ~blocks.is_picture & ~blocks.is_table
        self._thread_chance = np.exp(beliefs.part[:, : Part.BODY + 1]).sum(axis=1) * self._is_text
        as_aside = np.logaddexp.reduce(beliefs.part[:, Part.BODY + 1 :], axis=1)
        self._as_aside = as_aside * self._is_text
        self._threads: dict[tuple[int, ...], Thread] = {}

    def judge(self, members: Sequence[int]) -> Thing:
        blocks = np.sort(members)
        scores = self._matter[blocks].sum(axis=0)
        other = Matter(1 + scores[1:].argmax())
        best = Thing(other, tuple(blocks.tolist()), float(scores[other]))
        if scores[Matter.STORY] < best.score or not self._is_text[blocks].any():
            return best
        thread = self._best_thread(blocks)
        score = float(scores[Matter.STORY] + self._as_aside[blocks].sum() + thread.gain)
        return Thing(Matter.STORY, best.members, score, thread) if score > best.score else best

    def _best_thread(self, blocks: np.ndarray) -> Thread:
        chances = self._thread_chance[blocks]
        candidates = tuple(blocks[chances >= min(MIN_THREAD_CHANCE, chances.max())].tolist())
        if candidates not in self._threads:
            self._threads[candidates] = self._finder.best(candidates)
        return self._threads[candidates]


def part_of_aside(beliefs: Beliefs, block: int) -> Part:
    """Return the likeliest part for a block of a story that is not in its thread."""
    chances = np.exp(beliefs.part[block])
    # What looks like a headline or text, but is not the story's, stands beside it as these.
    chances[Part.SUBHEAD] += chances[Part.HEADLINE]
    chances[Part.SIDEBAR] += chances[Part.BODY]
    chances[[Part.HEADLINE, Part.BODY]] = 0
    return Part(chances.argmax())


def confidence(blocks: BlockTable, beliefs: Beliefs, story: Thing) -> float:
    """Return the probability of the least certain decision on the story's headline and text."""
    thread, pairs = story.thread, beliefs.pairs
    longer_asides = [block for block in story.asides if blocks.line_count[block] > 2]
    chances = [
        *np.exp(beliefs.matter[list(thread.blocks), Matter.STORY]),
        *np.exp(beliefs.part[list(thread.headline), Part.HEADLINE]),
        *np.exp(beliefs.part[list(thread.body), Part.BODY]),
        *(1 - np.exp(beliefs.part[longer_asides, Part.BODY])),
        np.exp(beliefs.is_first[thread.blocks[0]]),
        np.exp(beliefs.is_last[thread.blocks[-1]]),
    ]
    for earlier, later in pairwise(thread.blocks):
        own = slice(*np.searchsorted(pairs.source, [earlier, earlier + 1]))
        chances.append(np.exp(beliefs.follows[own][pairs.target[own] == later]).sum())
    return round(float(min(chances)), 3)
