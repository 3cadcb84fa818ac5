"""Akhbar's own method: the shipped glyph network, with an SVM fitted on one set's classes."""

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from core.characters.glyphs import cropped, glyph_of, ink_of
from core.characters.model import CharacterModel, glyph_vectors
from core.characters.svm import GlyphSvm
from core.models import load_network, network_hash
from training.methods.images import Images


class SharedNetwork(ClassifierMixin, BaseEstimator):
    """A linear SVM on the vectors of the shipped glyph network."""

    def fit(self, images: Images, labels: np.ndarray) -> "SharedNetwork":
        network = load_network("glyphs")
        vectors = glyph_vectors(network, (glyph_of(ink_of(image)) for image in images))
        svm = GlyphSvm.fit(vectors, labels, network_hash("glyphs"))
        self.model_, self.classes_ = CharacterModel(network, svm, "own"), svm.labels
        return self

    def predict(self, images: Images) -> np.ndarray:
        crops = [cropped(ink_of(image)) for image in images]
        return np.array([best.text for best, *_ in self.model_.choices(crops)])
