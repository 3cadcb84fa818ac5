"""The small classifiers of layout analysis: fitted by scikit-learn, applied with NumPy."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

# Real pages stray outside what was trained on, where a network's answer grows without bound.
MAX_DEVIATIONS = 3.5


@dataclass(frozen=True)
class Perceptron:
    """A committee of networks with two hidden layers. Weights have the member as their first axis."""

    mean: np.ndarray
    spread: np.ndarray
    weights: tuple[np.ndarray, ...]
    biases: tuple[np.ndarray, ...]

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """The probability of each class, a row a sample."""
        x = standardise(features, self.mean, self.spread)[None]
        for weights, bias in zip(self.weights[:-1], self.biases, strict=False):
            x = np.maximum(x @ weights + bias[:, None], 0)
        logits = (x @ self.weights[-1] + self.biases[-1][:, None]).mean(axis=0)
        if logits.shape[1] == 1:
            logits = np.hstack([np.zeros_like(logits), logits])
        odds = np.exp(logits - logits.max(axis=1, keepdims=True, initial=-np.inf))
        return odds / odds.sum(axis=1, keepdims=True)

    def to_arrays(self, name: str) -> dict[str, np.ndarray]:
        arrays = (self.mean, self.spread, *self.weights, *self.biases)
        return {f"{name}{n}": array.astype(np.float32) for n, array in enumerate(arrays)}

    @classmethod
    def from_arrays(cls, saved: Mapping[str, np.ndarray], name: str) -> "Perceptron":
        arrays = [saved[f"{name}{n}"] for n in range(8)]
        return cls(arrays[0], arrays[1], tuple(arrays[2:5]), tuple(arrays[5:]))


def standardise(features: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    scaled = (features.reshape(-1, len(mean)) - mean) / spread
    return np.clip(scaled, -MAX_DEVIATIONS, MAX_DEVIATIONS).astype(np.float32)


def squash(lengths: np.ndarray) -> np.ndarray:
    """Keeps small differences and compresses large ones, as a feature."""
    return np.arcsinh(lengths)
