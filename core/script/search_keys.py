"""The keys under which words are indexed and looked up."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import regex

from core.script.words import WORD, fold

MAX_KEY = 40
MAX_QUERY_WORDS = 24
_NASAL = regex.compile("ङ्(?=[कखगघ])|ञ्(?=[चछजझ])|ण्(?=[टठडढ])|न्(?=[तथदधटडसजच])|म्(?=[पफबभ])")
# Only the number and case of nouns: a stronger stemmer makes कमी and कम one word.
_PLURAL_OF_I = regex.compile("(?<=..)(?:ियों|ियां|ि)$")
_ENDING = regex.compile(r"(?<=\p{L}\p{M}*\p{L}|[\p{L}\p{M}]{3})(?:ाओं|ाएं|ायें|ों|ें|ा|े)$|(?<=[ुू])(?:ओं|एं)$")
_SOUNDS = str.maketrans(
    dict(
        zip("कखगघङचछजझञटठडढणतथदधनपफबभमयरलळवशषसह", "kkggnccjjnttddnttddnppbbmyrllvsssh", strict=True)
    )
    | dict(zip("इईउऊएऐओऔऑिीुूेैोौॉं", "iiuueeoooiiuueeooon", strict=True))
    | {"अ": "a", "आ": "a", "ा": "a", "ऋ": "ri", "ृ": "ri", "्": "", "ः": ""}
)
_LATIN_SPELLINGS = [
    (regex.compile(spelling), sound)
    for spelling, sound in [
        ("c(?!h)|q", "k"),
        ("x", "ks"),
        ("(?<=[kgcjtdpbs])h+", ""),
        ("ee", "i"),
        ("oo", "u"),
        ("w", "v"),
        ("z", "j"),
        ("f", "p"),
        ("ou", "o"),
    ]
]
# The inherent vowel is typed or not at whim, and so are double letters.
_BLURS = [
    (regex.compile(spelling), sound)
    for spelling, sound in [
        ("ai", "e"),
        ("au", "o"),
        ("m(?=[pb])", "n"),
        (r"(.)\1+", r"\1"),
        ("(?<=.)a", ""),
        (r"(.)\1+", r"\1"),
    ]
]
_PLURAL_SOUND = regex.compile("(?<=..i)y(?:on|n)$|(?<=...)[oe]n$")


@lru_cache(maxsize=200_000)
def word_key(word: str) -> str:
    digits = "".join(str(unicodedata.decimal(letter, letter)) for letter in fold(word))
    return _ENDING.sub("", _PLURAL_OF_I.sub("ी", _NASAL.sub("ं", digits)))[:MAX_KEY]


@lru_cache(maxsize=200_000)
def sound_key(word: str) -> str:
    """How a word sounds, so loosely that its Devanagari and Latin spellings agree."""
    sound = fold(word)
    if not regex.fullmatch(r"[a-z]+|[\p{Devanagari}--\d]+", sound, flags=regex.V1):
        return word_key(word)
    if sound.isascii():
        for spelling, plain in _LATIN_SPELLINGS:
            sound = spelling.sub(plain, sound)
    else:
        sound = regex.sub("(?<=[क-ह])(?=[इईउऊ])", "a", sound.replace("ज्ञ", "gy")).translate(_SOUNDS)
    for spelling, plain in _BLURS:
        sound = spelling.sub(plain, sound)
    return _PLURAL_SOUND.sub("", sound)[:MAX_KEY] or word_key(word)


@dataclass(frozen=True)
class Term:
    """A word or a phrase of a query. Typed in Latin letters, it also matches by sound."""

    keys: tuple[str, ...]
    sounds: tuple[str, ...]

    def places(self, words: list[str]) -> list[int]:
        """The indexes of all the words that are part of a match."""
        found: list[int] = []
        for wanted, key in ((self.keys, word_key), (self.sounds, sound_key)):
            keys = [key(word) for word in words] if wanted else []
            for start in (n for n, first in enumerate(keys) if first == wanted[0]):
                if tuple(keys[start : start + len(wanted)]) == wanted:
                    found += range(start, start + len(wanted))
        return found


def parse_query(query: str) -> list[Term]:
    """Words in double quotes form a phrase. No other character means anything."""
    terms, room = [], MAX_QUERY_WORDS
    for n, part in enumerate(regex.split('["“”]', query)):
        words = WORD.findall(part)[:room]
        room -= len(words)
        for group in [words] if n % 2 and words else [[word] for word in words]:
            typed_in_latin = any(word.isascii() and word.isalpha() for word in group)
            terms.append(
                Term(
                    tuple(map(word_key, group)),
                    tuple(map(sound_key, group)) if typed_in_latin else (),
                )
            )
    return terms
