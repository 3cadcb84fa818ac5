"""The best thread through a story's blocks: its headline, and then its running text in order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from msgspec import Struct

from core.articles.networks import Part, Predictions

BEAM = 6
# The least log probability of a link, which is also that of one between blocks that are no neighbours.
UNLIKELY_LINK = -10.0
# A link's log probability counts this much beside that of a block's being a headline or text.
LINK_WEIGHT = 0.8


class Thread(Struct, frozen=True):
    """Indexes of blocks. `gain` is in log odds, against none of them being in a thread."""

    headline: tuple[int, ...] = ()
    body: tuple[int, ...] = ()
    gain: float = 0.0

    @property
    def blocks(self) -> tuple[int, ...]:
        return self.headline + self.body


# An unfinished thread: the log probability of its blocks and links, its headline, and its body.
_Path = tuple[float, tuple[int, ...], tuple[int, ...]]


class ThreadFinder:
    """Finds threads on one page, by beam search."""

    def __init__(self, predictions: Predictions) -> None:
        pairs, part = predictions.pairs, predictions.part
        ends, starts = (
            LINK_WEIGHT * np.maximum(chances, UNLIKELY_LINK / 2)
            for chances in (predictions.is_last, predictions.is_first)
        )
        links = LINK_WEIGHT * np.maximum(predictions.follows + predictions.precedes, UNLIKELY_LINK)
        keys = zip(pairs.source.tolist(), pairs.target.tolist(), strict=True)
        self._links = dict(zip(keys, links.tolist(), strict=True))
        self._as_headline, self._as_body = (
            part[:, Part.HEADLINE].tolist(),
            part[:, Part.BODY].tolist(),
        )
        self._successors: defaultdict[int, list[int]] = defaultdict(list)
        likely = np.argsort(-links)[: np.count_nonzero(links > LINK_WEIGHT * UNLIKELY_LINK)]
        for source, target in np.column_stack([pairs.source, pairs.target])[likely].tolist():
            self._successors[source].append(target)
        self._ends, self._starts = ends.tolist(), starts.tolist()
        self._aside = (
            np.logaddexp.reduce(part[:, Part.BODY + 1 :], axis=1) + ends + starts
        ).tolist()

    def best(self, members: Sequence[int]) -> Thread:
        """Return the best thread through these blocks of text. It has at least one block of body."""
        best: Thread | None = None
        beam: list[_Path] = [(0.0, (), ())]
        while beam:
            longer = [path for shorter in beam for path in self._extend(shorter, members)]
            longer.sort(reverse=True)
            beam, likely = longer[:BEAM], [path for path in longer if path[2]][: 2 * BEAM]
            finished = max(map(self._finish, likely), key=_gain, default=None)
            if finished is None or (best and finished.gain < best.gain + UNLIKELY_LINK):
                break
            best = max(best or finished, finished, key=_gain)
        return best or Thread()

    def greedy(self, members: Sequence[int]) -> Thread:
        """Return the thread through all of these blocks that takes the likeliest link at each step."""
        # Where no link leads on, the block that is likeliest to start a thread comes next.
        waiting = dict.fromkeys(sorted(members, key=lambda block: -self._starts[block]))
        path: _Path = (0.0, (), ())
        successors: list[int] = []
        while waiting:
            block = next(block for block in chain(successors, waiting) if block in waiting)
            del waiting[block]
            # A thread must end on a block of body.
            path = max(way for way in self._extend(path, [block]) if waiting or way[2])
            successors = self._successors[block]
        return self._finish(path)

    def _extend(self, path: _Path, members: Sequence[int]) -> Iterator[_Path]:
        score, headline, body = path
        taken = headline + body
        for block in members:
            if block in taken:
                continue
            unlinked = LINK_WEIGHT * UNLIKELY_LINK
            step = self._links.get((taken[-1], block), unlinked) if taken else self._starts[block]
            yield score + step + self._as_body[block], headline, (*body, block)
            if not body:
                yield score + step + self._as_headline[block], (*headline, block), ()

    def _finish(self, path: _Path) -> Thread:
        score, headline, body = path
        aside = sum(map(self._aside.__getitem__, headline + body))
        return Thread(headline, body, score + self._ends[body[-1]] - aside)


def _gain(thread: Thread) -> float:
    return thread.gain
