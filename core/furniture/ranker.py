"""A small network that chooses one of a page's candidates for a name, date or number, or none."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

SHIPPED = Path(__file__).parents[1] / "models" / "mastheads.npz"

Value = TypeVar("Value")
Features = Mapping[str, float]


@dataclass(frozen=True)
class Candidate(Generic[Value]):
    """A possible answer, with its features by name. A feature that is left out is 0."""

    value: Value
    # Candidates with one key are the same answer, printed twice or spelt in two ways.
    key: str
    features: Features


@dataclass(frozen=True)
class Ranker:
    """Scores each candidate with one hidden layer. Giving no answer always scores 0."""

    # The names of the features, (F,).
    features: np.ndarray
    # (F, H), (H,) and (H,) for the path through the hidden layer, and (F,) and () for the direct one.
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    direct: np.ndarray
    bias: np.ndarray
    # An answer is given only if it has at least this probability.
    threshold: np.ndarray

    def choose(self, candidates: Sequence[Candidate[Value]]) -> Value | None:
        """Return the likeliest answer, or None if it is not likely enough."""
        best, probability = self.likeliest(candidates)
        return best.value if best and probability >= self.threshold else None

    def likeliest(
        self, candidates: Sequence[Candidate[Value]]
    ) -> tuple[Candidate[Value] | None, float]:
        """Return the best candidate of the likeliest key, and the probability of that key."""
        if not candidates:
            return None, 0.0
        scores = self.scores(feature_table(candidates, self.features.tolist()))
        probabilities = np.exp(scores - np.logaddexp.reduce(scores, initial=0))
        totals: defaultdict[str, float] = defaultdict(float)
        for candidate, probability in zip(candidates, probabilities.tolist(), strict=True):
            totals[candidate.key] += probability
        key = max(totals, key=totals.__getitem__)
        own = [n for n, candidate in enumerate(candidates) if candidate.key == key]
        return candidates[max(own, key=scores.__getitem__)], totals[key]

    def scores(self, table: np.ndarray) -> np.ndarray:
        """Return the log odds against giving no answer, for each row of an (N, F) table."""
        hidden = np.maximum(table @ self.hidden + self.hidden_bias, 0)
        return np.asarray(hidden @ self.output + table @ self.direct + self.bias)


@dataclass(frozen=True)
class Rankers:
    """The rankers of dates, of papers' names and of page numbers."""

    date: Ranker
    name: Ranker
    number: Ranker

    @classmethod
    def load(cls, path: Path) -> "Rankers":
        """Return the rankers that `save` wrote."""
        with np.load(path) as saved:
            arrays = [[saved[f"{r.name}.{a.name}"] for a in fields(Ranker)] for r in fields(cls)]
        return cls(*(Ranker(*own) for own in arrays))

    def save(self, path: Path) -> None:
        """Write an .npz file, whose arrays have names such as `date.features`."""
        arrays = {f"{r}.{a}": array for r, own in asdict(self).items() for a, array in own.items()}
        np.savez_compressed(path, **arrays)


@cache
def shipped_rankers() -> Rankers:
    """Return the rankers in core/models."""
    return Rankers.load(SHIPPED)


def feature_table(candidates: Sequence[Candidate[Value]], names: Sequence[str]) -> np.ndarray:
    """Return an (N, F) table of these features of the candidates."""
    rows = [[candidate.features.get(name, 0) for name in names] for candidate in candidates]
    return np.array(rows, np.float32).reshape(len(candidates), len(names))
