"""The SVM that labels a glyph's vector: fitted by scikit-learn, applied with NumPy."""

import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from core.characters.crammer_singer import fit_crammer_singer
from core.errors import AkhbarError

# The class of whatever is none of a model's characters.
UNKNOWN = ""
FORMAT = 1
COST = 0.002
# Margins times this are log probabilities.
INVERSE_TEMPERATURE = 7.0
# This is added to UNKNOWN's margin. Any more costs over 0.1 points of accuracy in validation.
UNKNOWN_BONUS = 0.12


@dataclass(frozen=True)
class GlyphSvm:
    """A linear Crammer-Singer SVM over the vectors of the network whose hash it carries."""

    labels: np.ndarray
    weights: np.ndarray
    bias: np.ndarray
    network: str

    @classmethod
    def fit(
        cls, vectors: np.ndarray, labels: np.ndarray, network: str, cost: float = COST
    ) -> "GlyphSvm":
        """Return the SVM of labelled vectors. `network` is the hash of the network that made them."""
        return cls(*fit_crammer_singer(vectors, labels, cost), network)

    def probabilities(self, vectors: np.ndarray) -> np.ndarray:
        """Return each label's probability, as an array of vectors x labels."""
        scores = INVERSE_TEMPERATURE * (vectors @ self.weights + self.bias)
        # Several columns are UNKNOWN, one for each foreign letter. The first takes their best score.
        if len(unknown := np.flatnonzero(self.labels == UNKNOWN)):
            best = scores[:, unknown].max(axis=1) + INVERSE_TEMPERATURE * UNKNOWN_BONUS
            scores[:, unknown[1:]], scores[:, unknown[0]] = -np.inf, best
        odds = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
        return odds / odds.sum(axis=1, keepdims=True)

    def save(self, file: Path | IO[bytes]) -> None:
        """Write the SVM as an .npz file."""
        np.savez_compressed(
            file,
            format=FORMAT,
            labels=self.labels,
            weights=self.weights,
            bias=self.bias,
            network=self.network,
        )

    @classmethod
    def load(cls, path: Path) -> "GlyphSvm":
        """Read an SVM that `save` wrote, or raise an error that says why it cannot be."""
        try:
            with np.load(path) as saved:
                if saved["format"] != FORMAT:
                    raise AkhbarError("%(path)s is from a newer release of Akhbar.", path=path)
                return cls(saved["labels"], saved["weights"], saved["bias"], str(saved["network"]))
        except OSError as error:
            raise AkhbarError(
                "The model %(path)s cannot be opened: %(reason)s.", path=path, reason=error.strerror
            ) from error
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise AkhbarError(
                "%(path)s is not a model from `akhbar characters train`.", path=path
            ) from error
