"""Named columns of numbers, which is the form in which the assembler's networks see a page."""

import numpy as np

Features = dict[str, np.ndarray]


def as_matrix(features: Features) -> np.ndarray:
    """Return the columns side by side, with the shape (samples, features)."""
    return np.array(list(features.values()), np.float32).T


def prefixed(prefix: str, features: Features) -> Features:
    """Return the features with the prefix and an underscore before each name."""
    return {f"{prefix}_{name}": column for name, column in features.items()}


def compress(lengths: np.ndarray) -> np.ndarray:
    """Return lengths on a scale that keeps small differences and shrinks large ones."""
    return np.arcsinh(lengths)


def nearness(lengths: np.ndarray, scale: float = 1.0) -> np.ndarray:
    """Return 1 for a length of 0, falling to a half at `scale` on either side."""
    return 1 / (1 + (lengths / scale) ** 2)
