"""The first step of the methods: images become features, one at a time."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from core.characters.glyphs import glyph_of, ink_of

Images = Sequence[np.ndarray]


class StatelessTransformer(TransformerMixin, BaseEstimator):
    """A scikit-learn transformer that has nothing to learn."""

    def fit(self, images: Images, labels: np.ndarray | None = None) -> "StatelessTransformer":
        self.fitted_ = True
        return self


class GlyphFeatures(StatelessTransformer):
    """Applies a function to each image's glyph: 32 by 32, with bright ink of a standard size."""

    def __init__(self, function: Callable[[np.ndarray], np.ndarray]) -> None:
        self.function = function

    def transform(self, images: Images) -> np.ndarray:
        return np.array([self.function(glyph_of(ink_of(image))) for image in images], np.float32)
