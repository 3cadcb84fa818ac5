"""Merge a strip's first reading with its reading after cleaning, word by word.

Each way of cleaning can also erase text, such as a red dateline or grey small print. So a cleaned
strip never simply replaces the first.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from core.recognize import strips
from core.recognize.beam_search import SPACE
from core.recognize.frames import Frame, collapse
from core.recognize.labelled_strips import LabelledStrip, character_probabilities, confidence_of
from core.script.printed import ALPHABET

# The readings are compared between the spaces that the first is this sure of.
SURE_GAP = 0.9
# A track is shortened if cleaning leaves this many core heights at an end of it empty.
MIN_TRIM = 3
_IS_TEXT = [shape.isalnum() or shape == "•" for shape in ALPHABET]
_CORE_ROWS = slice(9, 23)


@dataclass(frozen=True)
class Preference:
    """How a word's first reading is weighed against its reading after one kind of cleaning."""

    # In nats: how much surer the first reading must be to stand.
    bonus: float
    # A word that read with this confidence is text, and stays even though cleaning erases it.
    legible: float


def merge_readings(
    strip: LabelledStrip, ink: np.ndarray, cleaned: list[Frame], preference: Preference
) -> LabelledStrip:
    """Return the strip with the clearer reading of each word: its own, or that of the cleaned ink."""
    is_blank = ink[_CORE_ROWS].max(axis=0).reshape(-1, strips.FRAME).min(axis=1) < 128
    gaps = [
        (position, options)
        for position, options in strip.frames
        if options[0][0] == SPACE and options[0][1] > SURE_GAP and is_blank[position]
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
        else replace(strip, track=track.between(left, right))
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
    """Return how many letters and digits the frames hold."""
    return sum(_IS_TEXT[shape] for shape, _, _, _ in collapse(frames))


def _log_probability(frames: list[Frame]) -> float:
    return sum(math.log(options[0][1]) for _, options in frames)
