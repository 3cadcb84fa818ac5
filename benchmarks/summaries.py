"""Summaries beside their baselines, and the choices behind the shipped ranker."""

import random
import time
import tracemalloc
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from akhbar import summarize
from benchmarks.scoring import tool
from core.options import Length
from core.script.sentences import split_sentences
from core.script.words import content_stems
from core.summarize.features import GROUPS, tf_idf
from core.summarize.ranking import rank_sentences
from training.summaries import encoders
from training.summaries.fit import SHIPPED_SETS, Record, fit, records
from training.synth.corpus import sentences as corpus

Summarizer = Callable[..., list[str]]
TESTS = ("hi-ilsum", "hi-usc", "hi-wikigold", "bn-bnlpc", "bn-mahadi")
FOLDS = 4


def _ranker(text: str, title: str | None, sentences: int, **model: Any) -> list[str]:  # noqa: ANN401
    return [
        s.text
        for s in rank_sentences(text, title, Length(sentences=sentences), **model)
        if s.chosen
    ]


def _random(text: str, title: str | None, sentences: int) -> list[str]:
    parts = tool("score_summaries").split(text)
    return random.Random(text).sample(parts, min(sentences, len(parts)))


def _text_rank(text: str, title: str | None, sentences: int) -> list[str]:
    """Mihalcea and Tarau's, over the same sentences and stems as ours."""
    parts = [span.text for span in split_sentences(text)]
    stems = [set(content_stems(part)) for part in parts]
    links = np.array(
        [
            [len(a & b) / np.log((len(a) + 2) * (len(b) + 2)) * (a is not b) for b in stems]
            for a in stems
        ]
    )
    walk = links / (links.sum(axis=0) + 1e-12)
    ranks = np.linalg.solve(np.eye(len(parts)) - 0.85 * walk, np.ones(len(parts)))
    return [parts[n] for n in sorted(np.argsort(-ranks)[:sentences])]


def _scores(
    tests: Sequence[Record], summarizer: Summarizer, kind: str = "extractive"
) -> np.ndarray:
    """A row an article."""
    one = tool("score_summaries").score_one
    return 100 * np.array(
        [
            np.mean(
                [
                    list(one(vars(r) | {"kind": kind}, reference, summarizer).values())
                    for reference in r.references
                ],
                axis=0,
            )
            for r in tests
        ]
    )


def _with_interval(scores: np.ndarray) -> str:
    resampled = scores[
        np.random.default_rng(1).integers(len(scores), size=(2000, len(scores)))
    ].mean(axis=1)
    low, high = np.percentile(resampled, (2.5, 97.5), axis=0)
    return " / ".join(
        f"{m:.1f} ({a:.1f}-{b:.1f})" for m, a, b in zip(scores.mean(axis=0), low, high, strict=True)
    )


def _at_ratio(tests: Sequence[Record], ratio: float) -> str:
    score, rows = tool("score_summaries"), []
    for record in tests:
        summary = summarize(record.text, title=record.title, ratio=ratio)
        counts = [
            [
                sum(score.is_in(s, reference) for s in side)
                for side in (summary, score.split(record.text))
            ]
            for reference in record.references
        ]
        rows.append(np.minimum(counts, len(summary)).mean(axis=0) / len(summary))
    return "{:.1f} (ceiling {:.1f})".format(*100 * np.mean(rows, axis=0))


def _cross_validated(encoder: Any = tf_idf, without: Sequence[str] = ()) -> str:  # noqa: ANN401
    pool, scores = [record for name in SHIPPED_SETS for record in records(name)], []
    for fold in range(FOLDS):
        weights = fit([r for n, r in enumerate(pool) if n % FOLDS != fold], encoder, without)
        scores.append(
            _scores(pool[fold::FOLDS], partial(_ranker, weights=weights, encoder=encoder))
        )
    return f"{np.concatenate(scores).mean():.1f}"


def _growth() -> None:
    for count in (2000, 20_000):
        text, started = " ".join(corpus("hi-editorials")[:count]), time.process_time()
        summarize(text)
        seconds = time.process_time() - started
        tracemalloc.start()
        summarize(text)
        print(f"{count} sentences: {seconds:.2f} s, {tracemalloc.get_traced_memory()[1] >> 20} MB")
        tracemalloc.stop()


def run() -> None:
    systems: dict[str, Summarizer] = {
        "Akhbar": summarize,
        "lead": tool("score_summaries").lead,
        "TextRank": _text_rank,
        "random": _random,
    }
    for name in TESTS:
        tests, kind = records(f"{name}-test"), "abstractive" if name == "hi-ilsum" else "extractive"
        print(
            name,
            {
                system: _with_interval(_scores(tests, summarizer, kind))
                for system, summarizer in systems.items()
            },
        )
        if kind == "extractive":
            print(
                f"  precision at 25%: {_at_ratio(tests, 0.25)}; at 50%: {_at_ratio(tests, 0.5)}",
                flush=True,
            )
    variant = partial(_ranker, weights=fit(records("hi-ilsum-train")), lead_bonus=0)
    print(
        "hi-ilsum, trained on ILSUM:",
        _with_interval(_scores(records("hi-ilsum-test"), variant, "abstractive")),
        flush=True,
    )
    print(
        "cross-validated precision by encoder:",
        {e.__name__: _cross_validated(e) for e in (tf_idf, encoders.word2vec, encoders.sif)},
        flush=True,
    )
    print(
        "and without each group of features:",
        {group: _cross_validated(without=[group]) for group in GROUPS},
    )
    _growth()
