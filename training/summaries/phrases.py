"""Fit the network that scores key phrases."""

import zlib
from collections.abc import Sequence
from functools import cache, partial

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from core.summarize.candidates import find_candidates
from core.summarize.network import Network
from core.summarize.phrases import INPUT_NAMES, network_inputs
from training.summaries.network import Batch, Recipe, fit_network
from training.summaries.records import Record

RECIPE = Recipe(hidden_units=96, epochs=6, dropout=0.4, weight_decay=0.3)
BATCH_SIZE = 512
# The network sees this share of the wrong candidates.
NEGATIVE_SHARE = 0.25


@cache
def _examples(record: Record) -> tuple[np.ndarray, np.ndarray]:
    """Return the inputs of a story's index terms and of some other candidates, and which are terms."""
    candidates = find_candidates(record.story)
    wanted = {phrase for phrases in record.phrases for phrase in phrases}
    labels = np.array([candidates.text(n) in wanted for n in range(len(candidates.starts))])
    random = np.random.default_rng(zlib.crc32(record.text.encode()))
    kept = labels | (random.random(len(labels)) < NEGATIVE_SHARE)
    return network_inputs(candidates, record.story)[kept], labels[kept]


def fit_phrase_network(records: Sequence[Record]) -> Network:
    """Fit a network to the index terms of those stories that have them."""
    examples = [_examples(record) for record in records if record.phrases]
    inputs, labels = map(np.concatenate, zip(*examples, strict=True))
    order, targets = np.random.default_rng(0).permutation(len(labels)), torch.tensor(labels).float()
    batches = [
        Batch(inputs[rows], partial(binary_cross_entropy_with_logits, target=targets[rows]))
        for rows in np.array_split(order, len(order) // BATCH_SIZE)
    ]
    return fit_network(INPUT_NAMES, batches, RECIPE)
