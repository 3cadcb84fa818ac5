"""How well word confidence leads a reviewer to the wrong words."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks.scoring import true_texts
from core.document import Document, Line
from core.evaluation.text import character_errors, split_words
from core.evaluation.transcripts import load_transcript
from core.recognize.confidence import DOUBTFUL

# The share of all words that a reviewer is taken to look at.
REVIEWED_SHARE = 0.05


class JudgedWord(NamedTuple):
    confidence: float
    is_wrong: bool


def judge(labels: Path, documents: dict[str, Document]) -> list[JudgedWord]:
    """Judge each word that was read. It is wrong if its image's true text does not hold it.

    Of a clipping only the main story is judged, since the rest is not all transcribed.
    """
    judged, truths = [], true_texts(labels)
    for name, document in documents.items():
        if name in truths:
            judged += _judge_lines(document.pages[0].lines, truths[name])
            continue
        story = load_transcript(labels / f"{name}.json").articles[0]
        body = story.body or ""
        articles = sorted(document.articles, key=lambda one: character_errors(body, one.text))
        block_ids = articles[0].block_ids if articles else ()
        lines = [
            line
            for block in document.pages[0].blocks
            if block.id in block_ids and block.role in ("headline", "body")
            for line in block.lines
        ]
        judged += _judge_lines(lines, " ".join([story.headline, body, *story.extras]))
    return judged


def _judge_lines(lines: Iterable[Line], truth: str) -> list[JudgedWord]:
    known = set(split_words(truth))
    return [
        JudgedWord(word.confidence, not known.issuperset(parts))
        for line in lines
        for word in line.words
        if (parts := split_words(word.text))
    ]


def describe(words: list[JudgedWord]) -> str:
    """Return a sentence with the share of the wrong words that are among the least confident."""
    # Sorting on confidence alone keeps ties in reading order, which favours neither kind.
    ranked = sorted(words, key=lambda word: word.confidence)
    wrong = sum(word.is_wrong for word in words)
    found = sum(word.is_wrong for word in ranked[: round(REVIEWED_SHARE * len(words))])
    marked = [word.is_wrong for word in words if word.confidence < DOUBTFUL]
    return (
        f"the least confident 5% of {len(words)} words hold {found} of {wrong} wrong ones"
        f" ({found / max(wrong, 1):.0%}); the {len(marked)} under {DOUBTFUL} hold {sum(marked)}"
    )
