"""Reviewers' choices of sentences, which are stored by the sentence's text."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process

from core.document import Sentence

# A choice follows its sentence through corrections that leave it this alike, in percent.
SAME_SENTENCE = 75
# A text is part of another if it matches some stretch of it this well, and is not trivially short.
PART_OF_SENTENCE = 90
MIN_PART_LENGTH = 15


def apply_choices(
    sentences: Sequence[Sentence], choices: Iterable[tuple[str, bool]], dateline: str
) -> list[Sentence]:
    """Return the sentences with each choice applied in turn. `dateline` preceded the first."""
    result, texts = list(sentences), [sentence.text for sentence in sentences]
    for text, keep in choices if sentences else ():
        for n in _meant_by(text, texts, dateline):
            reasons = ("+reviewer" if keep else "-reviewer",)
            result[n] = replace(result[n], chosen=keep, reasons=reasons)
    return result


def _meant_by(choice: str, texts: list[str], dateline: str) -> set[int]:
    """Return the sentences that a stored text stands for.

    Stored texts may include the dateline, and may have been split into sentences differently.
    """
    if choice.strip() in dateline:
        return set()
    forms = [*texts, dateline + texts[0]]
    match = process.extractOne(choice, forms, scorer=fuzz.ratio, score_cutoff=SAME_SENTENCE)
    meant = {match[2] % len(texts)} if match else set()
    if match and match[1] == 100:
        return meant
    overlapping = [
        n
        for n, text in enumerate(texts)
        if min(len(text), len(choice)) >= MIN_PART_LENGTH
        and fuzz.partial_ratio(text, choice, score_cutoff=PART_OF_SENTENCE)
    ]
    parts = {n for n in overlapping if len(texts[n]) < len(choice)}
    # Several parts fill the choice between them. If they do not, they only resemble the sentence.
    if len(parts) > 1 and sum(len(texts[n]) for n in parts) <= len(choice):
        return meant | set(range(min(parts), max(parts) + 1))
    return meant or set(overlapping[:1])
