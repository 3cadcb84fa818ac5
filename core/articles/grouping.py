"""Divide a page's blocks into stories and other groups, by merging while that makes the page more likely.

A merge gains what the pairs between the two groups say for it, and what the merged group gains
when it is judged as a whole. So two complete stories stay apart however alike they look, and a
headline with no text finds the text that has no headline.
"""

import heapq
import math
from collections import defaultdict
from itertools import count

import numpy as np
from msgspec import Struct

from core.articles.block_table import BlockTable
from core.articles.group_scores import BlockGroup, GroupScorer
from core.articles.networks import Category, Predictions

# One pair counts for at most these log odds, so that no single one outvotes the rest.
MAX_ODDS = 6.0
# The pairs' weight against the groups' own scores. Their evidence overlaps, so it grows with the
# square root of their number.
PAIR_WEIGHT = 0.5
# Blocks that are at least this likely to follow each other start in one group.
SURE_LINK = 0.95
# Groups whose pairs are this strongly against it, on average, are not even tried together.
HOPELESS_ODDS = -4.0


def group_blocks(blocks: BlockTable, predictions: Predictions) -> list[BlockGroup]:
    """Return groups that hold every block once."""
    scorer = GroupScorer(blocks, predictions)
    openings = set(np.flatnonzero(blocks.total(blocks.text.opens_continuation)).tolist())
    groups = _Merger(scorer, predictions, openings).run()
    is_empty = all(group.category in (Category.MASTHEAD, Category.SCRAP) for group in groups)
    if is_empty and not blocks.is_table.any() and not blocks.text.is_masthead.any():
        # A few words alone are what the user wants read, and no folio or offcut of anything.
        return [scorer.as_story(tuple(range(len(blocks))))]
    return groups


def _sure_strands(predictions: Predictions) -> list[list[int]]:
    """Return the blocks in groups that sure links hold together."""
    pairs = predictions.pairs
    is_sure = np.minimum(predictions.follows, predictions.precedes) > math.log(SURE_LINK)
    strand_of = [[block] for block in range(len(predictions.category))]
    for a, b in zip(pairs.source[is_sure].tolist(), pairs.target[is_sure].tolist(), strict=True):
        first, second = strand_of[a], strand_of[b]
        if first is not second:
            first += second
            for block in second:
                strand_of[block] = first
    return [strand for block, strand in enumerate(strand_of) if strand[0] == block]


class _Evidence(Struct, frozen=True):
    """The sum of the log odds of the pairs between two groups, and the number of those pairs."""

    odds: float
    pairs: int

    def plus(self, other: "_Evidence | None") -> "_Evidence":
        return _Evidence(self.odds + other.odds, self.pairs + other.pairs) if other else self


class _Merger:
    """Merges groups, those whose pairs are surest first.

    `openings` are the blocks under a pointer from another page. Each begins a story of its own.
    """

    def __init__(self, scorer: GroupScorer, predictions: Predictions, openings: set[int]) -> None:
        self._scorer, self._openings = scorer, openings
        self._groups = dict(enumerate(map(scorer.score, _sure_strands(predictions))))
        self._new_ids = count(len(self._groups))
        self._between: dict[int, dict[int, _Evidence]] = defaultdict(dict)
        self._queue: list[tuple[float, int, int, BlockGroup]] = []
        owners, size = np.zeros(len(predictions.category), int), len(self._groups)
        for n, group in self._groups.items():
            owners[list(group.members)] = n
        keys = owners[predictions.pairs.source] * size + owners[predictions.pairs.target]
        keys, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
        odds = np.bincount(places, np.clip(predictions.together, -MAX_ODDS, MAX_ODDS))
        for key, total, pairs in zip(keys.tolist(), odds.tolist(), counts.tolist(), strict=True):
            a, b = divmod(key, size)
            if a != b:
                self._between[a][b] = _Evidence(total, pairs)

    def run(self) -> list[BlockGroup]:
        for a in self._groups:
            for b in self._between[a]:
                if a < b:
                    self._offer(a, b)
        while self._queue:
            _, a, b, merged = heapq.heappop(self._queue)
            if a in self._groups and b in self._groups:
                self._merge(a, b, merged)
        return list(self._groups.values())

    def _offer(self, a: int, b: int) -> None:
        evidence = self._between[a][b]
        odds, pairs = evidence.odds, evidence.pairs
        if odds / pairs < HOPELESS_ODDS:
            return
        first, second = self._groups[a], self._groups[b]
        if self._openings and all(self._openings.intersection(g.members) for g in (first, second)):
            return
        merged = self._scorer.score(first.members + second.members)
        gain = merged.score - first.score - second.score + PAIR_WEIGHT * odds / math.sqrt(pairs)
        if gain > 0:
            heapq.heappush(self._queue, (-odds / pairs, a, b, merged))

    def _merge(self, a: int, b: int, merged: BlockGroup) -> None:
        new = next(self._new_ids)
        self._groups[new] = merged
        for old in (a, b):
            del self._groups[old]
            for other, evidence in self._between.pop(old).items():
                if other not in (a, b):
                    del self._between[other][old]
                    total = evidence.plus(self._between[new].get(other))
                    self._between[new][other] = self._between[other][new] = total
        for other in self._between[new]:
            self._offer(new, other)
