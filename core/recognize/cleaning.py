"""Read doubtful lines again without what lies over or behind them, and keep the clearer words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from core.preprocess import Prepared
from core.recognize.cleaners import with_one_polarity, without_colour, without_faint_marks
from core.recognize.frames import Frame
from core.recognize.labelled_strips import LabelledStrip, Recognizer
from core.recognize.merging import Preference, merge_readings

# Colour is seldom part of a black word, but often is a word. With faint ink it is the other way.
_COLOUR, _FAINT_MARKS = Preference(1.5, 0.7), Preference(0.1, 0.97)

_Cleaner = Callable[[LabelledStrip], np.ndarray | None]


def reread_cleaned(
    page: Prepared, labelled: Sequence[LabelledStrip], recognizer: Recognizer
) -> list[LabelledStrip]:
    """Return the strips, with better frames where cleaning gave any."""
    remaining, settled = dict(enumerate(labelled)), {}
    for n, ink, frames in _read_cleaned(remaining, with_one_polarity, recognizer):
        strip = remaining[n]
        other = replace(strip, track=replace(strip.track, reversed=False), ink=ink, frames=frames)
        if other.confidence > strip.confidence:
            settled[n] = other
            del remaining[n]
    for cleaner, preference in ((without_colour, _COLOUR), (without_faint_marks, _FAINT_MARKS)):
        for n, ink, frames in _read_cleaned(remaining, partial(cleaner, page), recognizer):
            remaining[n] = merge_readings(remaining[n], ink, frames, preference)
    return [settled.get(n) or remaining[n] for n in range(len(labelled))]


def _read_cleaned(
    labelled: dict[int, LabelledStrip], cleaner: _Cleaner, recognizer: Recognizer
) -> Iterator[tuple[int, np.ndarray, list[Frame]]]:
    """Return the number, cleaned ink and frames of each strip that has anything to clean."""
    inks = {n: ink for n, strip in labelled.items() if (ink := cleaner(strip)) is not None}
    return zip(inks, inks.values(), recognizer.label(list(inks.values())), strict=True)
