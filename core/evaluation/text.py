"""How far a text is from its true wording. docs/evaluation.md defines the measures."""

import unicodedata
from collections import Counter

import numpy as np
import regex
from rapidfuzz.distance import Levenshtein

from core.evaluation.scores import Scores

# Each pattern is a difference that print does not show, or that typists do not keep.
_EQUIVALENTS = [
    (regex.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[‘’]", "'"),
        (r"[“”]", '"'),
        (r"[–—]", "-"),
        (r"\|", "।"),
        # Visarga and colon look alike. The mark is a visarga only inside a word.
        (r"ः(?!\p{L})", ":"),
        (r"(?<=[\u093f\u0941]):(?=\p{L})", "ः"),
        (r" ?(\p{P}) ?", r"\1"),
    )
]
_INVISIBLE = regex.compile(r"[\u200c\u200d\ufeff]")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def normalize(text: str) -> str:
    """Return the form in which texts are compared."""
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
    for pattern, replacement in _EQUIVALENTS:
        text = pattern.sub(replacement, text)
    return text


def split_words(text: str) -> list[str]:
    """Return the normalized words, without punctuation."""
    return _WORD.findall(normalize(text))


def character_errors(truth: str, text: str) -> int:
    """Return the edit distance between the two texts, once normalized."""
    return Levenshtein.distance(normalize(truth), normalize(text))


def passage_errors(passage: str, text: str) -> int:
    """Return the edit distance between a passage and the stretch of the text that is most like it."""
    codes = np.array([ord(character) for character in normalize(text)], np.int32)
    columns = np.arange(len(codes) + 1, dtype=np.int32)
    # The first row is zero because the stretch may start anywhere.
    costs = np.zeros_like(columns)
    for character in normalize(passage):
        row = costs + 1
        np.minimum(row[1:], costs[:-1] + (codes != ord(character)), out=row[1:])
        # An insertion costs one more than the cell to its left, which is a running minimum.
        costs = np.minimum.accumulate(row - columns) + columns
    return int(costs.min())


def is_close(truth: str, text: str, tolerance: float) -> bool:
    """Say whether the text is the truth, but for this share of the truth's characters."""
    return character_errors(truth, text) <= tolerance * len(normalize(truth))


def contains_closely(text: str, passage: str, tolerance: float) -> bool:
    """Say whether the text holds the passage, but for this share of the passage's characters."""
    return passage_errors(passage, text) <= tolerance * len(normalize(passage))


def score_text(truth: str, text: str) -> Scores:
    """Return `cer` and `wer` for a word, line or page whose whole text is known."""
    scores, true_words = Scores(), split_words(truth)
    scores.add("cer", character_errors(truth, text), len(normalize(truth)))
    scores.add("wer", Levenshtein.distance(true_words, split_words(text)), len(true_words))
    return scores


def score_missed_words(truth: str, text: str) -> Scores:
    """Return `words_missed` and `numbers_missed`, which take no account of order."""
    scores, found = Scores(), Counter(split_words(text))
    for word, times in Counter(split_words(truth)).items():
        missed = max(0, times - found[word])
        scores.add("words_missed", missed, times)
        if any(character.isdecimal() for character in word):
            scores.add("numbers_missed", missed, times)
    return scores
