"""Fit the networks that score key phrases."""

import warnings
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from core.summarize.candidates import NAMES, find_candidates
from core.summarize.phrases import PhraseNetwork, network_inputs
from training.summaries.records import Record

MEMBERS = 3
HIDDEN_UNITS = 32
EPOCHS = 10
WEIGHT_DECAY = 0.1
# Each member sees its own sample of this share of the wrong candidates.
NEGATIVE_SHARE = 0.25
# Added to each input's deviation, so that a rare flag is not scaled up without bound.
MIN_DEVIATION = 0.15


@cache
def _examples(record: Record) -> tuple[np.ndarray, np.ndarray]:
    candidates = find_candidates(record.story)
    wanted = {phrase for phrases in record.phrases for phrase in phrases}
    labels = [candidates.text(n) in wanted for n in range(len(candidates.starts))]
    return network_inputs(candidates, record.story.lexicon), np.array(labels)


def fit_phrase_network(records: Sequence[Record], without: Sequence[str] = ()) -> PhraseNetwork:
    """Fit an ensemble, and return it as one wide network that ignores the features named."""
    inputs, labels = map(np.concatenate, zip(*map(_examples, records), strict=True))
    scale = 1 / (inputs.std(axis=0) + MIN_DEVIATION)
    scale[[n for n, name in enumerate(NAMES) if name.partition(".")[2] in without]] = 0
    mean, members = inputs.mean(axis=0), []
    for seed in range(MEMBERS):
        kept = labels | (np.random.default_rng(seed).random(len(labels)) < NEGATIVE_SHARE)
        member = MLPClassifier(
            (HIDDEN_UNITS,),
            alpha=WEIGHT_DECAY,
            batch_size=256,
            learning_rate_init=0.002,
            max_iter=EPOCHS,
            random_state=seed,
        )
        # Stopping early is part of the regularisation.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            members.append(member.fit((inputs[kept] - mean) * scale, labels[kept]))
    weights = np.hstack([member.coefs_[0] for member in members]) * scale[:, None]
    bias = np.concatenate([member.intercepts_[0] for member in members]) - mean @ weights
    output = np.concatenate([member.coefs_[1][:, 0] for member in members]) / MEMBERS
    output_bias = np.mean([member.intercepts_[1][0] for member in members])
    return PhraseNetwork(weights, bias, np.append(output, output_bias))


def phrase_arrays(networks: dict[str, PhraseNetwork]) -> dict[str, np.ndarray]:
    """Return the arrays of `summary-phrases.npz`."""
    return {"names": np.array(NAMES)} | {
        f"{name}_{part}": array.astype(np.float16)
        for name, network in networks.items()
        for part, array in asdict(network).items()
    }
