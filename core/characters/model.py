"""A character model: the shared network describes a glyph, and the model's SVM labels it."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from onnxruntime import InferenceSession

from core.characters.distortion import distorted
from core.characters.glyphs import undistorted
from core.characters.svm import GlyphSvm
from core.document import Choice

# A character that the SVM is less sure of than this is looked at again, in several distortions.
DOUBT, SECOND_LOOKS, SECOND_LOOK_STRENGTH = 0.9, 8, 0.5
CHOICES = 5


def describe(network: InferenceSession, glyphs: Iterable[np.ndarray]) -> np.ndarray:
    """Return the network's vector for each glyph, one to a row."""
    return np.vstack([network.run(None, {"image": glyph[None, None]})[0] for glyph in glyphs])


@dataclass(frozen=True)
class CharacterModel:
    """The shared glyph network with the SVM of one alphabet."""

    network: InferenceSession
    svm: GlyphSvm
    name: str

    def choices(self, crops: Sequence[np.ndarray]) -> list[tuple[Choice, ...]]:
        """Return what each crop from `glyphs.cropped` may be, best first. UNKNOWN is one of the choices."""
        vectors = describe(self.network, (undistorted(crop) for crop in crops))
        for n in np.flatnonzero(self.svm.probabilities(vectors).max(axis=1) < DOUBT).tolist():
            rng = random.Random(0)
            looks = (distorted(crops[n], rng, SECOND_LOOK_STRENGTH) for _ in range(SECOND_LOOKS))
            vectors[n] = 0.25 * vectors[n] + 0.75 * describe(self.network, looks).mean(axis=0)
        return [
            tuple(
                Choice(str(self.svm.labels[n]), round(float(row[n]), 3))
                for n in np.argsort(-row)[:CHOICES]
            )
            for row in self.svm.probabilities(vectors)
        ]
