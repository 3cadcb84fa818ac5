"""Fit one ranker, so that the answers that may be given on each page get most of its probability."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import Bounds, minimize

from core.furniture.ranker import Ranker, feature_table
from training.mastheads.examples import Example

HIDDEN_UNITS = 12
# The penalties on the squared weights of the hidden path and of the direct one.
HIDDEN_DECAY, DIRECT_DECAY = 3.0, 0.3
STEPS = 160
# Networks from different starts differ on pages that are unlike any they saw, so several are averaged.
NETWORKS = 3


class Table:
    """The examples that have any candidates, as arrays with a row for each candidate."""

    def __init__(self, examples: Sequence[Example]) -> None:
        examples = [example for example in examples if example.candidates]
        candidates = [candidate for example in examples for candidate in example.candidates]
        self.names = sorted({name for candidate in candidates for name in candidate.features})
        self.features = feature_table(candidates, self.names)
        counts = [len(example.candidates) for example in examples]
        self.pages = np.repeat(np.arange(len(examples)), counts)
        self.is_allowed = np.concatenate([example.is_allowed for example in examples])
        self.may_abstain = np.array([example.may_abstain for example in examples])
        self.weights = np.array([example.weight for example in examples])

    def loss(self, scores: np.ndarray) -> tuple[float, np.ndarray]:
        """Return minus the log probability of the allowed answers, and its slope for each score."""
        odds = np.exp(np.clip(scores.astype(float), -60, 60))
        total = 1 + np.bincount(self.pages, odds)
        allowed = self.may_abstain + np.bincount(self.pages, odds * self.is_allowed)
        slopes = odds * (1 / total[self.pages] - self.is_allowed / allowed[self.pages])
        return float(self.weights @ np.log(total / allowed)), slopes * self.weights[self.pages]


def fit_ranker(
    examples: Sequence[Example], directions: Mapping[str, int], threshold: float
) -> Ranker:
    """Return a ranker whose score never falls with a feature of direction 1, or rises with one of -1."""
    table = Table(examples)
    signs = np.array([directions.get(name, 0) for name in table.names])
    fits = [_fit_network(table, signs, np.random.default_rng(seed)) for seed in range(NETWORKS)]
    hidden, hidden_bias, output, direct, bias = zip(*fits, strict=True)
    # The mean of several networks is one network with all of their hidden units.
    return Ranker(
        np.array(table.names),
        np.hstack(hidden),
        np.hstack(hidden_bias),
        np.hstack(output) / NETWORKS,
        np.mean(direct, axis=0),
        np.array(np.mean(bias)),
        np.array(threshold),
    )


def _fit_network(
    table: Table, of_features: np.ndarray, rng: np.random.Generator
) -> list[np.ndarray]:
    """Return one network's arrays, in the order of `Ranker`'s fields."""
    mean, count = table.features.mean(axis=0), len(table.names)
    # The search goes much faster on centred features.
    features = table.features - mean
    shapes = [(count, HIDDEN_UNITS), (HIDDEN_UNITS,), (HIDDEN_UNITS,), (count,), ()]
    sizes = [int(np.prod(shape)) for shape in shapes]
    decay = np.repeat([HIDDEN_DECAY, 0, HIDDEN_DECAY, DIRECT_DECAY, 0], sizes)

    def unpack(flat: np.ndarray) -> list[np.ndarray]:
        parts = np.split(flat.astype(np.float32), np.cumsum(sizes)[:-1])
        return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        hidden, hidden_bias, output, direct, bias = unpack(flat)
        active = np.maximum(features @ hidden + hidden_bias, 0)
        loss, slopes = table.loss(active @ output + features @ direct + bias)
        slopes = slopes.astype(np.float32)
        inner = (active > 0) * slopes[:, None] * output
        parts = [
            features.T @ inner,
            inner.sum(axis=0),
            slopes @ active,
            slopes @ features,
            slopes.sum(),
        ]
        return loss + decay @ flat**2 / 2, np.concatenate(
            [np.ravel(p) for p in parts]
        ) + decay * flat

    start = rng.normal(0, 1, sum(sizes)) * np.repeat([0.15, 0.1, 0.3, 0, 0], sizes)
    # Half of the hidden units add to the score, and half take from it.
    of_units = np.resize([1, -1], HIDDEN_UNITS)
    signs = np.concatenate(
        [np.outer(of_features, of_units).ravel(), 0 * of_units, of_units, of_features, [0]]
    )
    bounds = Bounds(np.where(signs > 0, 0, -np.inf), np.where(signs < 0, 0, np.inf))
    start = np.where(signs, signs * np.abs(start), start)
    best = minimize(
        objective, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": STEPS}
    )
    hidden, hidden_bias, output, direct, bias = unpack(best.x)
    return [hidden, hidden_bias - mean @ hidden, output, direct, bias - mean @ direct]
