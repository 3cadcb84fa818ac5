"""Read the old northern अ of letterpress, which looks like ग्र or श्र.

The shape alone does not tell them apart, so a page's words decide whether its type has that letter.
"""

import math
import re
from collections.abc import Sequence

import numpy as np

from core.languages.lexicon import LanguageModel, tokens
from core.recognize.beam_search import Reading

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


def with_old_letters(
    words: Sequence[list[Reading]], lexicon: LanguageModel
) -> Sequence[list[Reading]]:
    """Return the readings of each word of a page, respelt if the page's type has the old letter."""
    texts = {r.text for readings in words for r in readings if _CONJUNCT.search(r.text)}
    unlisted = {text for text in texts if not _is_listed(text, lexicon)}
    best = texts.intersection(readings[0].text for readings in words)
    needed = max(MIN_WORDS, len(best - unlisted) + 1)
    if len(best & unlisted) < needed:
        return words
    with_vowel = sum(bool(_VOWEL.search(readings[0].text)) for readings in words)
    if len(best & unlisted) < MIN_SHARE * with_vowel:
        return words
    respelt = {text: _CONJUNCT.sub(lambda m: m[1] or _VOWELS[m[2]], text) for text in unlisted}
    if not any(_is_listed(text, lexicon) for text in respelt.values()):
        return words
    return [_replace_texts(readings, respelt) for readings in words]


def _is_listed(text: str, lexicon: LanguageModel) -> bool:
    return bool(np.isfinite(lexicon.frequency(tokens(text))).all())


def _replace_texts(readings: list[Reading], respelt: dict[str, str]) -> list[Reading]:
    """Return the readings with their new texts, best first, and each text only once."""
    changed = [Reading(respelt.get(text, text), score, path) for text, score, path in readings]
    changed += [
        Reading(text, score + RIVAL_COST, path) for text, score, path in readings if text in respelt
    ]
    by_text: dict[str, Reading] = {}
    for reading in sorted(changed, key=lambda reading: -reading.score):
        by_text.setdefault(reading.text, reading)
    return list(by_text.values())
