"""The character SVM: fitted by scikit-learn, applied with NumPy."""

import io
import warnings
from dataclasses import dataclass

import numpy as np

from core.script.printed import ALPHABET

# The best measured on held-out lines; errors are level from here to 0.1.
COST = 0.016


@dataclass(frozen=True)
class CharacterSvm:
    """A linear Crammer-Singer SVM over the vectors of the network whose hash it carries."""

    weights: np.ndarray
    bias: np.ndarray
    # Margins times this are log probabilities.
    sharpness: float
    network: str
    name: str = "base"

    def margins(self, vectors: np.ndarray) -> np.ndarray:
        return vectors @ self.weights + self.bias

    def probabilities(self, vectors: np.ndarray) -> np.ndarray:
        scores = self.margins(vectors)
        scores -= scores.max(axis=1, keepdims=True)
        # The floor keeps the exponential out of slow denormal numbers.
        np.exp(np.maximum(scores * np.float32(self.sharpness), -30, out=scores), out=scores)
        return scores / scores.sum(axis=1, keepdims=True)

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(
            buffer,
            weights=self.weights,
            bias=self.bias,
            sharpness=self.sharpness,
            network=self.network,
        )
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "base") -> "CharacterSvm":
        saved = np.load(io.BytesIO(data))
        return cls(
            saved["weights"], saved["bias"], float(saved["sharpness"]), str(saved["network"]), name
        )


def fit_margins(
    vectors: np.ndarray, labels: np.ndarray, cost: float = COST, tolerance: float = 0.1
) -> tuple[np.ndarray, np.ndarray]:
    """Weights and biases for the whole alphabet. A class with no samples never wins."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    svm = LinearSVC(
        C=cost, multi_class="crammer_singer", tol=tolerance, intercept_scaling=4, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm.fit(vectors, labels)
    weights = np.zeros((vectors.shape[1], len(ALPHABET)), np.float32)
    bias = np.full(len(ALPHABET), -100, np.float32)
    weights[:, svm.classes_], bias[svm.classes_] = svm.coef_.T, svm.intercept_
    return weights, bias
