"""Cut each track's strip from the page and label its frames, before any words are decoded."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from onnxruntime import InferenceSession

from core.preprocess import Prepared
from core.recognize import strips
from core.recognize.beam_search import SPACE
from core.recognize.confidence import ConfidenceModel
from core.recognize.frames import Frame, collapse, label
from core.recognize.svm import CharacterSvm
from core.script.printed import CLASS_OF, UNKNOWN
from core.segment.tracks import Track

# With characters in more of the frames than this, condensed type leaves too few for its marks.
CROWDED = 0.66
USUAL_DENSITY = 0.52
_UNKNOWN = CLASS_OF[UNKNOWN]


@dataclass(frozen=True)
class Recognizer:
    """What reads a line: the network that describes its frames, and the SVM that labels them."""

    network: InferenceSession
    svm: CharacterSvm
    # The code of the language that all text is taken to be in, or None to detect it by block.
    language: str | None
    # What turns a word's evidence into its confidence.
    calibration: ConfidenceModel

    def label(self, inks: Sequence[np.ndarray]) -> list[list[Frame]]:
        """Return the frames of each strip of ink."""
        return label(self.network, self.svm, inks)

    def confidence(self, inks: Sequence[np.ndarray]) -> float:
        """Return how legible these strips are together, from 0 to 1."""
        lines = self.label([np.ascontiguousarray(ink) for ink in inks])
        return confidence_of([p for frames in lines for p in character_probabilities(frames)])


@dataclass(frozen=True)
class LabelledStrip:
    """A track with its strip and the SVM's labels for the strip's frames."""

    track: Track
    # The x of each of the strip's columns, in working pixels.
    columns: np.ndarray
    # The strip as it was cut, dark on light, and as the network saw it, bright on black.
    grey: np.ndarray
    ink: np.ndarray
    frames: list[Frame]

    @cached_property
    def probabilities(self) -> list[float]:
        """The SVM's probability for each character of its best reading."""
        return character_probabilities(self.frames)

    @cached_property
    def confidence(self) -> float:
        return confidence_of(self.probabilities)


def character_probabilities(frames: Sequence[Frame]) -> list[float]:
    """Return the probability of each character along the best path. An unknown mark has none."""
    return [
        0.0 if shape == _UNKNOWN else probability
        for shape, _, probability, _ in collapse(frames)
        if shape != SPACE
    ]


def confidence_of(probabilities: Sequence[float]) -> float:
    """Return how legible some characters are, from 0 to 1. Cubing makes each doubt count."""
    return sum(p * p * p for p in probabilities) / len(probabilities) if probabilities else 0.0


def label_tracks(
    page: Prepared, tracks: Sequence[Track], recognizer: Recognizer
) -> list[LabelledStrip]:
    """Return a labelled strip for each track."""
    labelled = _label(page, tracks, [strips.STRETCH] * len(tracks), recognizer)
    densities = [len(strip.frames) * strips.FRAME / len(strip.columns) for strip in labelled]
    crowded = [n for n, density in enumerate(densities) if density > CROWDED]
    stretches = [strips.STRETCH * densities[n] / USUAL_DENSITY for n in crowded]
    wider = _label(page, [tracks[n] for n in crowded], stretches, recognizer)
    for n, strip in zip(crowded, wider, strict=True):
        labelled[n] = strip
    return labelled


def _label(
    page: Prepared, tracks: Sequence[Track], stretches: Sequence[float], recognizer: Recognizer
) -> list[LabelledStrip]:
    columns = list(map(strips.columns_of, tracks, stretches))
    greys = [
        strips.cut(page.detail, page.to_detail, track, xs)
        for track, xs in zip(tracks, columns, strict=True)
    ]
    inks = list(map(strips.ink_levels, greys))
    return list(map(LabelledStrip, tracks, columns, greys, inks, recognizer.label(inks)))
