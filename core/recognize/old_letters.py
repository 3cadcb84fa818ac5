"""Read the old northern अ of letterpress, which looks like ग्र or श्र.

The shape alone does not tell them apart, so a page's words decide whether its type has that letter.
"""

import math
import re
from dataclasses import replace

import numpy as np

from core.languages.lexicon import LanguageModel, tokens
from core.recognize.readings import Readings

# A page has the old letter if this many different unlisted words hold one of the conjuncts, if
# fewer listed words do, and if some reading becomes a listed word with the letter.
MIN_WORDS = 3
# They must also be this many for each word that is read with the vowel. Modern print has far fewer.
MIN_SHARE = 0.2
# The reading with the conjunct stays as a close rival, so that its word is offered for review.
RIVAL_COST = math.log(0.6)
_VOWEL = re.compile("[अआओऔ]")
# The SVM may give the conjunct and the vowel both. No other matra can follow अ.
_CONJUNCT = re.compile("(?<!्)[गश]्र(?:([अआओऔ])|([ाोौ]?)(?![िीुूेै्]))")
_VOWELS = {"": "अ", "ा": "आ", "ो": "ओ", "ौ": "औ"}


def with_old_letters(readings: Readings, lexicon: LanguageModel) -> Readings:
    """Return the readings of a page's words, respelt if the page's type has the old letter."""
    texts = {text for text in readings.texts.tolist() if "्र" in text and _CONJUNCT.search(text)}
    words = readings.texts[readings.first_rows].tolist()
    unlisted = {text for text in texts if not _is_listed(text, lexicon)}
    best = texts.intersection(words)
    needed = max(MIN_WORDS, len(best - unlisted) + 1)
    if len(best & unlisted) < needed:
        return readings
    with_vowel = sum(bool(_VOWEL.search(word)) for word in words)
    if len(best & unlisted) < MIN_SHARE * with_vowel:
        return readings
    respelt = {text: _CONJUNCT.sub(lambda m: m[1] or _VOWELS[m[2]], text) for text in unlisted}
    if not any(_is_listed(text, lexicon) for text in respelt.values()):
        return readings
    return _with_texts_replaced(readings, respelt)


def _is_listed(text: str, lexicon: LanguageModel) -> bool:
    return bool(np.isfinite(lexicon.frequency(tokens(text))).all())


def _with_texts_replaced(readings: Readings, respelt: dict[str, str]) -> Readings:
    """Return the readings with their new texts and their old ones, and each text once in a span."""
    texts = np.array([respelt.get(text, text) for text in readings.texts.tolist()], object)
    rivals = replace(readings, scores=readings.scores + RIVAL_COST)[texts != readings.texts]
    both = Readings.joined([replace(readings, texts=texts), rivals])
    both = both.rescored(both.scores)
    best_row_of: dict[tuple[int, str], int] = {}
    for row, reading in enumerate(zip(both.spans.tolist(), both.texts.tolist(), strict=True)):
        best_row_of.setdefault(reading, row)
    return both[np.array(list(best_row_of.values()))]
