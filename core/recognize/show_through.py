"""Tell the other side's print, which shows through thin paper faint and mirrored, from this side's."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.preprocess import Prepared
from core.preprocess.survey import PAPER
from core.recognize.labelled_strips import LabelledStrip, Recognizer
from core.recognize.orientation import MIN_ADVANTAGE, SAMPLE_LINES

# Lines are sure to be print above the first confidence, and may be show-through below the second.
LEGIBLE, SUSPECT = 0.86, 0.72
# Mirror writing can spell a word of this many characters by chance.
CHANCE_LENGTH = 3
# Show-through holds less than this share of the ink of a printed line. Blur loses no ink.
MAX_INK = 0.5
# Its darkest point has less than the first share of print's darkness. Under the second, it is no print.
MAX_PEAK, SURE_PEAK = 0.85, 0.35


def find_show_through(
    page: Prepared, labelled: Sequence[LabelledStrip], recognizer: Recognizer
) -> list[LabelledStrip]:
    """Return the strips that are faint and illegible, unless they are faded or blurred print."""
    legible = [strip for strip in labelled if strip.confidence > LEGIBLE]
    if not legible:
        return []
    sample = legible[:: 1 + len(legible) // 20]
    usual_ink, usual_peak = np.median([_ink_of(page, strip) for strip in sample], axis=0)
    faint = []
    for strip in labelled:
        is_suspect = strip.confidence < SUSPECT or len(strip.probabilities) <= CHANCE_LENGTH
        if is_suspect and not strip.track.reversed:
            ink, peak = _ink_of(page, strip)
            if ink < MAX_INK * usual_ink and peak < MAX_PEAK * usual_peak:
                faint.append((strip, peak / usual_peak))
    longest = sorted((strip.ink for strip, _ in faint), key=lambda ink: -ink.size)[:SAMPLE_LINES]
    advantage = recognizer.confidence([ink[:, ::-1] for ink in longest]) - recognizer.confidence(
        longest
    )
    if advantage < -2 * MIN_ADVANTAGE:
        return []
    # What reads no better mirrored may be blurred print, which the page's notice must then tell of.
    return [strip for strip, peak in faint if advantage > MIN_ADVANTAGE or peak < SURE_PEAK]


def erase_show_through(page: Prepared, ghosts: Sequence[LabelledStrip]) -> np.ndarray:
    """Return the working image without anything that is as faint as these lines."""
    darkness = min(float(np.median([_ink_of(page, strip)[1] for strip in ghosts])), PAPER / 2)
    gain = PAPER / (PAPER - darkness)
    return np.minimum(cv2.convertScaleAbs(page.working, alpha=gain), PAPER)


def _ink_of(page: Prepared, strip: LabelledStrip) -> tuple[float, float]:
    """Return the mean and the greatest darkness of the working image along a line's core."""
    track = strip.track
    rows = slice(max(0, int(track.y - track.core / 2)), int(track.y + track.core / 2) + 1)
    core = page.working[rows, int(track.left) : int(track.right) + 1]
    return (PAPER - float(core.mean()), PAPER - float(core.min())) if core.size else (0.0, 0.0)
