"""Whether a page could be read and, if not, why."""

from collections.abc import Sequence

import numpy as np

from core.document import Notice
from core.preprocess import Prepared, sharpness
from core.recognize.reader import ReadLine
from core.segment.layout import Layout

# Mean confidence: below the first a page is flagged, and below the second its text is noise.
POOR = {"print": 0.72, "handwriting": 0.5}
HOPELESS = {"print": 0.45, "handwriting": 0.3}
# Letters with a smaller core than this, in pixels, have lost strokes that tell them apart.
MIN_CORE = 7.0
# The steepest edges of sharp print climb more than this share of the contrast in a working pixel.
SOFT_EDGE = 0.25
# A blank scan still has specks and show-through on this share of its area.
BLANK_INK = 0.002

BLANK = Notice("blank", "The page is blank.")
PICTURE = Notice("picture_only", "The page holds only pictures, with no text.")
TOO_SMALL = Notice(
    "too_small", "The print is too small to read well. Scan at 300 dpi, or photograph from closer."
)
BLURRED = Notice(
    "blurred",
    "The page is too blurred to read well. Scan it, or photograph it again in good light.",
)
UNFAMILIAR = Notice(
    "unfamiliar",
    "The text could not be read well. It may be handwritten,"
    " damaged, or in a script other than Devanagari or Latin.",
)


def mean_confidence(lines: Sequence[ReadLine]) -> float:
    return (
        float(np.average([r.confidence for r in lines], weights=[len(r.line.text) for r in lines]))
        if lines
        else 0.0
    )


def judge(page: Prepared, layout: Layout, lines: Sequence[ReadLine], model: str) -> Notice | None:
    """`lines` are all that was read outside pictures, however badly."""
    if mean_confidence(lines) >= POOR[model]:
        return None
    paper = float(np.percentile(page.working[::4, ::4], 80))
    inked = page.working[::4, ::4] < paper - 45
    if not lines and inked.mean() < BLANK_INK:
        return BLANK
    is_blurred = page.sharpness < SOFT_EDGE / 2
    if lines and np.median([read.line.band.height for read in lines]) < MIN_CORE:
        return TOO_SMALL
    if (
        not lines
        and not is_blurred
        and layout.picture.size > 1
        and np.mean(layout.picture[inked] > 128) > 0.7
    ):
        return PICTURE
    return BLURRED if is_blurred or sharpness(page.working) < SOFT_EDGE else UNFAMILIAR
