"""Read doubtful lines again without what lies over or behind them, and keep the clearer words.

Each way of cleaning can also erase text, such as a red dateline or grey small print. So a cleaned
strip never simply replaces the first: the two readings are compared word by word.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from core.preprocess import Prepared
from core.recognize import strips
from core.recognize.beam_search import SPACE
from core.recognize.frames import Frame
from core.recognize.labelled_strips import (
    LabelledStrip,
    Recognizer,
    character_probabilities,
    confidence_of,
)
from core.script.printed import ALPHABET

# A line is doubtful if any of its characters is less sure than this.
SURE = 0.9
# Faint marks do not bring a line's confidence this low, so taking them out would not help.
HOPELESS = 0.3
# In grey levels: how much lighter ink must be without its colour to count as coloured.
MIN_COLOUR = 40
# Colour is worth taking out if it holds between these shares of a strip's ink.
COLOURED_SHARES = (0.004, 0.75)
# Show-through and watermarks are lighter than this share of the ink's darkness.
FAINT = 0.3
# They are there if ink above this level covers this share of what lies clear of the dark strokes.
# A line that reads surely is looked at again only if they are plain.
TINT_IF_DOUBTFUL, TINT_IF_SURE = (30, 0.02), (55, 0.06)
# A track is shortened if cleaning leaves this many core heights at an end of it empty.
MIN_TRIM = 3
_IS_TEXT = [shape.isalnum() or shape == "•" for shape in ALPHABET]
_CORE_ROWS = slice(9, 23)
# In grey levels: how much darker than the paper a panel with light text on it is.
MIN_PANEL_CONTRAST = 70
# A strip's rows just above and below the core, which are mostly background.
_OUTER_ROWS = np.r_[3:7, 25:29]


@dataclass(frozen=True)
class _Preference:
    """How a word's first reading is weighed against its reading after one kind of cleaning."""

    # In nats: how much surer the first reading must be to stand.
    bonus: float
    # A word that read with this confidence is text, and stays even though cleaning erases it.
    legible: float


# Colour is seldom part of a black word, but often is a word. With faint ink it is the other way.
_COLOUR, _FAINT_MARKS = _Preference(1.5, 0.7), _Preference(0.1, 0.97)


def reread_cleaned(
    page: Prepared, labelled: Sequence[LabelledStrip], recognizer: Recognizer
) -> list[LabelledStrip]:
    """Return the strips, with better frames where cleaning gave any."""
    return [_reread(page, strip, recognizer) for strip in labelled]


def _reread(page: Prepared, strip: LabelledStrip, recognizer: Recognizer) -> LabelledStrip:
    if strip.confidence < SURE and (ink := _with_one_polarity(strip.grey)) is not None:
        track = replace(strip.track, reversed=False)
        other = replace(strip, track=track, ink=ink, frames=recognizer.label([ink])[0])
        if other.confidence > strip.confidence:
            return other
    if (ink := _without_colour(page, strip)) is not None:
        strip = _merged(strip, ink, recognizer, _COLOUR)
    if strip.confidence > HOPELESS and (ink := _without_faint_marks(strip)) is not None:
        strip = _merged(strip, ink, recognizer, _FAINT_MARKS)
    return strip


def _with_one_polarity(grey: np.ndarray) -> np.ndarray | None:
    """Return the ink of a line that is partly light on dark, as selected text is, or else None."""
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


def _without_colour(page: Prepared, strip: LabelledStrip) -> np.ndarray | None:
    """Return the ink without stamps and pen marks, or None if the line has only one colour."""
    if page.decoloured is None or strip.track.reversed:
        return None
    area = strips.area_of(page.to_detail, strip.track)
    if cv2.norm(page.decoloured[area], page.detail[area], cv2.NORM_INF) < MIN_COLOUR:
        return None
    grey = strips.cut(page.decoloured, page.to_detail, strip.track, strip.columns)
    ink = strips.ink_levels(grey)
    faded = (cv2.subtract(strip.ink, ink) > MIN_COLOUR) & (ink < 64)
    share = np.count_nonzero(faded) / max(1, int(np.count_nonzero(strip.ink > 64)))
    is_mixed = COLOURED_SHARES[0] < share < COLOURED_SHARES[1]
    if not is_mixed or strips.contrast(grey) < 0.5 * strips.contrast(strip.grey):
        return None
    # JPEG blurs colour but not brightness, which leaves a grey outline where a mark was.
    is_outline = cv2.dilate(faded.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool) & (
        ink < 170
    )
    return ink * ~is_outline


