"""Reviewers' choices of sentences, which are stored by the sentence's text."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process

from core.document import Sentence

# A choice follows its sentence through corrections that leave it this alike, in percent.
SAME_SENTENCE = 75
# A text is found in a story if it matches some stretch this well, and is not trivially short.
PART_OF_STORY = 90
MIN_PART_LENGTH = 15


def apply_choices(
    sentences: Sequence[Sentence], choices: Iterable[tuple[str, bool]], dateline: str, start: int
) -> list[Sentence]:
    """Return the sentences with each choice applied in turn. `dateline` preceded number `start`."""
    result, texts = list(sentences), [sentence.text for sentence in sentences]
    for text, keep in choices if sentences else ():
        for n in _meant_by(text, texts, dateline, start):
            reasons = ("+reviewer" if keep else "-reviewer",)
            result[n] = replace(result[n], chosen=keep, reasons=reasons)
    return result


def _meant_by(choice: str, texts: list[str], dateline: str, start: int) -> set[int]:
    """Return the sentences that a stored text stands for.

    Stored texts may include the dateline, and may have been split into sentences differently.
    """
    if choice.strip() in dateline:
        return set()
    forms = [*texts, dateline + texts[start]]
    match = process.extractOne(choice, forms, scorer=fuzz.ratio, score_cutoff=SAME_SENTENCE)
    meant = {match[2] if match[2] < len(texts) else start} if match else set()
    if match and match[1] == 100:
        return meant
    return _overlapped_by(choice, texts, dateline) or meant


def _overlapped_by(choice: str, texts: list[str], dateline: str) -> set[int]:
    """Find a stored text in the story, and return the sentences that it mostly fills or lies in."""
    if len(choice) < MIN_PART_LENGTH:
        return set()
    story = dateline + " ".join(texts)
    found = fuzz.partial_ratio_alignment(choice, story, score_cutoff=PART_OF_STORY)
    if not found:
        return set()
    overlapped, start = set(), len(dateline)
    for n, text in enumerate(texts):
        shared = min(start + len(text), found.dest_end) - max(start, found.dest_start)
        if shared > min(len(text) / 2, len(choice) / 3):
            overlapped.add(n)
        start += len(text) + 1
    return overlapped
