"""How much a summary shares with a reference. docs/evaluation.md defines the measures."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import regex

# A sentence belongs to an extract that has more than this share of its word pairs.
MIN_SHARED_PAIRS = 0.6
# Publishers' blurbs are about this long.
BLURB_SENTENCES = 2
# An opening of no more words than this is taken for a dateline.
DATELINE_WORDS = 6

# Takes a text, with `title` and `sentences` as keywords, as `akhbar.summarize` does.
Summarizer = Callable[..., list[str]]


# A reference is compared with each sentence of its story in turn.
@lru_cache(maxsize=256)
def _ngrams(text: str, length: int) -> Counter[tuple[str, ...]]:
    words = regex.findall(r"[\p{L}\p{M}\p{N}]+", text.lower())
    return Counter(zip(*(words[start:] for start in range(length)), strict=False))


def split_sentences(text: str) -> list[str]:
    """Return the sentences of two words or more, by a fixed rule that favours no summariser.

    A dateline that ends in a danda is not one of them.
    """
    parts = [part for part in regex.split(r"(?<=[।?!])\s*|\n+", text) if _ngrams(part, 2)]
    has_dateline = len(parts) > 1 and _ngrams(parts[0], 1).total() <= DATELINE_WORDS
    return parts[1:] if has_dateline else parts


def lead(text: str, *, title: str | None, sentences: int) -> list[str]:
    """Return the first sentences, which are the usual baseline."""
    return split_sentences(text)[:sentences]


def rouge(summary: str, reference: str, n: int) -> float:
    """Return the unstemmed ROUGE-N F score, from 0 to 1."""
    found, wanted = _ngrams(summary, n), _ngrams(reference, n)
    shared = (found & wanted).total()
    return 2 * shared / (found.total() + wanted.total()) if shared else 0.0


def is_in_extract(sentence: str, reference: str) -> bool:
    """Say whether the reference holds most of the sentence's word pairs."""
    pairs, reference_pairs = _ngrams(sentence, 2), _ngrams(reference, 2)
    return sum(pair in reference_pairs for pair in pairs) > MIN_SHARED_PAIRS * len(pairs)


def score_summary(
    record: Mapping[str, Any], reference: str, summarize: Summarizer
) -> dict[str, float]:
    """Return `rouge1` and `rouge2` against a blurb, or `precision` against an extract, from 0 to 1.

    `record` is a line of a summary set, with `text`, `title` and `kind`.
    """

    def summary_of(count: int) -> list[str]:
        return summarize(record["text"], title=record.get("title") or None, sentences=count)[:count]

    if record["kind"] == "abstractive":
        summary = " ".join(summary_of(BLURB_SENTENCES))
        return {"rouge1": rouge(summary, reference, 1), "rouge2": rouge(summary, reference, 2)}
    count = sum(is_in_extract(s, reference) for s in split_sentences(record["text"])) or 1
    right = {sentence for sentence in summary_of(count) if is_in_extract(sentence, reference)}
    return {"precision": len(right) / count}
