"""Divide a page's blocks into things, by merging groups while that makes the page more likely.

A merge gains what the pairs between the two groups say for it, and what the merged group gains
when it is judged as a whole. So two complete stories stay apart however alike they look, and a
headline with no text finds the text that has no headline.
"""

import heapq
import math
from collections import defaultdict
from itertools import count
from typing import NamedTuple

import numpy as np

from core.articles.block_table import BlockTable
from core.articles.networks import Beliefs
from core.articles.stories import Judge, Thing

# One pair says at most this much, in log odds, so that no single one outvotes the rest.
MAX_ODDS = 6.0
# The pairs' say against the groups' own scores. Their evidence overlaps, so it grows with the
# square root of their number.
PAIR_WEIGHT = 0.5
# Blocks that are at least this likely to follow each other start in one group.
SURE_LINK = 0.95
# Groups whose pairs are this strongly against it, on average, are not even tried together.
HOPELESS_ODDS = -4.0


def find_things(blocks: BlockTable, beliefs: Beliefs) -> list[Thing]:
    """Return things that hold every block once."""
    judge = Judge(blocks, beliefs)
    return _Merger(judge, beliefs).run()


def _sure_strands(beliefs: Beliefs) -> list[list[int]]:
    """Return the blocks in groups that sure links hold together."""
    pairs = beliefs.pairs
    is_sure = np.minimum(beliefs.follows, beliefs.precedes) > math.log(SURE_LINK)
    strand_of = [[block] for block in range(len(beliefs.matter))]
    for a, b in zip(pairs.source[is_sure].tolist(), pairs.target[is_sure].tolist(), strict=True):
        first, second = strand_of[a], strand_of[b]
        if first is not second:
            first += second
            for block in second:
                strand_of[block] = first
    return [strand for block, strand in enumerate(strand_of) if strand[0] == block]


class _Evidence(NamedTuple):
    """The sum of the log odds of the pairs between two things, and the number of those pairs."""

    odds: float
    pairs: int

    def plus(self, other: "_Evidence | None") -> "_Evidence":
        return _Evidence(self.odds + other.odds, self.pairs + other.pairs) if other else self


class _Merger:
    """Merges things, those whose pairs are surest first."""

    def __init__(self, judge: Judge, beliefs: Beliefs) -> None:
        self._judge = judge
        self._things = dict(enumerate(map(judge.judge, _sure_strands(beliefs))))
        self._new_ids = count(len(self._things))
        self._between: dict[int, dict[int, _Evidence]] = defaultdict(dict)
        self._queue: list[tuple[float, int, int, Thing]] = []
        owner = {block: n for n, thing in self._things.items() for block in thing.members}
        odds = np.clip(beliefs.together, -MAX_ODDS, MAX_ODDS).tolist()
        pairs = zip(beliefs.pairs.source.tolist(), beliefs.pairs.target.tolist(), odds, strict=True)
        for source, target, together in pairs:
            if (a := owner[source]) != (b := owner[target]):
                self._between[a][b] = _Evidence(together, 1).plus(self._between[a].get(b))

    def run(self) -> list[Thing]:
        for a in self._things:
            for b in self._between[a]:
                if a < b:
                    self._offer(a, b)
        while self._queue:
            _, a, b, merged = heapq.heappop(self._queue)
            if a in self._things and b in self._things:
                self._merge(a, b, merged)
        return list(self._things.values())

    def _offer(self, a: int, b: int) -> None:
        odds, pairs = self._between[a][b]
        if odds / pairs < HOPELESS_ODDS:
            return
        first, second = self._things[a], self._things[b]
        merged = self._judge.judge(first.members + second.members)
        gain = merged.score - first.score - second.score + PAIR_WEIGHT * odds / math.sqrt(pairs)
        if gain > 0:
            heapq.heappush(self._queue, (-odds / pairs, a, b, merged))

    def _merge(self, a: int, b: int, merged: Thing) -> None:
        new = next(self._new_ids)
        self._things[new] = merged
        for old in (a, b):
            del self._things[old]
            for other, evidence in self._between.pop(old).items():
                if other not in (a, b):
                    del self._between[other][old]
                    total = evidence.plus(self._between[new].get(other))
                    self._between[new][other] = self._between[other][new] = total
        for other in self._between[new]:
            self._offer(new, other)
