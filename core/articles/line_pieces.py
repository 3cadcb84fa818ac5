"""Join the pieces of a line that was traced in parts, where a picture or a wide gap broke it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.document import Box
from core.recognize.reader import ReadLine
from core.segment.tracks import KNOTS, Track

# In core heights: how far apart the middles of one row's pieces may be, how far down the next row
# of a paragraph is at most, and how far a piece may reach past a ragged line over it.
SAME_ROW, NEXT_ROW, OVERHANG = 0.5, 2.6, 3.0
# The lines of a paragraph differ in size by less than this share.
SAME_SIZE = 0.15


def join_line_pieces(lines: Sequence[ReadLine], to_page: np.ndarray) -> list[ReadLine]:
    """Return the lines, with pieces that stand under one whole line of their size as one line.

    Pieces with several lines under them are left apart, as they may be the tops of columns.
    """
    by_height = sorted(range(len(lines)), key=lambda n: lines[n].track.y)
    ys = [lines[n].track.y for n in by_height]
    spans = np.array([(lines[n].track.left, lines[n].track.right) for n in by_height])

    def under(track: Track, y: float) -> list[int]:
        first, last = (bisect_left(ys, y + rows * track.core) for rows in (1, NEXT_ROW))
        overlaps = (spans[first:last, 0] < track.right) & (spans[first:last, 1] > track.left)
        return [by_height[first + n] for n in np.flatnonzero(overlaps).tolist()]

    joined = dict(enumerate(lines))
    for whole in (lines[n].track for n in by_height):
        pieces = sorted(under(whole, whole.y), key=lambda n: lines[n].track.left)
        tracks = [lines[n].track for n in pieces]
        if (
            len(pieces) > 1
            and all(joined.get(n) is lines[n] for n in pieces)
            and all(_is_piece(track, whole, tracks[0]) for track in tracks)
            and len(under(whole, tracks[0].y)) < 2
        ):
            line = _joined([joined.pop(n) for n in pieces], to_page)
            joined[pieces[0]] = line
    return [joined[n] for n in sorted(joined)]


def _is_piece(track: Track, whole: Track, first: Track) -> bool:
    return (
        abs(track.core / whole.core - 1) < SAME_SIZE
        and abs(track.y - first.y) < SAME_ROW * whole.core
        and track.left > whole.left - OVERHANG * whole.core
        and track.right < whole.right + OVERHANG * whole.core
        and track.reversed == whole.reversed
    )


def _joined(pieces: Sequence[ReadLine], to_page: np.ndarray) -> ReadLine:
    """Return pieces from left to right as one line, with the id and type of the longest."""
    tracks = [piece.track for piece in pieces]
    longest = max(pieces, key=lambda piece: piece.track.right - piece.track.left)
    left, right = tracks[0].left, max(track.right for track in tracks)
    xs = np.concatenate([np.linspace(track.left, track.right, KNOTS) for track in tracks])
    ys = np.interp(np.linspace(left, right, KNOTS), xs, np.concatenate([t.ys for t in tracks]))
    track = replace(longest.track, left=left, right=right, ys=ys)
    words = tuple(word for piece in pieces for word in piece.line.words)
    box = Box.around(piece.line.box for piece in pieces)
    line = replace(longest.line, words=words, box=box, band=track.band(to_page))
    return replace(longest, line=line, track=track)
