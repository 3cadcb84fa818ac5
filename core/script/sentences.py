"""Sentences of newspaper text in Hindi, Bangla or English, word for word as they stand."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from core.script.words import WORD

_ABBREVIATIONS = frozenset(
    [
        "डॉ",
        "डा",
        "प्रो",
        "रु",
        "रू",
        "पं",
        "स्व",
        "श्री",
        "कु",
        "मो",
        "सं",
        "नं",
        "पृ",
        "ई",
        "उ",
        "प्र",
        "म",
        "इं",
        "कि",
        "मी",
        "ग्रा",
        "लि",
        "प्रा",
        "मु",
        "चौ",
        "सु",
        "से",
        "सै",
        "क्र",
        "वि",
        "नि",
        "मि",
        "ले",
        "ब्रि",
        "जन",
        "ए",
        "बी",
        "सी",
        "डी",
        "एफ",
        "जी",
        "एच",
        "आई",
        "जे",
        "के",
        "एल",
        "एम",
        "एन",
        "ओ",
        "पी",
        "क्यू",
        "आर",
        "एस",
        "टी",
        "यू",
        "वी",
        "डब्ल्यू",
        "एक्स",
        "वाई",
        "जेड",
        "ড",
        "ডা",
        "মো",
        "মোহা",
        "মি",
        "এ",
        "বি",
        "সি",
        "ডি",
        "ই",
        "এফ",
        "জি",
        "এইচ",
        "জে",
        "কে",
        "এল",
        "এম",
        "এন",
        "পি",
        "আর",
        "এস",
        "টি",
        "mr",
        "mrs",
        "ms",
        "dr",
        "prof",
        "st",
        "sr",
        "jr",
        "rs",
        "no",
        "vs",
        "lt",
        "col",
        "gen",
        "capt",
        "gov",
        "sen",
        "rep",
        "inc",
        "ltd",
        "co",
        "corp",
        "etc",
        "approx",
        "jan",
        "feb",
        "aug",
        "sept",
        "sep",
        "oct",
        "nov",
        "dec",
    ]
)
# A short word before a full stop is an abbreviation, unless it is one of the verbs that end sentences.
_CLOSING_VERB = regex.compile(
    r"है|हैं|हूं|हूँ|हो|हों|थ[ाीे]ं?|.*(?:ग[ाीे]|य[ाीे]|ई|ईं|ए|एं|ें)|की|दी|ली|कहा|हुआ|रह[ाीे]|नहीं"
)
_MARK = regex.compile(
    r"(?:[।॥|?!]|\.(?=[\s'\"’”)\]]|$))[।॥|?!.]*+(?:\s?\d{1,3}\s?॥)?['\"’”)\]]*+|\n"
)
# What follows a quotation's own question mark or danda, and belongs to the same sentence.
_RUNS_ON = regex.compile(
    r"\s*(?:(?:कहकर|कहते|जैसे|जैसी|का|की|के|को|में|से|पर|ने|नामक|বলে)(?![\p{L}\p{M}])|[a-z,])"
)
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}\p{N}]*$")
_FINISHED = regex.compile(r"(?r)[।॥|?!.][\s'\"’”)\]]*$")
_VERBAL = regex.compile(
    r"(?<![\p{L}\p{M}])(?:है|हैं|हूं|हो|थ[ाीे]ं?|\S*(?:ेग[ाी]|ेंगे|या|ईं?|आ|ओ|ो|ें)|[आग]ए|हुए|दी|ली|की|कहा|नहीं|रह[ाीे])\W*$"
)
_AGENCY = regex.compile(r"संवाददाता|ब्यूरो|एजेंसी|प्रतिनिधि|रिपोर्टर|न्यूज|[()@,]")
# Text that is wrapped at a fixed width has lines no shorter than this share of the longest.
_FULL_LINE = 0.6
_MAX_WRAPPED_LINE = 130


@dataclass(frozen=True)
class Span:
    text: str
    paragraph: int
    finished: bool


def split_sentences(text: str) -> list[Span]:
    """A dateline stays with the sentence that it opens."""
    spans: list[Span] = []
    for number, paragraph in enumerate(_paragraphs(text)):
        start = 0
        for end in (*_ends(paragraph), len(paragraph)):
            piece = paragraph[start:end].strip()
            if not WORD.search(piece) or (end < len(paragraph) and _is_dateline(piece)):
                continue
            spans.append(Span(piece, number, bool(_FINISHED.search(piece))))
            start = end
    return spans


def _paragraphs(text: str) -> Iterator[str]:
    lines = [line.strip() for line in text.splitlines()]
    widest = max(map(len, lines), default=0)
    unfinished = sum(
        len(line) > _FULL_LINE * widest and not _FINISHED.search(line) for line in lines
    )
    wrapped = 30 < widest <= _MAX_WRAPPED_LINE and unfinished > max(1, 0.3 * sum(map(bool, lines)))
    held: list[str] = []
    for line in lines:
        held += [line] if line else []
        if held and not (wrapped and len(line) > _FULL_LINE * widest):
            yield " ".join(held)
            held = []
    if held:
        yield " ".join(held)


def _ends(paragraph: str) -> Iterator[int]:
    for mark in _MARK.finditer(paragraph):
        first, last = mark[0][0], mark[0][-1]
        if (first in "?!." or last in "'\"’”)]") and _RUNS_ON.match(paragraph, mark.end()):
            continue
        if first == "." and not _full_stop_ends(
            paragraph[max(0, mark.start() - 40) : mark.start()]
        ):
            continue
        yield mark.end()


def _full_stop_ends(before: str) -> bool:
    match = _LAST_WORD.search(before)
    word = match[0] if match else ""
    rest = before[: len(before) - len(word)]
    if word.lower() in _ABBREVIATIONS or (len(word) == 1 and word.isalpha()):
        return False
    if word.isdigit():
        # The number of an item in a list.
        return bool(rest.strip()) and not _FINISHED.search(rest)
    if word and "\u0900" <= word[0] <= "\u097f":
        return bool(_CLOSING_VERB.fullmatch(word)) or (len(word) > 3 and not rest.endswith("."))
    return not (rest.endswith(".") and len(word) < 3)


def _is_dateline(piece: str) -> bool:
    words = len(WORD.findall(piece))
    if piece[-1] in "?!" or _VERBAL.search(piece) or not regex.search(r"\p{Devanagari}", piece):
        return False
    return words <= 2 or (words <= 8 and bool(_AGENCY.search(piece)))
