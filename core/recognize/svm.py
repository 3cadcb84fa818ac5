"""The character SVM: fitted by scikit-learn, applied with NumPy."""

import io
import warnings
from dataclasses import dataclass, replace

import numpy as np

# A class that is this many nats behind a frame's best is taken to have no probability.
FAR_BEHIND = 8.0
# The margins of this many frames fit in a processor's cache.
_FRAMES_AT_ONCE = 384
ADAPTING_COST = 0.05
# Each frame is set against this many rival classes, which are chosen anew in each round.
RIVALS, ROUNDS = 2, 3


@dataclass(frozen=True)
class CharacterSvm:
    """A linear multi-class SVM over the vectors of the network whose hash it carries."""

    weights: np.ndarray
    bias: np.ndarray
    # Margins divided by this are log probabilities, but for a constant.
    temperature: float
    network: str
    name: str = "base"

    def margins(self, vectors: np.ndarray) -> np.ndarray:
        """Return scores of shape (frames, classes) for vectors of shape (frames, features)."""
        scores = vectors @ self.weights
        scores += self.bias
        return scores

    def log_probabilities(self, vectors: np.ndarray) -> np.ndarray:
        """Return each frame's log probability of each class."""
        scores = self.margins(vectors) / self.temperature
        return scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)

    def likely_classes(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the frame, class and probability of every class that is not far behind the best."""
        all_cells, all_leads, count = [], [], len(self.bias)
        for start in range(0, len(vectors) + 1, _FRAMES_AT_ONCE):
            scores = self.margins(vectors[start : start + _FRAMES_AT_ONCE])
            # On short rows, NumPy finds the place of the greatest several times faster than its value.
            best = scores[np.arange(len(scores)), scores.argmax(axis=1)]
            cells = np.flatnonzero(scores > (best - FAR_BEHIND * self.temperature)[:, None])
            all_cells.append(cells + start * count)
            all_leads.append(scores.ravel()[cells] - best[cells // count])
        rows, classes = np.divmod(np.concatenate(all_cells), count)
        weights = np.exp(np.concatenate(all_leads) / self.temperature)
        return rows, classes, weights / np.bincount(rows, weights)[rows]

    def scaled(self, factor: float) -> "CharacterSvm":
        """Return the SVM whose margins are this many times as large."""
        return replace(self, weights=self.weights * factor, bias=self.bias * factor)

    def adapted(
        self, vectors: np.ndarray, labels: np.ndarray, importance: np.ndarray
    ) -> "CharacterSvm":
        """Return the SVM nearest to this one that gives these frames a margin too.

        LinearSVC cannot start from given weights. So it fits their change, in Kesler's
        construction, with the present margin as one more feature that costs next to nothing.
        """
        from scipy import sparse
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import LinearSVC

        inputs = np.column_stack([vectors, np.ones(len(vectors))])
        present, svm, frames = self.margins(vectors), self, np.arange(len(labels))
        is_rival = np.zeros(present.shape, bool)
        for _ in range(ROUNDS):
            scores = svm.margins(vectors)
            scores[frames, labels] = -np.inf
            is_rival[frames[:, None], np.argpartition(-scores, RIVALS)[:, :RIVALS]] = True
            rows, rivals = np.nonzero(is_rival)
            # It needs two classes, so every other pair is turned round.
            signs = np.resize([1, -1], len(rows))[:, None]
            slots = np.arange(present.shape[1] * inputs.shape[1]).reshape(-1, inputs.shape[1]) + 1
            lead = present[rows, labels[rows]] - present[rows, rivals]
            values = signs * np.column_stack([lead, inputs[rows], -inputs[rows]])
            columns = np.column_stack([0 * rows, slots[labels[rows]], slots[rivals]])
            starts = np.arange(len(rows) + 1, dtype=np.int32) * values.shape[1]
            pairs = sparse.csr_array(
                (values.ravel(), columns.ravel().astype(np.int32), starts),
                (len(rows), slots.size + 1),
            )
            fitted = LinearSVC(
                C=ADAPTING_COST, loss="hinge", fit_intercept=False, tol=0.05, random_state=0
            )
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                scale, *change = fitted.fit(pairs, signs[:, 0], importance[rows]).coef_[0]
            step = (np.reshape(change, slots.shape).T / scale).astype(np.float32)
            svm = replace(self, weights=self.weights + step[:-1], bias=self.bias + step[-1])
        return svm

    def to_bytes(self) -> bytes:
        """Return the SVM as an .npz file, which holds the temperature as its inverse."""
        buffer = io.BytesIO()
        np.savez(
            buffer,
            weights=self.weights,
            bias=self.bias,
            sharpness=1 / self.temperature,
            network=self.network,
        )
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "base") -> "CharacterSvm":
        """Return the SVM that `to_bytes` packed, in this release or an earlier one."""
        saved = np.load(io.BytesIO(data))
        temperature = 1 / float(saved["sharpness"])
        return cls(saved["weights"], saved["bias"], temperature, str(saved["network"]), name)
