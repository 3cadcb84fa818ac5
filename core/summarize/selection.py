"""Choose among scored sentences, so that the summary reads on its own."""

import heapq
from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from core.summarize.references import Support
from core.summarize.story import Story

# A sentence with this share of its stems in one that is already chosen says nothing new.
REPETITION = 0.75
# Only so many chosen sentences are remembered for each stem, which bounds the time on a book.
REMEMBERED = 20
# A sentence brings no more than this many others into a summary with it.
MAX_SUPPORTS = 3
# A summary that has this share of its words ends at the first sentence that does not fit.
FULL_ENOUGH = 0.5


class _Summary:
    """The sentences chosen so far, in the order of their choice."""

    def __init__(self, story: Story) -> None:
        self.stems = [set(sentence.stems) for sentence in story.sentences]
        self.lengths = [len(span.text.split()) for span in story.spans]
        self.words = 0
        self.chosen: dict[int, None] = {}
        self.earliest = len(self.stems)
        self.holders: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=REMEMBERED))

    def add(self, n: int) -> None:
        self.chosen[n] = None
        self.words += self.lengths[n]
        self.earliest = min(self.earliest, n)
        for stem in self.stems[n]:
            self.holders[stem].append(n)

    def repeats(self, n: int) -> bool:
        own = self.stems[n]
        shared = Counter(other for stem in own for other in self.holders[stem])
        return max(shared.values(), default=0) > max(REPETITION * len(own), min(len(own) - 1, 3), 0)

    def satisfies(self, n: int, support: Support) -> bool:
        return (
            not support.one_of
            or (support.any_earlier and self.earliest < n)
            or any(other in self.chosen for other in support.one_of)
        )


def choose_sentences(
    story: Story,
    scores: Sequence[float],
    supports: Sequence[Support],
    unfit: Sequence[bool],
    wanted: int,
    max_words: int | None = None,
) -> list[int]:
    """Return up to `wanted` sentences that have what they lean on, in the order of their choice.

    A sentence competes together with the supports that it still lacks, at their mean score.
    There are fewer if all the others are unfit, repeat a chosen one, or lean on an unfit one,
    or if more would pass `max_words`.
    """
    summary = _Summary(story)
    dependants = defaultdict(list)
    for n, support in enumerate(supports):
        for other in support.one_of:
            dependants[other].append(n)
    # Each sentence is first offered at its own score, and again if its supports lower that.
    queue = [(-score, n) for n, score in enumerate(scores) if not unfit[n]]
    heapq.heapify(queue)
    while queue and len(summary.chosen) < wanted:
        offered, n = heapq.heappop(queue)
        if n in summary.chosen or summary.repeats(n):
            continue
        group = _with_supports(n, summary, scores, supports, unfit)
        if not group or len(summary.chosen) + len(group) > wanted:
            continue
        mean = sum(scores[member] for member in group) / len(group)
        if mean < -offered:
            heapq.heappush(queue, (-mean, n))
            continue
        if max_words and summary.words + sum(summary.lengths[own] for own in group) > max_words:
            if summary.words >= FULL_ENOUGH * max_words:
                break
            continue
        for member in group:
            summary.add(member)
            for other in dependants[member]:
                if not unfit[other]:
                    heapq.heappush(queue, (-scores[other], other))
    return list(summary.chosen)


def order_fillers(
    chosen: Sequence[int], supports: Sequence[Support], unfit: Sequence[bool]
) -> list[int]:
    """Return the other sentences in the order in which they fill a summary that must be longer.

    That is the text's order, in which each follows what it leans on. Unfit sentences come last,
    unless another leans on them: a misread speaker is better than the wrong one.
    """
    taken, is_last = set(chosen), list(unfit)
    for n in reversed(range(len(unfit))):
        one_of = () if supports[n].any_earlier else supports[n].one_of
        if not is_last[n] and one_of and all(is_last[other] for other in one_of):
            is_last[one_of[0]] = False
    return sorted((n for n in range(len(unfit)) if n not in taken), key=is_last.__getitem__)


def _with_supports(
    n: int,
    summary: _Summary,
    scores: Sequence[float],
    supports: Sequence[Support],
    unfit: Sequence[bool],
) -> list[int]:
    """Return a sentence after the supports that it lacks, or nothing if they cannot be had."""
    group = [n]
    while not summary.satisfies(group[0], supports[group[0]]):
        options = [other for other in supports[group[0]].one_of if not unfit[other]]
        if not options or len(group) > MAX_SUPPORTS:
            return []
        group.insert(0, max(options, key=lambda other: scores[other]))
    return group