def _without_faint_marks(strip: LabelledStrip) -> np.ndarray | None:
    """Return the ink without show-through and watermarks, or None if it has neither."""
    ink, is_doubtful = strip.ink, min(strip.probabilities) < SURE
    clear = cv2.dilate(ink, np.ones((5, 5), np.uint8)) < 150
    level, share = TINT_IF_DOUBTFUL if is_doubtful else TINT_IF_SURE
    if np.count_nonzero(clear & (ink > level)) < share * np.count_nonzero(clear):
        return None
    return cv2.addWeighted(ink, 1 / (1 - FAINT), ink, 0, -255 * FAINT / (1 - FAINT))


def _merged(
    strip: LabelledStrip, ink: np.ndarray, recognizer: Recognizer, preference: _Preference
) -> LabelledStrip:
    """Return the strip with the clearer reading of each word: its own, or that of the cleaned ink."""
    [cleaned] = recognizer.label([ink])
    is_blank = ink[_CORE_ROWS].max(axis=0).reshape(-1, strips.FRAME).min(axis=1) < 128
    gaps = [
        (position, options)
        for position, options in strip.frames
        if options[0][0] == SPACE and options[0][1] > SURE and is_blank[position]
    ]
    frames: list[Frame] = []
    merged = strip.ink.copy()
    edges = [-1, *(position for position, _ in gaps), len(is_blank)]
    for n, (start, end) in enumerate(pairwise(edges)):
        first, second = _between(strip.frames, start, end), _between(cleaned, start, end)
        columns = np.s_[:, (start + 1) * strips.FRAME : end * strips.FRAME]
        is_clearer = _log_probability(second) + preference.bonus > _log_probability(first)
        is_erased = _was_erased(first, second, strip.ink[columns], ink[columns])
        if is_erased:
            is_clearer = (
                confidence_of(character_probabilities(first)) < preference.legible and is_clearer
            )
        if is_clearer:
            merged[columns] = ink[columns]
            first = second
        frames += first + gaps[n : n + 1]
    return _trimmed(replace(strip, ink=merged, frames=frames))


def _trimmed(strip: LabelledStrip) -> LabelledStrip:
    """Return the strip with its track cut back to its text, if marks had drawn the track out."""
    positions = [position for position, options in strip.frames if options[0][0] not in (0, SPACE)]
    if not positions:
        return strip
    track, reach = strip.track, MIN_TRIM * strip.track.core
    first, last = (float(strip.columns[positions[n] * strips.FRAME]) for n in (0, -1))
    left = first - track.core / 2 if first - track.left > reach else track.left
    right = last + track.core / 2 if track.right - last > reach else track.right
    return (
        strip
        if (left, right) == (track.left, track.right)
        else replace(strip, track=track.part(left, right))
    )


def _between(frames: list[Frame], start: int, end: int) -> list[Frame]:
    """Return the frames between two gaps, without the spaces that belong to the gaps."""
    inside = frames[bisect_left(frames, (start + 1,)) : bisect_left(frames, (end,))]
    shapes = [n for n, (_, options) in enumerate(inside) if options[0][0] != SPACE]
    return inside[shapes[0] : shapes[-1] + 1] if shapes else []


def _was_erased(
    first: list[Frame], cleaned: list[Frame], first_ink: np.ndarray, cleaned_ink: np.ndarray
) -> bool:
    """Return whether cleaning took away letters or digits, with most of their ink."""
    before, after = character_probabilities(first), character_probabilities(cleaned)
    if len(before) <= len(after):
        return False
    lost_ink = cleaned_ink[_CORE_ROWS].sum() < 0.5 * first_ink[_CORE_ROWS].sum()
    return lost_ink and _count_letters(cleaned) < _count_letters(first)


def _count_letters(frames: list[Frame]) -> int:
    """Return how many letters and digits the frames hold. One may span neighbouring frames."""
    best = {(position, options[0][0]) for position, options in frames}
    return sum(_IS_TEXT[shape] and (position - 1, shape) not in best for position, shape in best)


def _log_probability(frames: list[Frame]) -> float:
    return sum(math.log(options[0][1]) for _, options in frames)
