"""Join lines that were cut at a wide word gap. Lengths are in core heights."""

from collections.abc import Sequence

import numpy as np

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


def join_across_word_gaps(tracks: Sequence[Track], maps: Maps) -> list[Track]:
    """Return the tracks, with those that only a word gap parts made one."""
    if not tracks:
        return []
    tracks = sorted(tracks, key=lambda track: track.y)
    table = np.array(
        [(t.left, t.right, t.y, t.core, t.reversed, t.ys[0], t.ys[-1]) for t in tracks]
    )
    following = {}
    for n, track in enumerate(tracks):
        first, last = np.searchsorted(
            table[:, 2], (track.y - 3 * track.core, track.y + 3 * track.core)
        )
        left, _, _, core, is_reversed, start, _ = table[first:last].T
        level = (
            (np.abs(start - track.ys[-1]) < 0.4 * track.core)
            & (left > track.right - 0.3 * track.core)
            & (left > track.left)
        )
        if not level.any():
            continue
        m = int(np.argmin(np.where(level, left, np.inf)))
        alike = abs(np.log(core[m] / track.core)) < SAME_SIZE and is_reversed[m] == track.reversed
        if (
            alike
            and left[m] - track.right < MAX_GAP * track.core
            and _is_word_gap(track, tracks[first + m], table, maps)
        ):
            following[n] = int(first + m)
    lines, continued = [], set(following.values())
    for n, track in enumerate(tracks):
        if n not in continued:
            parts = [track]
            while n in following:
                parts.append(tracks[n := following.pop(n)])
            lines.append(joined(parts) if len(parts) > 1 else track)
    return lines


def _is_word_gap(before: Track, after: Track, table: np.ndarray, maps: Maps) -> bool:
    """Return whether the gap between two tracks is no gutter: nothing is in it, and text closes it."""
    x, y, core = (before.right + after.left) / 2, float(before.ys[-1]), before.core
    row, cells = (
        min(int(y / STRIDE), len(maps.rule) - 1),
        slice(int(before.right / STRIDE), int(after.left / STRIDE) + 1),
    )
    if (
        max(
            maps.rule[max(row, 0), cells].max(initial=0),
            maps.picture[max(row, 0), cells].max(initial=0),
        )
        > 110
    ):
        return False
    first, last = np.searchsorted(table[:, 2], (y - 16 * core, y + 16 * core))
    near = table[first:last]
    near = near[(near[:, 1] > before.left) & (near[:, 0] < after.right)]
    ends = [_follow_gap(near, before, after, x, y, direction) for direction in (-1, 1)]
    lines, closed = 1 + sum(count for count, _ in ends), sum(is_closed for _, is_closed in ends)
    narrow = after.left - before.right < 2.5 * core
    return (closed == 2 and lines <= MAX_RIVER_LINES) or (closed == 1 and lines <= 1 + narrow)


def _follow_gap(
    near: np.ndarray, before: Track, after: Track, x: float, y: float, direction: int
) -> tuple[int, bool]:
    """Return through how many more lines a gap runs, and whether a line of the same text then closes it."""
    left, right, _, cores, is_reversed, start, end = near.T
    ys = start + (end - start) * np.clip((x - left) / (right - left), 0, 1)
    alike = (np.abs(np.log(cores / before.core)) < SAME_SIZE) & (is_reversed == before.reversed)
    for count in range(MAX_RIVER_LINES):
        away = (ys - y) * direction / before.core
        ahead = (away > LEADINGS[0]) & (away < LEADINGS[1])
        if not ahead.any():
            break
        row = ahead & (away < away[ahead].min() + 0.7)
        over = row & (left < before.right - before.core) & (right > after.left + before.core)
        if over.any():
            # A line of the same text is no wider than the two parts, or is centred over them.
            n = int(np.argmax(over))
            overhangs = (
                (before.left - left[n]) / before.core,
                (right[n] - after.right) / before.core,
            )
            fits = min(overhangs) < 1.5 or abs(overhangs[0] - overhangs[1]) < 1.5
            return count, bool(alike[n] and fits)
        if (
            not (row & alike & (right < after.left)).any()
            or not (row & alike & (left > before.right)).any()
        ):
            break
        y = float(ys[row].mean())
    else:
        count = MAX_RIVER_LINES
    return count, False
