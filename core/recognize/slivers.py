"""Find the sliver of a facing page or a neighbouring story that the edge of the image cuts through."""

import math
from collections.abc import Sequence

import numpy as np

from core.languages.lexicon import tokens
from core.preprocess import Prepared
from core.recognize import strips
from core.recognize.decode import decode
from core.recognize.labelled_strips import LabelledStrip

# A sliver has at least this many lines, and is narrower than this share of the page's usual line.
MIN_LINES, MAX_WIDTH = 3, 0.6
# Of its lines, at least this share reach the edge, and this share have a letter cut by it.
MIN_REACHING, MIN_CUT = 0.6, 0.4
# One of them reads with this confidence, or it is no text but a pattern or show-through.
LEGIBLE = 0.7
# In core heights: a block that is wider than this may be a whole column, cropped a little tightly.
# It is a sliver only if this share of the words at the edge are broken.
MIN_COLUMN, MIN_BROKEN = 11, 0.3


def find_slivers(page: Prepared, blocks: Sequence[Sequence[LabelledStrip]]) -> list[LabelledStrip]:
    """Return the strips of every sliver, with the headings that are cut along with it."""
    labelled = [strip for block in blocks for strip in block]
    if not labelled:
        return []
    widths = np.array([strip.track.right - strip.track.left for strip in labelled])
    usual = np.quantile(widths, 0.5, weights=widths, method="inverted_cdf")
    slivers: dict[int, LabelledStrip] = {}
    for block in blocks:
        left, right = min(s.track.left for s in block), max(s.track.right for s in block)
        if len(block) < MIN_LINES or right - left > MAX_WIDTH * usual:
            continue
        if max(strip.confidence for strip in block) < LEGIBLE:
            continue
        for end in (0, -1):
            reaching = [strip for strip in block if _reaches_edge(page, strip, end)]
            cut = sum(_is_cut(page, strip, end) for strip in reaching)
            if len(reaching) < MIN_REACHING * len(block) or cut < MIN_CUT * len(block):
                continue
            core = block[0].track.core
            if right - left > MIN_COLUMN * core and _broken_share(reaching, end) < MIN_BROKEN:
                continue
            slivers |= {
                id(strip): strip
                for other in blocks
                if len(other) < MIN_LINES or any(_reaches_edge(page, one, end) for one in other)
                for strip in other
                if left - 2 * core < strip.track.left and strip.track.right < right + 2 * core
            }
    return list(slivers.values())


def _broken_share(lines: Sequence[LabelledStrip], end: int) -> float:
    """Return the share of the lines whose first or last word is unsure, one letter or unlisted."""
    decoded = decode([strip.frames for strip in lines])
    edges = [words[end] for words in decoded.words_by_line() if words]
    whole = sum(
        word.score > math.log(LEGIBLE)
        and len(word.text) > 1
        and bool(np.isfinite(word.language.lexicon.frequency(tokens(word.text))).all())
        for word in edges
    )
    return 1 - whole / len(lines)


def _end_of(page: Prepared, strip: LabelledStrip, end: int) -> tuple[float, float, float]:
    """Return the x and y of a line's first or last point, and its core height, in detail pixels."""
    track = strip.track
    x, y = page.to_detail @ ((track.left, track.right)[end], track.ys[end], 1)
    return x, y, track.core * float(np.hypot(*page.to_detail[:, 1]))


def _reaches_edge(page: Prepared, strip: LabelledStrip, end: int) -> bool:
    x, _, core = _end_of(page, strip, end)
    return min(x, page.detail.shape[1] - x) < core


def _is_cut(page: Prepared, strip: LabelledStrip, end: int) -> bool:
    """Return whether there is ink in the image's outermost column, beside the line."""
    x, y, core = _end_of(page, strip, end)
    column = 0 if x < page.detail.shape[1] / 2 else -1
    beside = page.detail[max(0, int(y - core)) : max(0, int(y + core)) + 1, column]
    return bool(beside.size and np.ptp(beside) > 0.5 * strips.contrast(strip.grey))
