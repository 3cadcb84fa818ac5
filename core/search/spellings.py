"""The ways in which a query's words may be printed: joined, apart, as initials, or in Devanagari."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from string import ascii_lowercase

import regex

from core.languages import all_languages
from core.script.prose import all_prose, fold
from core.search.keys import MAX_KEY, Keys, keyed, name_endings, query_keys, spelling
from core.search.rules import language_of_letter, rules_of
from core.search.transliteration import devanagari_spellings

MAX_INITIALS = 6
# At most this many words are also looked for as one, and only if each has this many characters.
MAX_JOINED, MIN_PART = 3, 3
# Of the spellings of a Latin word, this many of the likeliest are also looked for printed apart.
SPELLINGS_APART = 2
_SYLLABLE_START = regex.compile(r"(?<=[^्\d])(?=\p{L})")
_VOWEL = regex.compile("[aeiouy]")

# The ways in which one word may be keyed.
Slot = tuple[Keys, ...]


@dataclass(frozen=True)
class Pattern:
    """Words that follow each other in a text. With `is_prefix`, the last key may go on."""

    slots: tuple[Slot, ...]
    is_prefix: bool = False


def patterns_of(words: Sequence[str], is_prefix: bool = False) -> list[Pattern]:
    """Return all that a word or a phrase matches, in every language."""
    patterns = []
    for language in _languages_for(words):
        slots = tuple(_slot(word, language) for word in words)
        patterns.append(Pattern(slots))
        for start, end in joinable_runs(words):
            joined = _slot("".join(words[start:end]), language)
            patterns.append(Pattern((*slots[:start], joined, *slots[end:])))
        if is_prefix:
            patterns.append(Pattern((*slots[:-1], _prefix_slot(words[-1], language)), True))
    return list(dict.fromkeys(patterns))


def joinable_runs(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each run of words that may be printed as one word."""
    for start in range(len(words)):
        for end in range(start + 2, min(start + MAX_INITIALS, len(words)) + 1):
            run = words[start:end]
            if len({word.isascii() for word in run}) == 1 and (
                all(map(_is_initial, run)) or (len(run) <= MAX_JOINED and all(map(_is_part, run)))
            ):
                yield start, end


def _languages_for(words: Sequence[str]) -> list[str]:
    """Return the languages that key these words differently. Latin letters may stand for any."""
    if any(word.isascii() and word.isalpha() for word in map(fold, words)):
        return [code for code in all_languages() if rules_of(code).letter_names]
    return list(dict.fromkeys(language_of_letter(w[0], c) for w in words for c in all_languages()))


@lru_cache(maxsize=5000)
def _slot(word: str, language: str) -> Slot:
    latin = fold(word)
    spellings = _in_devanagari(latin, language)
    apart = [_apart(one, language) for one in (word, *spellings[:SPELLINGS_APART])]
    if latin.isascii() and latin.isalpha() and len(latin) <= MAX_INITIALS:
        names = rules_of(language).letter_names.split()
        initials = [names[ascii_lowercase.index(letter)] for letter in latin]
        spellings.append("".join(initials))
        apart.append([initials, list(latin)])
    whole = [keys for one in (word, *spellings) for keys in query_keys(one, language)]
    parts = [
        tuple(key for part in run for key in keyed(part, language).keys) for run in chain(*apart)
    ]
    return tuple(dict.fromkeys(whole + parts))


def _in_devanagari(latin: str, language: str) -> list[str]:
    """Return the spellings to look for. An unlikely one that is a stop word would flood the hits."""
    spellings = devanagari_spellings(latin) if len(latin) > 1 else ()
    stop_words = all_prose()[language].stop_words
    if not _VOWEL.search(latin):
        # Such a word is nearly always initials, and cm must not find कम.
        return [one for one in spellings[:1] if one not in stop_words and len(one) != len(latin)]
    return [*spellings[:1], *(one for one in spellings[1:] if one not in stop_words)]


def _prefix_slot(word: str, language: str) -> Slot:
    starts = [word, *devanagari_spellings(fold(word))[:SPELLINGS_APART]]
    # Some rules of spelling depend on whether the word goes on.
    forms = [(spelling(s, language), spelling(s + s[0] * 2, language)[:-2]) for s in starts]
    return tuple((form[:MAX_KEY],) for form in dict.fromkeys(chain(*forms)) if len(form) > 1)


def _apart(word: str, language: str) -> list[list[str]]:
    """Return the ways in which a word may be printed as several."""
    if len(word) > MAX_KEY:
        return []
    cuts = [found.start() for found in _SYLLABLE_START.finditer(word)]
    halves = [[word[:cut], word[cut:]] for cut in cuts]
    initials = _initials(language).fullmatch(fold(word))
    return [
        *(pair for pair in halves if all(map(_is_part, pair))),
        *([initials.captures(1)] if initials else []),
    ]


@cache
def _initials(language: str) -> regex.Pattern[str]:
    """Return a pattern for the names of two or more Latin letters, printed as one word."""
    names = "|".join(rules_of(language).letter_names.split()) or "(?!)"
    return regex.compile(f"({names}){{2,{MAX_INITIALS}}}")


def _is_initial(word: str) -> bool:
    if word.isascii():
        return len(word) == 1 and word.isalpha()
    return any(fold(word) in rules_of(code).letter_names.split() for code in all_languages())


def _is_part(word: str) -> bool:
    """Return whether a word may be half of a compound. सेना is not से ना."""
    folded = fold(word)
    if any(folded in name_endings(code) for code in all_languages()):
        return True
    is_stop_word = folded in all_prose()[language_of_letter(word[0], None)].stop_words
    return len(folded) >= MIN_PART and not is_stop_word and not folded.isdigit()
