"""What the words of a line say about its place on the page."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache, lru_cache

import numpy as np
import regex

from core.articles.features import Features
from core.languages import all_languages, language_of
from core.languages.lexicon import EDGE, tokens
from core.script.datelines import is_known_place, opens_with_dateline
from core.script.prose import all_prose
from core.script.sentences import ends_sentence
from core.script.words import WORD

_LATIN, _DIGIT = regex.compile("[A-Za-z]+"), regex.compile(r"\d")
_SENTENCE_MARK = regex.compile(r"।|[\p{L}\p{M}]{3}\.(?: |$)")
# Three words at most, closed by a mark: the shape of a dateline whose place is not known.
_LEAD_IN = regex.compile(r"(?:\S+ ){0,2}?\S*?\S ?[।|:/(]")
_CONTACT = regex.compile(r"\d{5} ?\d{5}|\d{3,}-\d{4,}|www\.|@|\.com|\.in\b")
_REFERENCE = regex.compile(r"\d[./-]\d+[./-]\d|\d/\d|/-|\d[A-Z]{2}")
# A word or two after the last sentence, as an agency's name is: "said. PTI" or "है। (एजेंसी)".
_SIGN_OFF = regex.compile(
    r"(?:[।.][’”'\"]* ?| |^)(?:\(\S+(?: \S+)?\)|[-–—] ?\S+(?: \S+)?)$|[।.][’”]* \p{Lu}{2,}$"
)
_NUMBERING = regex.compile(r"\(?\d+(?:[.)]|\.\d)")
# Words are the same topic if this many of their first characters are.
_TOPIC_LENGTH = 5


@dataclass(frozen=True)
class CueWords:
    """A language's `layout.toml`: a regular expression for the words of each kind of matter."""

    byline: str = "(?!)"
    masthead: str = "(?!)"
    selling: str = "(?!)"
    notice: str = "(?!)"
    caption: str = "(?!)"


@cache
def _cue_patterns() -> dict[str, regex.Pattern[str]]:
    """Return the cues of all languages together, since one page's adverts may be in any of them."""
    words = [language.rules("layout", CueWords) for language in all_languages().values()]
    return {
        field.name: regex.compile("|".join(getattr(cues, field.name) for cues in words))
        for field in fields(CueWords)
    }


@cache
def _stop_words() -> frozenset[str]:
    return frozenset().union(*(prose.stop_words.folded for prose in all_prose().values()))


def line_cues(texts: Sequence[str]) -> Features:
    """Return the cues of each line, as flags, counts and shares of its characters."""
    lowered = [text.lower() for text in texts]
    cues: dict[str, Sequence[float]] = {
        f"{name}_words": [bool(pattern.search(text)) for text in lowered]
        for name, pattern in _cue_patterns().items()
    }
    stop_words = _stop_words()
    cues |= {
        "ends_sentence": [ends_sentence(text) for text in texts],
        "dateline": [opens_with_dateline(text) for text in texts],
        "lead_in": [bool(_LEAD_IN.match(text)) for text in texts],
        "bullet": [text[0] in "•*" for text in texts],
        "numbered": [bool(_NUMBERING.match(text)) for text in texts],
        "contact": [bool(_CONTACT.search(text)) for text in lowered],
        "reference": [bool(_REFERENCE.search(text)) for text in texts],
        "ends_with_dots": [text.endswith("..") for text in texts],
        "colon": [":" in text for text in texts],
        "small_letter": [text[0].islower() for text in texts],
        "hyphen": [text[-1] == "-" for text in texts],
        "quotation_mark": [text[0] in "“‘'\"" for text in texts],
        "sign_off": [bool(_SIGN_OFF.search(text, max(0, len(text) - 24))) for text in texts],
        "words": [text.count(" ") + 1 for text in texts],
        "stop_words": [sum(word in stop_words for word in text.split()) for text in lowered],
        "sentence_marks": [len(_SENTENCE_MARK.findall(text)) for text in texts],
        "latin": [sum(map(len, _LATIN.findall(text))) / len(text) for text in texts],
        "capitals": [text.isupper() for text in texts],
        "digits": [len(_DIGIT.findall(text)) / len(text) for text in texts],
    }
    return {name: np.array(values, float) for name, values in cues.items()}


def starts_with_place(text: str, language: str) -> bool:
    """Say whether a line opens with a place's name that is no part of its sentence.

    The bar or stop that closes a dateline is often lost in reading.
    """
    words, prose = WORD.findall(text)[:3], all_prose()[language]
    return any(
        is_known_place(" ".join(words[:count]), prose) and words[count] not in _stop_words()
        for count in range(1, len(words))
    )


def first_token(text: str) -> str:
    """Return the lexicon's token for the start of the text, or an empty string."""
    return (*tokens(text.partition(" ")[0]), "")[0]


def last_token(text: str, is_sentence_end: bool) -> str:
    """Return the lexicon's token for the end of the text, which is `EDGE` after a sentence."""
    return EDGE if is_sentence_end else ("", *tokens(text.rpartition(" ")[2]))[-1]


def fluency(lasts: Sequence[str], firsts: Sequence[str], languages: Sequence[str]) -> np.ndarray:
    """Return how much likelier each first word is for following its last word, in nats."""
    gains = np.zeros(len(firsts))
    for code in set(languages):
        rows = [n for n, language in enumerate(languages) if language == code]
        lexicon, words = language_of(code).lexicon, [firsts[n] for n in rows]
        gains[rows] = lexicon.following([lasts[n] for n in rows], words) - lexicon.alone(words)
    return np.clip(gains, -4, 5)


@lru_cache(maxsize=50_000)
def _topic(word: str) -> str:
    token = max(tokens(word), key=len, default="")
    return token[:_TOPIC_LENGTH] if len(token) > 2 and token not in _stop_words() else ""


def topics(text: str) -> set[str]:
    """Return the beginnings of a text's content words, which its inflections share."""
    return set(map(_topic, text.split())) - {""}
