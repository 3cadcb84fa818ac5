"""Fit the pairwise ranking SVM to the sentences that people chose."""

import json
import lzma
import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from sklearn.svm import LinearSVC

from core.script.sentences import split_sentences
from core.script.words import WORD, content_stems
from core.summarize.features import GROUPS, NAMES, Encoder, describe, tf_idf
from core.summarize.ranking import context
from training.paths import DATA

# Features that do not depend on the language carry over from Bangla; no Hindi extracts are free to train on.
SHIPPED_SETS = ("bn-bnlpc-train", "bn-mahadi-train")
COST = 0.001
PAIRS_A_REFERENCE = 60


@dataclass(frozen=True)
class Record:
    title: str | None
    text: str
    references: list[str]


def records(name: str) -> list[Record]:
    with lzma.open(DATA / "summaries" / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [
            Record(r.get("title") or None, r["text"], r["summaries"])
            for r in map(json.loads, lines)
        ]


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(WORD.findall(text.lower())))


def chosen_by(reference: str, sentences: Sequence[str]) -> np.ndarray:
    theirs = _word_pairs(reference)
    return np.array(
        [len((own := _word_pairs(text)) & theirs) > 0.6 * len(own) for text in sentences]
    )


def fit(
    training: Sequence[Record],
    encoder: Encoder = tf_idf,
    without: Collection[str] = (),
    cost: float = COST,
) -> np.ndarray:
    """Weights with a row for each element of the context. `without` names feature groups."""
    rng, rows = random.Random(1), []
    used = np.array([not any(name in GROUPS[group] for group in without) for name in NAMES])
    for record in training:
        spans = split_sentences(record.text)
        stems = [content_stems(span.text) for span in spans]
        for reference in record.references:
            chosen = chosen_by(reference, [span.text for span in spans])
            if chosen.all() or not chosen.any():
                continue
            # Many texts come with no headline, so the model also sees each without its own.
            for title, share in ((record.title, 1), (None, 0.3)):
                view = describe(spans, stems, title, int(chosen.sum()), encoder)
                count = round(PAIRS_A_REFERENCE * share)
                better, worse = (
                    rng.choices(np.flatnonzero(side).tolist(), k=count)
                    for side in (chosen, ~chosen)
                )
                rows.append(
                    np.kron(context(view, int(chosen.sum())), (view[better] - view[worse]) * used)
                )
    differences = np.vstack(rows)
    signs = np.resize([1, -1], len(differences))
    svm = LinearSVC(C=cost, fit_intercept=False, dual=False).fit(
        differences * signs[:, None], signs
    )
    return svm.coef_.reshape(-1, len(NAMES))
