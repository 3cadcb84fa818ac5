"""How alike a story's sentences and headline are, by the stems that they share."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.summarize.terms import Terms


class Likeness(NamedTuple):
    """Each sentence's cosine with the rest of its story, its first sentence and its headline."""

    rest: np.ndarray
    lead: np.ndarray
    headline: np.ndarray


Encoder = Callable[[Terms], Likeness]


def tf_idf(terms: Terms) -> Likeness:
    """Compare sentences by their stems, each weighted by how few of the story's sentences have it."""
    batch = terms.batch
    rarity = np.log(1 + batch.counts[batch.starts][terms.owners] / np.maximum(terms.spread, 1))
    weights = (1 + np.log(terms.uses)) * rarity[terms.terms]
    weights /= np.sqrt(terms.by_sentence(weights**2))[terms.rows]
    headline = (1 + np.log(np.maximum(terms.in_headline, 1))) * rarity * (terms.in_headline > 0)
    whole, lead = terms.by_term(weights), terms.by_term(weights * (batch.places == 0)[terms.rows])

    def product(other: np.ndarray) -> np.ndarray:
        return terms.by_sentence(weights * other[terms.terms])

    def length(vector: np.ndarray) -> np.ndarray:
        return np.maximum(np.sqrt(terms.by_story(vector**2)), 1e-9)

    rest = (product(whole) - (terms.sizes > 0)) / length(whole)
    return Likeness(rest, product(lead), product(headline) / length(headline))


def text_rank_degrees(terms: Terms) -> np.ndarray:
    """Return each sentence's degree in TextRank's graph, which its rank there closely follows."""
    weights = 1 / np.log(terms.sizes + 2)
    own = weights[terms.rows]
    return weights * terms.by_sentence(terms.by_term(own)[terms.terms] - own)
