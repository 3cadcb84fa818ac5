"""Fit the pairwise ranking SVM to reference extracts."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from core.evaluation.summaries import is_in_extract
from core.summarize.features import Features, describe_sentences
from core.summarize.likeness import Encoder, tf_idf
from core.summarize.phrases import key_phrases
from core.summarize.ranking import Ranker, context
from core.summarize.story import Story, parse_story
from training.summaries.records import Record

# The weight of the squared norm against the squared hinge loss.
REGULARISATION = 18
# Terms are many and each is rare, so they are scaled up to be regularised less.
TERM_SCALE = 3
MIN_TERM_SENTENCES = 3
# Many texts come with no headline, so the model also sees each without its own, at this weight.
UNTITLED_WEIGHT = 0.2
# The scale of each row of weights that `context` selects. A smaller one is regularised more.
CONTEXT_SCALES = np.array([1, 1, 1, 0.7])

PhraseFinder = Callable[[Story], Sequence[str]]


@dataclass(frozen=True)
class _Example:
    """One view of an article: its features, and each pair in which one sentence should win."""

    features: Features
    context: np.ndarray
    better: np.ndarray
    worse: np.ndarray
    weights: np.ndarray


@cache
def _examples(record: Record, find_phrases: PhraseFinder, encoder: Encoder) -> list[_Example]:
    chosen = np.array(
        [[is_in_extract(span.text, r) for span in record.story.spans] for r in record.references]
    )
    votes, wanted = chosen.mean(axis=0), max(1, round(chosen.sum(axis=1).mean()))
    better, worse = np.nonzero(votes[:, None] > votes)
    # A long article has many more pairs than a short one, but counts for only a little more.
    weights = (votes[better] - votes[worse]) / (max(len(better), 1) ** 0.75 * 30**0.25)
    return [
        _Example(
            describe_sentences(story, find_phrases(story), wanted, encoder),
            context(story, wanted) * CONTEXT_SCALES,
            better,
            worse,
            weights * share,
        )
        for story, share in ((record.story, 1), (parse_story(record.text), UNTITLED_WEIGHT))
    ]


def fit_ranker(
    records: Sequence[Record],
    find_phrases: PhraseFinder = key_phrases,
    encoder: Encoder = tf_idf,
    without: Sequence[str] = (),
) -> Ranker:
    """Fit a ranker. It ignores the features whose names hold any of `without`, or "terms"."""
    examples = [
        example for record in records for example in _examples(record, find_phrases, encoder)
    ]
    names = examples[0].features.names
    used = np.array([not any(part in name for part in without) for name in names])
    dense = np.vstack([np.kron(own.context, own.features.values * used) for own in examples])
    terms, term_matrix = _term_matrix(examples, "terms" not in without)
    starts = np.cumsum([0, *(len(own.features.values) for own in examples[:-1])])
    solution = _solve(
        sparse.hstack([sparse.csr_array(dense), TERM_SCALE * term_matrix], format="csr"),
        np.concatenate([own.better + start for own, start in zip(examples, starts, strict=True)]),
        np.concatenate([own.worse + start for own, start in zip(examples, starts, strict=True)]),
        np.concatenate([own.weights for own in examples]),
    )
    weights, term_weights = np.split(solution, [dense.shape[1]])
    return Ranker(
        names,
        weights.reshape(-1, len(names)) * CONTEXT_SCALES[:, None],
        dict(zip(terms, (TERM_SCALE * term_weights).tolist(), strict=True)),
        encoder,
    )


def _term_matrix(examples: Sequence[_Example], used: bool) -> tuple[list[str], sparse.csr_array]:
    """Return the recurring terms, and a row of unit length or less for each sentence."""
    sentences = [terms for example in examples for terms in example.features.terms]
    counts = Counter(term for terms in sentences for term in terms)
    # Each sentence is there twice, with its headline and without.
    kept = sorted(term for term, n in counts.items() if used and n >= 2 * MIN_TERM_SENTENCES)
    column_of = {term: n for n, term in enumerate(kept)}
    columns = [sorted(column_of[t] for t in terms if t in column_of) for terms in sentences]
    lengths = [len(own) for own in columns]
    values = np.repeat([len(terms) ** -0.5 for terms in sentences], lengths)
    indices = np.array([column for own in columns for column in own], dtype=int)
    shape = (len(sentences), len(kept))
    return kept, sparse.csr_array((values, indices, np.cumsum([0, *lengths])), shape=shape)


def _solve(
    rows: sparse.csr_array, better: np.ndarray, worse: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Minimise the ranking SVM's squared hinge loss in the primal.

    Scoring sentences and then subtracting is far cheaper than building a row for every pair.
    """

    def loss_and_gradient(solution: np.ndarray) -> tuple[float, np.ndarray]:
        scores = rows @ solution
        shortfall = (1 - scores[better] + scores[worse]).clip(0)
        pull = 2 * weights * shortfall
        by_sentence = np.bincount(worse, pull, len(scores)) - np.bincount(better, pull, len(scores))
        return (
            weights @ shortfall**2 + REGULARISATION * solution @ solution,
            by_sentence @ rows + 2 * REGULARISATION * solution,
        )

    start = np.zeros(rows.shape[1])
    return minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-6).x


def ranker_arrays(ranker: Ranker) -> dict[str, np.ndarray]:
    """Return the arrays of `summary.npz`."""
    return {
        "names": np.array(ranker.names),
        "weights": ranker.weights,
        "terms": np.frombuffer("\n".join(ranker.term_weights).encode(), np.uint8),
        "term_weights": np.array(list(ranker.term_weights.values()), np.float16),
    }
