"""Split lines that were traced across a gutter, as neighbouring headlines a word gap apart can be."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from core.segment.maps import STRIDE, Maps
from core.segment.tracks import Track
from core.segment.word_gaps import LEADINGS, SAME_SIZE

# In core heights: the least length of a part, and the least blank between two.
MIN_PART, MIN_GAP = 4.0, 0.2
# Type this much larger than the page's usual is a heading.
HEADING = 1.3
# The level of the rule map at which a rule is there.
RULED = 120
# A line may span a gutter if it is this many times as long as the page's usual line.
SPANNING = 1.5
# A gutter is wider than this, and this many times as wide as most of the line's word gaps.
MIN_GUTTER, GUTTER_TO_WORD_GAP = 0.8, 1.8
# It ends where this many lines begin, within this distance above or below.
MIN_COLUMN_LINES, COLUMN_REACH = 3, 30


def split_at_gutters(tracks: Sequence[Track], maps: Maps, working: np.ndarray) -> list[Track]:
    """Return the tracks, cut wherever a gutter or a rule runs through one."""
    if not tracks:
        return []
    tracks = sorted(tracks, key=lambda track: track.y)
    table = np.array([(t.left, t.right, t.y, t.core) for t in tracks])
    usual, split = float(np.median(table[:, 3])), []
    widths = table[:, 1] - table[:, 0]
    column = float(np.quantile(widths, 0.5, weights=widths, method="inverted_cdf"))
    for track in tracks:
        cuts = []
        if track.right - track.left > 2 * MIN_PART * track.core:
            is_heading = track.core > HEADING * usual
            places = [
                *_between_neighbours(track, table, is_heading),
                *_at_rules(track, maps, is_heading),
            ]
            if track.core < (1 + SAME_SIZE) * usual:
                places += _at_column_edges(track, table, working, column)
            cuts = sorted({gap for x in places if (gap := _blank_at(track, x, working))})
        edges = [(track.left, track.left), *cuts, (track.right, track.right)]
        split += (
            [track.between(a[1], b[0]) for a, b in pairwise(edges) if b[0] - a[1] > track.core]
            if cuts
            else [track]
        )
    return split


def _between_neighbours(track: Track, table: np.ndarray, is_heading: bool) -> list[float]:
    """Return each x where like lines over and under the track have a gap. A heading needs one side only."""
    sides = []
    for reach in (np.multiply(LEADINGS, track.core), -np.multiply(LEADINGS[::-1], track.core)):
        first, last = np.searchsorted(table[:, 2], track.y + reach)
        row = [
            (left, right)
            for left, right, _, core in table[first:last].tolist()
            if right > track.left
            and left < track.right
            and right - left > MIN_PART * core
            and abs(core / track.core - 1) < SAME_SIZE
        ]
        sides.append([(a[1], b[0]) for a, b in pairwise(sorted(row)) if b[0] > a[1]])
    if is_heading:
        return [
            x
            for gap in sides[0] + sides[1]
            for x in (gap[0] + 0.2 * track.core, gap[1] - 0.2 * track.core)
            if gap[1] - gap[0] < 1.2 * track.core
        ]
    shared = [(max(a[0], b[0]), min(a[1], b[1])) for a in sides[0] for b in sides[1]]
    return [(left + right) / 2 for left, right in shared if right - left > 0.6 * track.core]


def _at_column_edges(
    track: Track, table: np.ndarray, working: np.ndarray, column: float
) -> list[float]:
    """Return each x where a long line of body text has a very wide gap that ends at a column's edge.

    Columns that are one or two lines deep, as they are over a picture, show no gutter of their own.
    """
    if track.right - track.left < SPANNING * column:
        return []
    starts, ends = _gaps(track, working)
    if len(starts) < 4:
        return []
    widths = ends - starts
    least = max(
        MIN_GUTTER * track.core, GUTTER_TO_WORD_GAP * np.sort(widths)[len(widths) * 3 // 4 - 1]
    )
    near = table[np.abs(table[:, 2] - track.y) < COLUMN_REACH * track.core]
    near = near[near[:, 1] - near[:, 0] > MIN_PART * near[:, 3]]
    return [
        (start + end) / 2
        for start, end in zip(starts[widths > least], ends[widths > least], strict=True)
        if np.count_nonzero(np.abs(near[:, 0] - end) < 0.7 * near[:, 3]) >= MIN_COLUMN_LINES
    ]


def _gaps(track: Track, working: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the first x of each blank stretch within a line, and the first x after it."""
    xs = np.arange(int(track.left), min(int(track.right), working.shape[1]))
    rows = track.y_at(xs) + track.core * np.linspace(-0.55, 0.45, 12)[:, None]
    core = working[rows.astype(int).clip(0, len(working) - 1), xs]
    darkest = (255 - core if track.reversed else core).min(axis=0)
    inked = xs[darkest < (int(darkest.min()) + int(darkest.max())) / 2]
    is_gap = np.diff(inked) > 1 + MIN_GAP * track.core / 2
    return inked[:-1][is_gap] + 1, inked[1:][is_gap]


def _at_rules(track: Track, maps: Maps, is_heading: bool) -> list[float]:
    """Return each x where an upright rule passes the track on both sides."""
    first, last = int(track.left / STRIDE), int(track.right / STRIDE)
    top, bottom = (
        int((track.y + n * track.core) / STRIDE) for n in ((-1, 1) if is_heading else (-2, 2))
    )
    cells = maps.rule[max(top, 0) : bottom + 1, first:last]
    if not cells.size or cells.max() < RULED:
        return []
    return ((np.flatnonzero(cells.mean(axis=0) > RULED) + first + 0.5) * STRIDE).tolist()


def _blank_at(track: Track, x: float, working: np.ndarray) -> tuple[float, float] | None:
    """Return the ends of the gap in the shirorekha at x, which a thin rule may run through."""
    core = track.core
    if not track.left + MIN_PART * core < x < track.right - MIN_PART * core:
        return None
    y, left = float(track.y_at(np.array(x))), int(x - 3 * core)
    window = working[
        max(0, int(y - 0.6 * core)) : int(y + 0.5 * core) + 1, left : int(x + 3 * core)
    ]
    darkest = (255 - window if track.reversed else window).min(axis=0)
    blank = darkest > (int(darkest.min()) + int(darkest.max())) / 2
    blank[1:-1] |= np.convolve(blank, [1, 1, 0, 1, 1], "same")[1:-1] >= 3
    at = int(x) - left
    if not blank[at] or blank[:at].all() or blank[at:].all():
        return None
    start, end = at - int(np.argmin(blank[at::-1])) + 1, at + int(np.argmin(blank[at:]))
    return (left + start, left + end) if end - start >= MIN_GAP * core else None
