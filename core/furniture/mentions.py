"""The places outside its nameplate where a page names its paper."""

from collections import Counter
from collections.abc import Sequence

import regex
from rapidfuzz import fuzz

from core.furniture.cues import whole_words, word_set
from core.furniture.fields import DESCRIPTION, is_town
from core.furniture.names import NAME_PREFIXES, consonants, without_prefix
from core.recognize.reader import ReadLine
from core.script.prose import all_prose, fold

MIN_CONFIDENCE = 0.5
SURE = 0.9
MAX_NAME_WORDS = 4
# A name with fewer consonants than this is found in an address by chance.
MIN_CONSONANTS = 3
# A longer one may have a misread letter, if the rest is this alike, in percent.
MIN_ADDRESS_LIKENESS = 84

_BYLINE = whole_words(lambda cues: cues.masthead.bylines)
_NOT_NAMES = word_set(lambda cues: cues.masthead.byline_words)
_NAME = r"\p{L}[\p{L}\p{M}]*(?: \p{L}[\p{L}\p{M}]*)*"
# A name opens its line, or follows the bracket or comma after a town.
_NAME_BEFORE = regex.compile(rf"(?:^\W*|[(,।|/]\s?)({_NAME})[\s(]*$")
_OPENING_NAMES = regex.compile(rf"\W*({_NAME})(?:\W*$|(?:, ?({_NAME}))?[।|:])")
_ADDRESS = regex.compile(r"@|www|\.(?:com|in|net|org)\b|e-?mail|e-?paper", regex.IGNORECASE)


class Mentions:
    """Names in a page's bylines, imprint and datelines, and its web and e-mail addresses."""

    def __init__(self, lines: Sequence[ReadLine]) -> None:
        # How often each name stands before "correspondent", and before "Hindi daily".
        self.bylines: Counter[str] = Counter()
        self.described: Counter[str] = Counter()
        # The ids of the lines that each name has to itself, or shares with a town.
        self.credits: dict[str, set[str]] = {}
        self._addresses: list[str] = []
        self._lines = lines
        self.is_in_latin = 2 * sum(read.line.text.isascii() for read in lines) > len(lines)
        for read in lines:
            self._add(read)

    def has_address_for(self, name: str) -> bool:
        """Return whether an address on the page spells out this name."""
        sounds = consonants(without_prefix(name))
        return len(sounds) >= MIN_CONSONANTS and any(
            address.startswith(sounds)
            or (
                len(address) >= len(sounds) > 5
                and fuzz.partial_ratio(sounds, address) >= MIN_ADDRESS_LIKENESS
            )
            for address in self._addresses
        )

    def with_prefix(self, name: str) -> str:
        """Return a name with the word such as "Daily" that the page sets before it, if any."""
        forms = (f"{prefix} {name}" for prefix in sorted(NAME_PREFIXES))
        return next((f for f in forms if any(f in read.line.text for read in self._lines)), name)

    def passages_like(self, name: str, leaving_out: set[str]) -> set[str]:
        """Return the surely read runs of as many words as a name, which have its longest word."""
        parts = name.split()
        place = parts.index(max(parts, key=len))
        runs = (
            words[n - place : n - place + len(parts)]
            for read in self._lines
            if read.line.id not in leaving_out
            for words in [read.line.words]
            for n, word in enumerate(words)
            if n >= place and word.text == parts[place]
        )
        return {
            " ".join(word.text for word in run)
            for run in runs
            if len(run) == len(parts) and all(word.confidence > SURE for word in run)
        }

    def _add(self, read: ReadLine) -> None:
        text = read.line.text
        if _ADDRESS.search(text):
            self._addresses += map(consonants, regex.findall(r"[A-Za-z]{4,}", text))
        if min(word.confidence for word in read.line.words[:MAX_NAME_WORDS]) < MIN_CONFIDENCE:
            return
        for pattern, names in ((_BYLINE, self.bylines), (DESCRIPTION, self.described)):
            if (cue := pattern.search(text)) and (name := _name_before(text[: cue.start()])):
                names[name] += 1
        if opening := _OPENING_NAMES.match(text):
            for name in filter(None, opening.groups()):
                if _could_be_name(name):
                    self.credits.setdefault(name, set()).add(read.line.id)


def _name_before(text: str) -> str | None:
    match = _NAME_BEFORE.search(text)
    words = match[1].split() if match else []
    while words and fold(words[-1]) in _NOT_NAMES:
        words.pop()
    name = " ".join(words)
    return name if _could_be_name(name) else None


def _could_be_name(name: str) -> bool:
    words = fold(name).split()
    if not 0 < len(words) <= MAX_NAME_WORDS or is_town(words[-1]):
        return False
    return not any(words[-1] in prose.stop_words for prose in all_prose().values())
