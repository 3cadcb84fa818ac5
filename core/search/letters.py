"""Undo the ways of typing a letter that look the same in print, or that a search should ignore."""

import unicodedata

import regex

from core.search.rules import replaced

# Typewriter keyboards and old fonts build a vowel from two parts, which Unicode never composes.
_VOWELS_IN_PARTS = (
    ("ं([ा-ौ]+)", r"\1ं"),
    ("ाे|ेा", "ो"),
    ("ाै|ैा", "ौ"),
    ("ाॅ|ॅा", "ॉ"),
    ("अा", "आ"),
    ("अो|आे", "ओ"),
    ("अौ|आै", "औ"),
    ("अॉ|आॅ", "ऑ"),
    ("एे", "ऐ"),
)
# Few words have a sign straight after a vowel or another sign, so the others are passed over.
_HAS_PARTS = regex.compile("[अआएंा-ौ][ा-ौ]")
_ACCENTED = regex.compile(r"[À-ɏ\u0300-\u036fḀ-ỿ]")
_ACCENTS = regex.compile(r"(?<=\p{Latin})[\u0300-\u036f]+")
# Unicode does not split these into a letter and an accent.
_PLAIN_LATIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})


def plain_letters(word: str) -> str:
    """Return a word with each Devanagari vowel in one piece, and no accents on Latin letters."""
    if _HAS_PARTS.search(word):
        word = replaced(word, _VOWELS_IN_PARTS)
    if _ACCENTED.search(word):
        bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word.lower()))
        word = unicodedata.normalize("NFC", bare).translate(_PLAIN_LATIN)
    return word
