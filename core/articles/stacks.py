"""Lines into blocks: is the line below the next line of the same text?"""

from dataclasses import dataclass

import numpy as np

from core.articles import cues
from core.articles.perceptron import squash
from core.articles.sheet import Sheet, across, cover

# The widest leading that still makes a block, in core heights.
MAX_LEADING = 4.2
MIN_OVERLAP = 0.25


@dataclass(frozen=True)
class Pairs:
    upper: np.ndarray
    lower: np.ndarray
    gap: np.ndarray


def neighbours(sheet: Sheet) -> Pairs:
    """Lines that overlap sideways, with no other line between them."""
    order = np.argsort(sheet.y)
    ys = sheet.y[order]
    ends = np.searchsorted(ys, ys + (MAX_LEADING + 1) * sheet.core[order])
    starts = np.arange(1, len(ys) + 1)
    a = np.repeat(order, ends - starts)
    b = order[
        np.concatenate([np.arange(start, end) for start, end in zip(starts, ends, strict=True)])
    ]
    left, right = (
        np.maximum(sheet.left[a], sheet.left[b]),
        np.minimum(sheet.right[a], sheet.right[b]),
    )
    gap = sheet.y_at(b, (left + right) / 2) - sheet.y_at(a, (left + right) / 2)
    smaller = np.minimum(sheet.core[a], sheet.core[b])
    near = (
        (right - left > MIN_OVERLAP * np.minimum(sheet.width[a], sheet.width[b]))
        & (gap > smaller)
        & (gap < MAX_LEADING * sheet.core[a])
    )
    a, b, gap, smaller = a[near], b[near], gap[near], smaller[near]
    nearest = (gap < _least(a, gap, len(ys))[a] + smaller) & (
        gap < _least(b, gap, len(ys))[b] + smaller
    )
    return Pairs(a[nearest], b[nearest], gap[nearest])


def _least(index: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    least = np.full(count, np.inf)
    np.minimum.at(least, index, values)
    return least


def features(sheet: Sheet, pairs: Pairs) -> np.ndarray:
    a, b, gap, count = pairs.upper, pairs.lower, pairs.gap, len(sheet.y)
    if not len(a):
        return np.zeros((0, 1))
    core = (sheet.core[a] + sheet.core[b]) / 2
    ordinary = np.abs(sheet.size[a]) + np.abs(sheet.size[b]) < 0.25
    leading = np.median((gap / core)[ordinary]) if ordinary.any() else 2.0
    above, below = np.arange(count), np.arange(count)
    above[b], below[a] = a, b
    gap_above, gap_below = _least(b, gap, count)[a], _least(a, gap, count)[b]
    maps, drawn = sheet.layout, []
    lefts, rights = (
        np.maximum(sheet.left[a], sheet.left[b]),
        np.minimum(sheet.right[a], sheet.right[b]),
    )
    tops = sheet.y_at(a, (lefts + rights) / 2)
    for left, right, top, step, c in np.column_stack([lefts, rights, tops, gap, core]).tolist():
        drawn.append(
            (
                across(maps.rule, left, top + 0.35 * step, right, top + 0.65 * step),
                cover(maps.picture, left, top - 2.2 * c, right, top - 1.6 * c),
            )
        )

    def differences(first: np.ndarray, second: np.ndarray) -> list[np.ndarray]:
        edges = [(side[second] - side[first]) / core for side in (sheet.left, sheet.right)]
        style = [
            v[second] - v[first] for v in (sheet.size, sheet.weight, sheet.advance, sheet.paper)
        ]
        return [
            *map(squash, edges),
            squash((edges[0] + edges[1]) / 2),
            *(np.tanh(3 * v) for v in style),
        ]

    def own(n: np.ndarray) -> list[np.ndarray]:
        words = [
            sheet.cues[name][n]
            for name in ("ends", "dateline", "place", "byline", "bullet", "digits")
        ]
        return [
            sheet.size[n],
            sheet.weight[n],
            sheet.paper[n],
            sheet.reversed[n],
            np.log(sheet.width[n] / core),
            *words,
        ]

    return np.column_stack(
        [
            gap / core,
            np.tanh(3 * np.log(gap / core / leading)),
            *(
                np.tanh(4 * np.log(gap / np.where(np.isfinite(other), other, gap)))
                for other in (gap_above, gap_below)
            ),
            np.isfinite(gap_above),
            np.isfinite(gap_below),
            np.bincount(a, minlength=count)[a] > 1,
            np.bincount(b, minlength=count)[b] > 1,
            *differences(a, b),
            *differences(above[a], a),
            *differences(b, below[b]),
            *own(a),
            *own(b),
            np.array(drawn),
            sheet.opens[b],
            cues.affinity(
                sheet.language, [sheet.lasts[n] for n in a], [sheet.firsts[n] for n in b]
            ),
        ]
    )


def chains(
    count: int, firsts: np.ndarray, seconds: np.ndarray, scores: np.ndarray, threshold: float
) -> list[list[int]]:
    """Join items into chains, best link first, so that none has two successors or lies on a loop."""
    chain_of = [[n] for n in range(count)]
    for n in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > threshold)].tolist():
        head, tail = chain_of[firsts[n]], chain_of[seconds[n]]
        if head is not tail and head[-1] == firsts[n] and tail[0] == seconds[n]:
            head += tail
            for item in tail:
                chain_of[item] = head
    return [chain for n, chain in enumerate(chain_of) if chain[0] == n]
