"""How alike a story's sentences and headline are, by the stems that they share."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Likeness:
    """Each sentence's cosine with the rest of the text, its first sentence and its headline."""

    rest: np.ndarray
    lead: np.ndarray
    headline: np.ndarray


Stems = Sequence[Sequence[str]]
Encoder = Callable[[Stems, Sequence[str]], Likeness]


def tf_idf(sentences: Stems, headline: Sequence[str]) -> Likeness:
    """Compare sentences by their stems, each weighted by how few of the text's sentences have it."""
    spread = Counter(stem for stems in sentences for stem in set(stems))

    def encode(stems: Sequence[str]) -> dict[str, float]:
        weights = {
            s: (1 + math.log(n)) * math.log(1 + len(sentences) / spread.get(s, 1))
            for s, n in Counter(stems).items()
        }
        norm = math.hypot(*weights.values())
        return {stem: weight / norm for stem, weight in weights.items()}

    vectors = [encode(stems) for stems in sentences]
    whole: dict[str, float] = {}
    for vector in vectors:
        for stem, weight in vector.items():
            whole[stem] = whole.get(stem, 0) + weight

    def against(other: dict[str, float]) -> np.ndarray:
        return np.array(
            [math.fsum([own[s] * other[s] for s in own.keys() & other.keys()]) for own in vectors]
        )

    rest = (against(whole) - [bool(vector) for vector in vectors]) / (
        math.hypot(*whole.values()) or 1
    )
    return Likeness(rest, against(vectors[0]), against(encode(headline)))


def text_rank_degrees(sentences: Stems) -> list[float]:
    """Return each sentence's degree in TextRank's graph, which its rank there closely follows."""
    weighted = [(set(stems), 1 / math.log(len(set(stems)) + 2)) for stems in sentences]
    totals: dict[str, float] = {}
    for stems, weight in weighted:
        for stem in stems:
            totals[stem] = totals.get(stem, 0) + weight
    return [weight * math.fsum(totals[s] - weight for s in stems) for stems, weight in weighted]
