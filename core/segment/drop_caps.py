"""Drop caps that the network took for part of the lines beside them. Lengths are in core heights."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from core.segment.maps import STRIDE, Maps
from core.segment.tracks import KNOTS, Track

# The least and greatest indent of the lines beside a cap, and the distance between them.
INDENTS, LEADINGS = (0.8, 7.0), (1.3, 2.8)
# A cap is this many lines deep.
DEPTHS = (2, 3)
# The cap makes the lines beside it seem larger, by up to this log ratio.
SAME_SIZE = 0.35
# A line is read with a margin, which must not reach the cap.
CLEARANCE = 0.7
# No letter of the text itself is this tall, with all its marks, or has strokes this thick.
MIN_HEIGHT, THICK = 2.3, 0.3


def add_drop_caps(tracks: Sequence[Track], maps: Maps, working: np.ndarray) -> list[Track]:
    """Return the tracks with one more for each drop cap, and the lines beside it moved clear.

    A cap is looked for in each notch: two or three lines, the top one indented, over one that is not.
    """
    found = sorted(tracks, key=_level)
    table = np.array([(t.left, t.right, _level(t), t.core) for t in found]).reshape(-1, 4)
    caps: list[Track] = []
    for under in list(found):
        beside = _lines_in_notch(table, under)
        if len(beside) in DEPTHS and (
            cap := _find_cap([found[n] for n in beside], under, maps, working)
        ):
            if any(_is_same(cap, other) for other in (*found, *caps)):
                continue
            for n in (
                n for n in beside if _level(found[n]) < cap.y + cap.core / 2 + 0.5 * under.core
            ):
                start = max(found[n].left, cap.right + CLEARANCE * under.core)
                level = replace(found[n].with_level_start(), core=under.core)
                found[n] = level.between(start, found[n].right)
            caps.append(cap)
    return found + caps


def _level(track: Track) -> float:
    """Return a line's y a little way along it, as a cap bends its start."""
    return float(track.ys[2])


def _is_same(cap: Track, other: Track) -> bool:
    return (
        other.core > 0.6 * cap.core and abs(other.left - cap.left) + abs(other.y - cap.y) < cap.core
    )


def _lines_in_notch(table: np.ndarray, under: Track) -> list[int]:
    """Return the lines straight over this one, from the bottom up to the last that is indented."""
    y, core = _level(under), under.core
    first, last = np.searchsorted(table[:, 2], (y - 4 * LEADINGS[1] * core, y))
    lines: list[int] = []
    for n, (left, right, level, size) in reversed(
        list(enumerate(table[first:last].tolist(), first))
    ):
        if (
            -0.5 < (left - under.left) / core < INDENTS[1]
            and right > left + 8 * core
            and LEADINGS[0] < (y - level) / core < LEADINGS[1]
            and abs(np.log(size / core)) < SAME_SIZE
        ):
            lines.append(n)
            y = level
    lines = lines[: max(DEPTHS)]
    while lines and table[lines[-1], 0] - under.left < INDENTS[0] * core:
        lines.pop()
    return lines


def _find_cap(beside: list[Track], under: Track, maps: Maps, working: np.ndarray) -> Track | None:
    """Return a track for the large, thick letter in a notch, if there is one."""
    core = under.core
    x0, x1 = max(0, int(under.left - core)), int(max(t.left for t in beside) + 2.5 * core)
    y0, y1 = max(0, int(_level(beside[-1]) - 3 * core)), int(_level(under) - 0.6 * core)
    window = working[y0:y1, x0:x1]
    cells = maps.picture[y0 // STRIDE : y1 // STRIDE, x0 // STRIDE : x1 // STRIDE]
    if not cells.size or cells.mean() > 64:
        return None
    ink = cv2.threshold(window, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(ink)
    for n, (x, y, _, height, _) in enumerate(stats.tolist()[1:], 1):
        if height < MIN_HEIGHT * core or not x or not y:
            continue
        # Words that touch the cap have thinner strokes.
        own = (pieces == n).view(np.uint8)
        thick = cv2.morphologyEx(own, cv2.MORPH_OPEN, np.ones((round(THICK * core),) * 2, np.uint8))
        left, _, reach, _ = cv2.boundingRect(thick)
        width = left + reach - x
        if 0.5 < width / height < 2 and 0.2 < own[:, x : x + width].sum() / (width * height) < 0.7:
            # Its core runs from the shirorekha, the first full row, down.
            rows = own[y : y + height, x : x + width].sum(axis=1)
            head = y + int(np.argmax(rows >= 0.75 * rows.max()))
            size = min(y + height, _level(beside[0]) - y0 + 0.7 * core) - head
            if size > 1.5 * core:
                return Track(x0 + x, x0 + x + width, np.full(KNOTS, y0 + head + size / 2), size)
    return None
