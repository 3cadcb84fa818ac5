"""Join the pieces of a line that was traced in parts, where a picture or a wide gap broke it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.document import Box
from core.recognize.reader import ReadLine
from core.runs import pairs_in_ranges
from core.segment.tracks import Track
from core.segment.tracks import joined as joined_track

# In core heights: how far apart the middles of one row's pieces may be, how far down the next row
# of a paragraph is at most, and how far a piece may reach past a ragged line over it.
SAME_ROW, NEXT_ROW, OVERHANG = 0.5, 2.6, 3.0
# The lines of a paragraph differ in size by less than this share.
SAME_SIZE = 0.15


def join_line_pieces(lines: Sequence[ReadLine], to_page: np.ndarray) -> list[ReadLine]:
    """Return the lines, with pieces that stand under one whole line of their size as one line.

    Pieces with several lines under them are left apart, as they may be the tops of columns.
    """
    places = np.array([(t.left, t.right, t.y, t.core) for t in (read.track for read in lines)])
    places = places.reshape(-1, 4)
    by_height = np.argsort(places[:, 2], kind="stable")
    lefts, rights, ys, cores = places[by_height].T

    def under(wholes: np.ndarray, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pair each whole line with the lines in its column that are in the row under a height."""
        starts, ends = (ys.searchsorted(levels + rows * cores[wholes]) for rows in (1, NEXT_ROW))
        owners, lower = pairs_in_ranges(starts, ends)
        upper = wholes[owners]
        overlaps = (lefts[lower] < rights[upper]) & (rights[lower] > lefts[upper])
        return upper[overlaps], by_height[lower[overlaps]]

    upper, lower = under(np.arange(len(lines)), ys)
    joined = dict(enumerate(lines))
    for place in np.flatnonzero(np.bincount(upper) > 1).tolist():
        whole = lines[by_height[place]].track
        own = lower[slice(*upper.searchsorted([place, place + 1]))]
        pieces = sorted(own.tolist(), key=lambda n: lines[n].track.left)
        tracks = [lines[n].track for n in pieces]
        if (
            all(joined.get(n) is lines[n] for n in pieces)
            and all(_is_piece(track, whole, tracks[0]) for track in tracks)
            and len(under(np.array([place]), np.array([tracks[0].y]))[1]) < 2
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
    track = replace(joined_track(tracks), core=longest.track.core)
    words = tuple(word for piece in pieces for word in piece.line.words)
    box = Box.around(piece.line.box for piece in pieces)
    line = replace(longest.line, words=words, box=box, band=track.band(to_page))
    return replace(longest, line=line, track=track)
