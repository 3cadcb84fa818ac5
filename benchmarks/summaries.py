"""Summaries and key phrases beside their baselines, and the choices behind the shipped ranker."""

import random
import time
from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from akhbar import summarize
from core.evaluation import summaries as scoring
from core.options import Length
from core.script.sentences import split_sentences
from core.script.words import content_stems
from core.summarize.likeness import Encoder, tf_idf
from core.summarize.phrases import LANGUAGE_BOUND, key_phrases
from core.summarize.ranking import Ranker, rank_story
from core.summarize.story import Story
from training.summaries import encoders
from training.summaries.phrases import fit_phrase_network
from training.summaries.ranker import PhraseFinder, fit_ranker
from training.summaries.records import NEWSPAPERS, Record, paper_folds, read_records
from training.synth.corpus import sentences as corpus

Summarizer = Callable[..., list[str]]
TESTS = ("hi-ilsum", "hi-usc", "hi-wikigold", "bn-bnlpc", "bn-mahadi")
# The features whose names hold one of these are left out together.
ABLATIONS = ("position.", "headline.", "trigrams", "phrases", "cue_", "terms")


def _with_ranker(
    story: Story,
    ranker: Ranker,
    phrases: Sequence[str],
    text: str,
    title: str | None,
    sentences: int,
) -> list[str]:
    ranked = rank_story(story, Length(sentences=sentences), ranker=ranker, phrases=phrases)
    return [sentence.text for sentence in ranked if sentence.chosen]


def _first_sentences(story: Story, text: str, title: str | None, sentences: int) -> list[str]:
    """Return the lead as Akhbar splits it, in which a dateline is no sentence."""
    return [span.text for span in story.spans[:sentences]]


def _reference_itself(record: Record, text: str, title: str | None, sentences: int) -> list[str]:
    """Return those of Akhbar's sentences that are in the first reference."""
    texts = [span.text for span in record.story.spans]
    return [own for own in texts if scoring.is_in_extract(own, record.references[0])]


def _random(text: str, title: str | None, sentences: int) -> list[str]:
    parts = scoring.split_sentences(text)
    return random.Random(text).sample(parts, min(sentences, len(parts)))


def _text_rank(text: str, title: str | None, sentences: int) -> list[str]:
    """Return Mihalcea and Tarau's summary, over the same sentences and stems as ours."""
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


def _score(record: Record, summarizer: Summarizer, references: int | None = None) -> np.ndarray:
    """Return an article's figures in percent, as means over its references."""
    figures = [
        list(scoring.score_summary(vars(record), reference, summarizer).values())
        for reference in record.references[:references]
    ]
    return 100 * np.mean(figures, axis=0)


def _with_interval(scores: Sequence[np.ndarray]) -> str:
    """Return the mean of each figure over the articles, with its 95% bootstrap interval."""
    table = np.array(scores).reshape(len(scores), -1)
    samples = np.random.default_rng(1).integers(len(table), size=(2000, len(table)))
    low, high = np.percentile(table[samples].mean(axis=1), (2.5, 97.5), axis=0)
    return " / ".join(
        f"{mean:.1f} ({a:.1f}-{b:.1f})"
        for mean, a, b in zip(table.mean(axis=0), low, high, strict=True)
    )


def _at_ratio(tests: Sequence[Record], ratio: float) -> str:
    """Return precision at a fixed share of the sentences, and the most that it could be."""
    rows = []
    for record in tests:
        summary = summarize(record.text, title=record.title, ratio=ratio)
        sides = (summary, scoring.split_sentences(record.text))
        counts = [
            [sum(scoring.is_in_extract(sentence, reference) for sentence in side) for side in sides]
            for reference in record.references
        ]
        rows.append(np.minimum(counts, len(summary)).mean(axis=0) / len(summary))
    return "{:.1f} (ceiling {:.1f})".format(*100 * np.mean(rows, axis=0))


@cache
def _phrase_finders(without: tuple[str, ...]) -> list[PhraseFinder]:
    """Return a way to find key phrases for each of the folds, which never saw the fold's paper."""
    networks = [fit_phrase_network(training, without) for training, _ in paper_folds()]
    return [partial(key_phrases, network=network) for network in networks]


