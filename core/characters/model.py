"""A character model: the shared network turns a glyph into a vector, and an SVM labels that."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from onnxruntime import InferenceSession

from core.characters.distortion import distorted
from core.characters.glyphs import undistorted
from core.characters.svm import GlyphSvm
from core.document import Choice

# Under this probability, a character's vector is averaged with those of some distorted copies.
MIN_SURE_PROBABILITY = 0.9
DISTORTED_COPIES, DISTORTION_STRENGTH = 8, 0.5
CHOICES = 5


def glyph_vectors(network: InferenceSession, glyphs: Iterable[np.ndarray]) -> np.ndarray:
    """Return the network's vector for each glyph, one to a row."""
    return np.vstack([network.run(None, {"image": glyph[None, None]})[0] for glyph in glyphs])


@dataclass(frozen=True)
class CharacterModel:
    """The shared glyph network with the SVM of one alphabet."""

    network: InferenceSession
    svm: GlyphSvm
    name: str

    def choices(self, crops: Sequence[np.ndarray]) -> list[tuple[Choice, ...]]:
        """Return the likeliest labels of each crop from `glyphs.cropped`, best first.

        The label `svm.UNKNOWN` may be among them.
        """
        vectors = glyph_vectors(self.network, (undistorted(crop) for crop in crops))
        for n in np.flatnonzero(
            self.svm.probabilities(vectors).max(axis=1) < MIN_SURE_PROBABILITY
        ).tolist():
            rng = random.Random(0)
            copies = (
                distorted(crops[n], rng, DISTORTION_STRENGTH) for _ in range(DISTORTED_COPIES)
            )
            vectors[n] = 0.25 * vectors[n] + 0.75 * glyph_vectors(self.network, copies).mean(axis=0)
        return [
            tuple(
                Choice(str(self.svm.labels[n]), round(float(row[n]), 3))
                for n in np.argsort(-row)[:CHOICES]
            )
            for row in self.svm.probabilities(vectors)
        ]
