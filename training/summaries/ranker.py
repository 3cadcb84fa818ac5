"""Fit the pairwise ranking SVM to reference extracts."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch

from core.evaluation.summaries import is_in_extract
from core.summarize.features import Features, describe_sentences
from core.summarize.likeness import Encoder, tf_idf
from core.summarize.ranking import Ranker, find_lead
from core.summarize.story import Story
from training.summaries.network import Batch, Recipe, fit_network
from training.summaries.records import Record

RECIPE = Recipe(hidden_units=96, epochs=14, dropout=0.5, weight_decay=0.1)
STORIES_PER_BATCH = 32
# The most important sentence should beat the other kept ones, with this weight.
BEST_WEIGHT = 0.5
# Many texts come with no headline, so one headlined story in this many is also seen without.
UNTITLED_ONE_IN = 4
# People's extracts are few, and differ from the model-labelled ones, so each is seen this often.
HUMAN_REPEATS = 4

# Takes a record and one of its two stories, and returns that story's key phrases.
PhraseFinder = Callable[[Record, Story], Sequence[str]]


@dataclass(frozen=True)
class _Example:
    """A story's features, and each pair of its sentences in which one should win."""

    features: Features
    better: np.ndarray
    worse: np.ndarray
    weights: np.ndarray


@cache
def _examples(record: Record, find_phrases: PhraseFinder, encoder: Encoder) -> list[_Example]:
    lead = find_lead(record.story)
    texts = [span.text for span in record.story.spans[lead:]]

    def share_that_hold(extracts: list[str]) -> np.ndarray:
        return np.mean([[is_in_extract(text, own) for text in texts] for own in extracts], axis=0)

    votes = share_that_hold(record.references)
    wanted = max(1, round(votes.sum()))
    if record.best:
        votes += BEST_WEIGHT * share_that_hold(record.best)
    better, worse = np.nonzero(votes[:, None] > votes)
    # A long story has many more pairs than a short one, but counts for only a little more.
    weights = (votes[better] - votes[worse]) / max(len(better), 1) ** 0.75
    stories = [record.story]
    if record.title and zlib.crc32(record.text.encode()) % UNTITLED_ONE_IN == 0:
        stories.append(record.untitled)
    return (HUMAN_REPEATS if record.is_by_people else 1) * [
        _Example(
            describe_sentences(
                [own.from_sentence(lead)], [find_phrases(record, own)], [wanted], encoder
            ),
            better,
            worse,
            weights,
        )
        for own in stories
    ]


def _batch(examples: Sequence[_Example]) -> Batch:
    """Return the stories' sentences, with the SVM's squared hinge loss over their pairs."""
    starts = np.cumsum([0, *(len(own.features.values) for own in examples[:-1])])
    better = np.concatenate([own.better + at for own, at in zip(examples, starts, strict=True)])
    worse = np.concatenate([own.worse + at for own, at in zip(examples, starts, strict=True)])
    weights = torch.tensor(np.concatenate([own.weights for own in examples])).float()
    return Batch(
        np.vstack([own.features.values for own in examples]),
        lambda scores: weights @ (1 - scores[better] + scores[worse]).clamp(min=0) ** 2,
    )


def fit_ranker(
    records: Sequence[Record],
    find_phrases: PhraseFinder,
    encoder: Encoder = tf_idf,
    without: Sequence[str] = (),
    recipe: Recipe = RECIPE,
) -> Ranker:
    """Fit a ranker. It ignores the features whose names hold any of `without`."""
    examples = [own for record in records for own in _examples(record, find_phrases, encoder)]
    order = np.random.default_rng(0).permutation(len(examples))
    batches = [
        _batch([examples[n] for n in numbers])
        for numbers in np.array_split(order, max(1, len(order) // STORIES_PER_BATCH))
    ]
    return Ranker(fit_network(examples[0].features.names, batches, recipe, without), encoder)