def cross_validate(
    encoder: Encoder = tf_idf,
    without: Sequence[str] = (),
    score: Callable[[Record, Summarizer], np.ndarray] = _score,
) -> list[np.ndarray]:
    """Return each newspaper article's precision under models that never saw its paper."""
    scores = []
    for (training, held_out), find_phrases in zip(paper_folds(), _phrase_finders(()), strict=True):
        ranker = fit_ranker(training, find_phrases, encoder, without)
        for record in held_out:
            summarizer = partial(_with_ranker, record.story, ranker, find_phrases(record.story))
            scores.append(score(record, summarizer))
    return scores


def cross_validate_phrases(without: tuple[str, ...] = ()) -> list[np.ndarray]:
    """Return the percentage of each article's phrases that are among ours, letter for letter."""
    recalls = []
    for (_, held_out), find_phrases in zip(paper_folds(), _phrase_finders(without), strict=True):
        for record in held_out:
            ours = find_phrases(record.story)
            found = [np.mean([phrase in ours for phrase in theirs]) for theirs in record.phrases]
            recalls.append(100 * np.mean(found, keepdims=True))
    return recalls


def _at_own_length(record: Record, summarizer: Summarizer) -> np.ndarray:
    """Return precision in percent when a reference's length is counted in Akhbar's sentences."""
    shares = []
    for reference in record.references:
        count = sum(scoring.is_in_extract(span.text, reference) for span in record.story.spans) or 1
        summary = summarizer(record.text, title=record.title, sentences=count)
        shares.append(sum(scoring.is_in_extract(own, reference) for own in summary) / count)
    return 100 * np.mean(shares, keepdims=True)


def report_newspapers() -> None:
    """Print the cross-validated figures, with whole papers held out."""
    records = read_records(NEWSPAPERS)
    rows = {
        "Akhbar": cross_validate(),
        "lead": [_score(r, scoring.lead) for r in records],
        "lead without datelines": [_score(r, partial(_first_sentences, r.story)) for r in records],
        "Akhbar, own length": cross_validate(score=_at_own_length),
        "lead, own length": [
            _at_own_length(r, partial(_first_sentences, r.story)) for r in records
        ],
        "ceiling": [_score(r, partial(_reference_itself, r), references=1) for r in records],
        "phrases": cross_validate_phrases(),
        "phrases, general network": cross_validate_phrases(LANGUAGE_BOUND),
    }
    for name, scores in rows.items():
        print(f"hi-newspapers, {name}: {_with_interval(scores)}", flush=True)


def report_test_sets() -> None:
    """Print the shipped summariser's figures on each test set, beside the baselines'."""
    systems: dict[str, Summarizer] = {
        "Akhbar": summarize,
        "lead": scoring.lead,
        "TextRank": _text_rank,
        "random": _random,
    }
    for name in TESTS:
        tests = read_records(f"{name}-test")
        for system, summarizer in systems.items():
            print(f"{name}, {system}: {_with_interval([_score(r, summarizer) for r in tests])}")
        if tests[0].kind == "extractive":
            print(
                f"  at 25%: {_at_ratio(tests, 0.25)}; at 50%: {_at_ratio(tests, 0.5)}", flush=True
            )


def report_choices() -> None:
    """Print cross-validated precision without some features, and with other sentence encoders."""
    for without in ABLATIONS:
        print(f"without {without}: {np.mean(cross_validate(without=[without])):.1f}", flush=True)
    for encoder in (encoders.word2vec, encoders.sif):
        print(f"with {encoder.__name__}: {np.mean(cross_validate(encoder)):.1f}", flush=True)


def report_growth() -> None:
    """Print the CPU time for a long text and for one ten times as long."""
    for count in (2000, 20_000):
        text, started = " ".join(corpus("hi-editorials")[:count]), time.process_time()
        summarize(text)
        print(f"{count} sentences: {time.process_time() - started:.1f} s")


def run() -> None:
    report_newspapers()
    report_test_sets()
    report_choices()
    report_growth()
