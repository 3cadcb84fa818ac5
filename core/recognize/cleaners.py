"""Ways to take out of a strip what lies over or behind its text. Each gives None if it finds nothing."""

from itertools import pairwise

import cv2
import numpy as np

from core.preprocess import Prepared
from core.recognize import strips
from core.recognize.labelled_strips import LabelledStrip

# A line is doubtful if any of its characters is less sure than this.
SURE = 0.9
# Faint marks do not bring a line's confidence this low, so taking them out would not help.
HOPELESS = 0.3
# In grey levels: how much lighter ink must be without its colour to count as coloured.
MIN_COLOUR = 40
# Colour is worth taking out if it holds between these shares of a strip's ink.
COLOURED_SHARES = (0.004, 0.75)
# Some papers print each anusvara in colour. In a strip it is at most this many pixels each way,
# and ends above this row.
MAX_DOT_SIZE, DOT_FLOOR = 7, 11
# Show-through and watermarks are lighter than this share of the ink's darkness.
FAINT = 0.3
# So are the thin strokes of letters whose core is smaller than this, in the scan's pixels.
MIN_CORE = 9
# Such marks are there if ink above this level covers this share of what lies clear of the dark strokes.
# A line that reads surely is looked at again only if they are plain.
TINT_IF_DOUBTFUL, TINT_IF_SURE = (30, 0.02), (55, 0.06)
# In grey levels: how much darker than the paper a panel with light text on it is.
MIN_PANEL_CONTRAST = 70
# A strip's rows just above and below the core, which are mostly background.
_OUTER_ROWS = np.r_[3:7, 25:29]


def with_one_polarity(strip: LabelledStrip) -> np.ndarray | None:
    """Return the ink of a doubtful line that is partly light on dark, as selected text is."""
    if strip.confidence >= SURE:
        return None
    grey = strip.grey
    background = np.sort(grey[_OUTER_ROWS], axis=0)[len(_OUTER_ROWS) // 2]
    darkest, lightest = np.sort(background)[
        [len(background) // 20, -1 - len(background) // 20]
    ].tolist()
    if lightest - darkest < MIN_PANEL_CONTRAST:
        return None
    is_dark = cv2.medianBlur((background < (darkest + lightest) / 2).view(np.uint8)[None], 21)[0]
    if min(is_dark.sum(), len(is_dark) - is_dark.sum()) < strips.HEIGHT:
        return None
    edges = [0, *(np.flatnonzero(np.diff(is_dark)) + 1), len(is_dark)]
    parts = [255 - grey[:, a:b] if is_dark[a] else grey[:, a:b] for a, b in pairwise(edges)]
    ink = np.hstack([strips.ink_levels(part) for part in parts])
    # A panel may end within the strip's margins, where there is no letter to lose.
    for margin in (np.s_[: strips.FRAME * 2], np.s_[-strips.FRAME * 2 :]):
        ink[:, margin] *= ink[_OUTER_ROWS, margin].mean(axis=0) < 128
    for start, end in pairwise(edges):
        ink[:, start:end] *= end - start > strips.CORE
    for edge in edges[1:-1]:
        # The blurred edge of the dark panel would be an upright stroke.
        before, after = max(edge - 2, 0), min(edge + 1, len(is_dark) - 1)
        ink[:, before + 1 : after] = np.minimum(ink[:, before], ink[:, after])[:, None]
    return ink


def without_colour(page: Prepared, strip: LabelledStrip) -> np.ndarray | None:
    """Return the ink without stamps and pen marks, or None if the line has only one colour."""
    if page.decoloured is None or strip.track.reversed:
        return None
    area = strips.area_of(page.to_detail, strip.track)
    if cv2.norm(page.decoloured[area], page.detail[area], cv2.NORM_INF) < MIN_COLOUR:
        return None
    grey = strips.cut(page.decoloured, page.to_detail, strip.track, strip.columns)
    ink = strips.ink_levels(grey)
    is_coloured = cv2.subtract(strip.ink, ink) > MIN_COLOUR
    if not is_coloured.any():
        return None
    is_dot = _printed_dots(is_coloured)
    faded = is_coloured & ~is_dot & (ink < 64)
    share = np.count_nonzero(faded) / max(1, int(np.count_nonzero(strip.ink > 64)))
    is_mixed = COLOURED_SHARES[0] < share < COLOURED_SHARES[1]
    if not is_mixed or strips.contrast(grey) < 0.5 * strips.contrast(strip.grey):
        return None
    # JPEG blurs colour but not brightness, which leaves a grey outline where a mark was.
    is_outline = cv2.dilate(faded.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool) & (
        ink < 170
    )
    return np.where(is_dot, strip.ink, ink * ~is_outline)


def _printed_dots(is_coloured: np.ndarray) -> np.ndarray:
    """Return a mask of the coloured dots over a strip's letters and the next line's, with their rims."""
    is_dot = np.zeros_like(is_coloured)
    pieces = cv2.connectedComponentsWithStats(is_coloured.view(np.uint8))[2][1:]
    for x, y, width, height, _ in pieces.tolist():
        is_in_place = (y > 0 and y + height <= DOT_FLOOR) or y + height == strips.HEIGHT
        if is_in_place and max(width, height) <= MAX_DOT_SIZE:
            is_dot[y - 1 : y + height + 1, max(x - 1, 0) : x + width + 1] = True
    return is_dot


def without_faint_marks(page: Prepared, strip: LabelledStrip) -> np.ndarray | None:
    """Return the ink without show-through and watermarks, or None if it has neither."""
    if strip.confidence <= HOPELESS or strip.track.core * page.page_scale < MIN_CORE:
        return None
    ink, is_doubtful = strip.ink, min(strip.probabilities) < SURE
    clear = cv2.dilate(ink, np.ones((5, 5), np.uint8)) < 150
    level, share = TINT_IF_DOUBTFUL if is_doubtful else TINT_IF_SURE
    if np.count_nonzero(clear & (ink > level)) < share * np.count_nonzero(clear):
        return None
    return cv2.addWeighted(ink, 1 / (1 - FAINT), ink, 0, -255 * FAINT / (1 - FAINT))
