"""Headlines and nameplates, which the network sees whole only on a shrunken page."""

from collections.abc import Sequence

import numpy as np

from core.segment.tracks import Track

# In working pixels: the pass over the shrunken page decides on type with a core above this.
LARGE_CORE = 48.0
# A fine line that has this share of a large line's size is the same type.
SAME_TYPE = 0.6
# It gives way if this share of its length lies on large lines.
MIN_COVER = 0.6
# A box of small print can look like large type when it is shrunk. It is small print
# if small lines cover this share of it.
MAX_SMALL_PRINT = 0.15


def with_large_type(fine: Sequence[Track], coarse: Sequence[Track]) -> list[Track]:
    """Return the lines of both passes, each printed line once. Both are in working pixels.

    `fine` is from the page at the working scale, and `coarse` from the shrunken page.
    """
    left, right, y, core = np.reshape([(t.left, t.right, t.y, t.core) for t in fine], (-1, 4)).T
    # Each large line, with the length of each fine line of its type that lies on it.
    large = []
    for track in (track for track in coarse if track.core > LARGE_CORE):
        lengths = np.maximum(np.minimum(right, track.right) - np.maximum(left, track.left), 0)
        lengths *= np.abs(track.y_at((left + right) / 2) - y) < track.core / 2
        is_same = core > SAME_TYPE * track.core
        small_print = (lengths * core)[~is_same].sum() / (track.right - track.left) / track.core
        if small_print < MAX_SMALL_PRINT:
            large.append((track, lengths * is_same))
    is_covered = sum(lengths for _, lengths in large) > MIN_COVER * (right - left)
    # Where the shrunken page showed only a piece of a line, the whole line stands.
    large = [(t, lengths) for t, lengths in large if not (lengths[~is_covered] > t.core).any()]
    gives_way = is_covered & (sum(lengths for _, lengths in large) > 0)
    stays = [track for track, goes in zip(fine, gives_way, strict=True) if not goes]
    return stays + [track for track, _ in large]
