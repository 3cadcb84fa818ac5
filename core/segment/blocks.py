"""Group lines into rough blocks, whose language and legibility are judged together.

The article assembler makes finer blocks of its own, once the lines have been read.
"""

from collections.abc import Sequence

import numpy as np

from core.runs import pairs_in_ranges
from core.segment.tracks import Track

# In core heights: the next line of a block is no further down than this.
MAX_LEADING = 3.2
# The lines of a block differ in size by less than this log ratio.
SAME_SIZE = 0.25
# They share at least this much of the longer one's width, unless they begin at the same edge.
MIN_OVERLAP = 0.5


def group_into_blocks(tracks: Sequence[Track]) -> list[int]:
    """Return a block number for each track. Lines of one size that stand in a column share one."""
    order = sorted(range(len(tracks)), key=lambda n: tracks[n].y)
    table = np.array([(t.left, t.right, t.y, t.core) for t in map(tracks.__getitem__, order)])
    left, right, y, core = table.reshape(-1, 4).T
    # Every pair of a line and one that is less than a leading above it.
    first_near = np.searchsorted(y, y - MAX_LEADING * core)
    lower, upper = pairs_in_ranges(first_near, np.arange(len(order)))
    overlap = np.minimum(right[upper], right[lower]) - np.maximum(left[upper], left[lower])
    longer = np.maximum((right - left)[upper], (right - left)[lower])
    is_flush = np.abs(left[upper] - left[lower]) < core[lower]
    same_size = np.abs(np.log(core[upper] / core[lower])) < SAME_SIZE
    linked = same_size & ((overlap > MIN_OVERLAP * longer) | is_flush)
    blocks = list(range(len(tracks)))
    for above, below in zip(upper[linked].tolist(), lower[linked].tolist(), strict=True):
        blocks[order[below]] = blocks[order[above]]
    return blocks
