"""Notice a single line that a fold, a smear or a stain has made illegible among legible ones."""

from collections import defaultdict
from collections.abc import Sequence

import cv2
import numpy as np

from core.segment.blocks import SAME_SIZE, group_into_blocks
from core.segment.layout import Layout
from core.segment.maps import STRIDE
from core.segment.tracks import Track

# In core heights: a line beside a lost one is this long, and the line beyond it keeps this
# close to its margins.
MIN_LENGTH, MAX_OFFSET = 12, 3
# They are two of the column's leadings apart, to within this share.
LEADING_TOLERANCE = 0.12
# The lost line's place has at least this share of their ink, along most of its length.
MIN_INK = 0.55
_PIECES = 8


def lacks_a_line(working: np.ndarray, layout: Layout, read: Sequence[Track]) -> bool:
    """Return whether a column of the lines that were read has an inked gap of one line."""
    if len(read) < 3:
        return False
    left, right, y, core = np.array([(t.left, t.right, t.y, t.core) for t in read]).T
    blocks: dict[int, list[int]] = defaultdict(list)
    for n, block in enumerate(group_into_blocks(read)):
        blocks[block].append(n)
    for lines in blocks.values():
        lines.sort(key=y.__getitem__)
        for last, before in ((lines[-1], lines[-2]), (lines[0], lines[1])) if lines[1:] else ():
            if right[last] - left[last] < MIN_LENGTH * core[last]:
                continue
            leading = y[last] - y[before]
            in_column = (left < right[last]) & (right > left[last])
            leadings = (y - y[last]) / (leading or np.inf)
            is_beyond_gap = (
                (np.abs(leadings - 2) < 2 * LEADING_TOLERANCE)
                & (np.abs(np.log(core / core[last])) < SAME_SIZE)
                & (np.abs(left - left[last]) < MAX_OFFSET * core)
                & (right < right[last] + MAX_OFFSET * core)
            )
            is_empty = not (in_column & (np.abs(leadings - 1) < 0.6)).any()
            if is_empty and is_beyond_gap.any() and _is_inked(working, layout, read[last], leading):
                return True
    return False


def _is_inked(working: np.ndarray, layout: Layout, track: Track, shift: float) -> bool:
    """Return whether the place at this distance below a line has ink that is no rule or picture."""
    xs = np.arange(track.left, track.right, dtype=np.float32)
    rows = track.y_at(xs) + np.linspace(-0.7, 0.7, 9)[:, None] * track.core
    map_x = np.broadcast_to(xs, rows.shape)

    def sample(image: np.ndarray, down: float, stride: int = 1) -> np.ndarray:
        across, along = (np.asarray(at / stride, np.float32) for at in (map_x, rows + down))
        return cv2.remap(image, across, along, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    if sample(layout.picture, shift, STRIDE).mean() > 64:
        return False
    line, gap = sample(working, 0), sample(working, shift)
    paper = np.percentile(line, 90)
    # The median row leaves out a rule, which darkens only one or two of the rows.
    ink = [paper - np.median(piece.mean(axis=1)) for piece in np.array_split(gap, _PIECES, axis=1)]
    return bool(np.median(ink) > MIN_INK * (paper - line.mean()))
