"""Handwriting runs across the page in one column, however wide the gaps between its words."""

from collections.abc import Sequence

import numpy as np

from core.segment.tracks import Track, joined

# In core heights: parts of one line meet within this, and overlap by no more.
DRIFT, OVERLAP = 0.9, 2.0


def whole_lines(tracks: Sequence[Track]) -> list[Track]:
    """Return the tracks joined into whole lines, from top to bottom."""
    lines: list[list[Track]] = []
    for track in sorted(tracks, key=lambda track: track.left):
        offsets = [
            abs(line[-1].ys[-1] - track.ys[0]) / track.core
            if line[-1].right < min(track.left + OVERLAP * track.core, track.right)
            else np.inf
            for line in lines
        ]
        if offsets and min(offsets) < DRIFT:
            lines[int(np.argmin(offsets))].append(track)
        else:
            lines.append([track])
    return sorted(map(joined, lines), key=lambda track: track.y)
