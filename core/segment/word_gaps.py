"""Join lines that were cut at a wide word gap. Lengths are in core heights."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.runs import begins_run, pairs_in_ranges
from core.segment.maps import STRIDE, Maps
from core.segment.tracks import Track, joined

# Justified word gaps can be wider than a gutter, and can line up for a few lines, as a river.
# A gap is a gutter only if it runs through more lines than this, or is open at its ends.
MAX_RIVER_LINES = 4
# No word gap is wider than this.
MAX_GAP = 9.0
# Lines of one text differ in size by less than this log ratio.
SAME_SIZE = 0.17
# The least and greatest distance from one line of a text to the next.
LEADINGS = (1.3, 3.6)
# A rule or a picture of this level in a gap makes it a gutter.
IN_THE_WAY = 110


class _Table(NamedTuple):
    """A value for each track, from top to bottom. `start` and `end` are the y of its two ends."""

    left: np.ndarray
    right: np.ndarray
    y: np.ndarray
    core: np.ndarray
    is_reversed: np.ndarray
    start: np.ndarray
    end: np.ndarray

    def pairs_within(self, ys: np.ndarray, reach: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the pairs of a place in `ys` and a track whose y is within its reach."""
        return pairs_in_ranges(*np.searchsorted(self.y, (ys - reach, ys + reach)))

    def are_alike(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """Return whether each pair of tracks could be lines of one text."""
        is_same_size = np.abs(np.log(self.core[other] / self.core[one])) < SAME_SIZE
        return is_same_size & (self.is_reversed[one] == self.is_reversed[other])


def join_across_word_gaps(tracks: Sequence[Track], maps: Maps) -> list[Track]:
    """Return the tracks, with those that only a word gap parts made one."""
    if not tracks:
        return []
    tracks = sorted(tracks, key=lambda track: track.y)
    rows = [(t.left, t.right, t.y, t.core, t.reversed, t.ys[0], t.ys[-1]) for t in tracks]
    table = _Table(*np.array(rows).T.copy())
    before, after = _neighbours(table)
    is_closed = _is_closed_by_text(table, before, after)
    following = {
        n: m
        for n, m in zip(before[is_closed].tolist(), after[is_closed].tolist(), strict=True)
        if _is_empty(tracks[n], tracks[m], maps)
    }
    lines, continued = [], set(following.values())
    for n, track in enumerate(tracks):
        if n not in continued:
            parts = [track]
            while n in following:
                parts.append(tracks[n := following.pop(n)])
            lines.append(joined(parts) if len(parts) > 1 else track)
    return lines


def _neighbours(table: _Table) -> tuple[np.ndarray, np.ndarray]:
    """Return the tracks before and after each gap that is narrow enough to be a word gap."""
    left, right, core = table.left, table.right, table.core
    n, m = table.pairs_within(table.y, 3 * core)
    is_level = np.abs(table.start[m] - table.end[n]) < 0.4 * core[n]
    follows = is_level & (left[m] > np.maximum(right - 0.3 * core, left)[n])
    order = np.lexsort((left[m[follows]], n[follows]))
    n, m = n[follows][order], m[follows][order]
    is_near = begins_run(n) & table.are_alike(n, m) & (left[m] - right[n] < MAX_GAP * core[n])
    return n[is_near], m[is_near]


def _is_empty(before: Track, after: Track, maps: Maps) -> bool:
    """Return whether no rule or picture lies in the gap between two tracks."""
    row = max(0, min(int(before.ys[-1] / STRIDE), len(maps.rule) - 1))
    cells = np.s_[row, int(before.right / STRIDE) : int(after.left / STRIDE) + 1]
    return all(plane[cells].max(initial=0) <= IN_THE_WAY for plane in (maps.rule, maps.picture))


def _is_closed_by_text(table: _Table, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Return whether each gap is no gutter, because text above or below soon closes it."""
    core = table.core[before]
    gaps, near = table.pairs_within(table.end[before], 16 * core)
    overlaps = table.right[near] > table.left[before][gaps]
    overlaps &= table.left[near] < table.right[after][gaps]
    (lines_up, closed_up), (lines_down, closed_down) = (
        _follow_gaps(table, before, after, gaps[overlaps], near[overlaps], direction)
        for direction in (-1, 1)
    )
    is_narrow = table.left[after] - table.right[before] < 2.5 * core
    most_lines = np.where(closed_up & closed_down, MAX_RIVER_LINES, 1 + is_narrow)
    return (closed_up | closed_down) & (1 + lines_up + lines_down <= most_lines)


def _follow_gaps(
    table: _Table,
    before: np.ndarray,
    after: np.ndarray,
    gaps: np.ndarray,
    near: np.ndarray,
    direction: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Return through how many more lines each gap runs, and whether a line of its text then closes it.

    `gaps` and `near` are pairs of a gap's number and a track that lies above or below that gap.
    """
    first, second = before[gaps], after[gaps]
    left, right, core = table.left[near], table.right[near], table.core[first]
    gap_left, gap_right = table.right[first], table.left[second]
    along = np.clip(((gap_left + gap_right) / 2 - left) / (right - left), 0, 1)
    ys = table.start[near] + (table.end - table.start)[near] * along
    is_alike = table.are_alike(first, near)
    spans = (left < gap_left - core) & (right > gap_right + core)
    # A line of the same text is no wider than the two parts, or is centred over them.
    overhangs = np.array([table.left[first] - left, right - table.right[second]]) / core
    fits = is_alike & ((overhangs.min(axis=0) < 1.5) | (np.ptp(overhangs, axis=0) < 1.5))

    def count(chosen: np.ndarray) -> np.ndarray:
        return np.bincount(gaps[chosen], minlength=len(before))

    y, lines = table.end[before], np.zeros(len(before), int)
    is_open, is_closed = np.ones(len(before), bool), np.zeros(len(before), bool)
    for _ in range(MAX_RIVER_LINES):
        away = (ys - y[gaps]) * direction / core
        ahead = is_open[gaps] & (away > LEADINGS[0]) & (away < LEADINGS[1])
        np.minimum.at(nearest := np.full(len(before), np.inf), gaps[ahead], away[ahead])
        row = ahead & (away < nearest[gaps] + 0.7)
        closers = np.flatnonzero(row & spans)
        closers = closers[begins_run(gaps[closers])]
        is_closed[gaps[closers]] = fits[closers]
        is_open = count(row & is_alike & (right < gap_right)) > 0
        is_open &= count(row & is_alike & (left > gap_left)) > 0
        is_open[gaps[closers]] = False
        lines += is_open
        y = np.bincount(gaps[row], ys[row], len(before)) / np.maximum(count(row), 1)
    return lines, is_closed
