"""From the SVM's frames to words. The language model only chooses among close alternatives."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from core.languages import Language, language_of
from core.languages.detect import detect_languages
from core.languages.lexicon import EDGE, LanguageModel, tokens
from core.recognize.beam_search import ILL_FORMED, Reading, search, split_at_spaces
from core.recognize.frames import Frame
from core.recognize.old_letters import with_old_letters
from core.script.printed import UNKNOWN

# A reading that the SVM finds this many times less likely than its best is only offered to reviewers,
# so that clearly printed names and misprints stay as they are. Past MAX_ODDS it is dropped.
CLEAR_ODDS, MAX_ODDS = 14, 150
# No lexicon knows every acronym, code or mark, so only a near tie is left to it: IIT is not "it".
CODE_ODDS = 1.5
# The network learns to pass over an upright stroke before a line, and so doubts an l by this much.
RULE_ODDS = 8
LANGUAGE_WEIGHT = 0.45
# In worn print the SVM is often sure and wrong, so the language model has more say.
WORN_ODDS, WORN_LANGUAGE_WEIGHT = 300, 0.55
# The mean probability of the words' best readings in worn print, in clean print, and in most.
WORN_CLARITY, CLEAN_CLARITY, USUAL_CLARITY = 0.87, 0.94, 0.97
# What is usual counts as this many words, so that a line or two cannot make a page unusual.
PRIOR_WORDS = 20
# Each word's cost in the language model would otherwise favour dropping words.
TOKEN_BONUS = 1.5
# The share of longer words that a lexicon knows in its own language's news.
USUALLY_KNOWN = 0.95
# The share of a page's words that are taken to repeat another word of that page.
REPEAT_SHARE = 0.05
# An acronym, a Roman numeral or a code: AIIMS, XII, G20, 5G, COVID-19.
_CODE = re.compile(r"\W*(?:[A-Z]{2,5}|[A-Z]{1,5}-?[0-9]{1,3}|[0-9]{1,2}[A-Z]{1,2})\W*")
_ADDRESS = re.compile(r"@[a-z]|www\.|://|\.(?:com|org|in)\b")
_BAR = re.compile("[!-~]*।")
# What is seldom printed in any language.
_UNLIKELY = re.compile(
    # Two scripts in one word or number.
    r"[0-9][०-९]|[०-९][0-9]|[A-Za-z][\u0900-\u0963]|[\u0900-\u0963][A-Za-z]|[\u0904-\u094c]\d|\S॥"
    # Digits, capitals and small letters that were taken for each other.
    r"|[a-z]\d|\d[lIOo]|[a-z]I|l[A-Z]{2}|[A-Z]{2}l(?![a-z])"
    # A letter whose two cases are one shape, in the other case than its word.
    r"|(?<![a-z])[cosuvwxz]{1,2}[A-Z]{2}|[a-z]{2}[COSUVWXZ](?![A-Za-z])"
    # A minus sign that was taken for a tilde, which the SVM is often sure of. This counts twice.
    r"|(?<![^ (])(?=~\d)|~(?=\d)"
    # Two quotation marks that were read as three.
    r"|'\"'"
    # A number with two kinds of separator.
    r"|\d\.\d+,\d|\d,\d\d\.\d|(?<![\d.])\d{1,2}\.\d\d\.\d{3}(?!\d)"
)


@dataclass
class Span:
    """The frames between two sure spaces: nearly always one word. `readings` are best first."""

    frames: list[Frame]
    readings: list[Reading]
    # Each reading's probability, once the language model has had its say.
    shares: list[float] = field(default_factory=lambda: [1.0])
    # How far the language model fits the page that the span is on, from 0 to 1.
    trust: float = 1.0
    language: Language = field(default_factory=lambda: language_of(None))

    @property
    def tokens(self) -> tuple[str, ...]:
        """The tokens of the best reading."""
        return tokens(self.readings[0].text)

    @property
    def longest_token(self) -> str:
        """The token that stands for the span. Punctuation has none."""
        return max(self.tokens, key=len, default="")


def decode(
    lines: Sequence[Sequence[Frame]],
    language: str | None = None,
    blocks: Sequence[int] | None = None,
) -> list[list[Span]]:
    """Return the spans of each line of one page.

    `language` is the code of the language of all the lines. Without one it is detected, for each
    block: `blocks` gives each line's block number. Without blocks the lines are taken as loose
    lines in one language, whose print is not judged as worn.
    """
    spans = [[Span(run, search(run)) for run in split_at_spaces(line)] for line in lines]
    if language:
        languages = [language_of(language)] * len(lines)
    else:
        languages = _detect(spans, blocks or [0] * len(lines))
    for one in dict.fromkeys(languages):
        own = [line for line, its in zip(spans, languages, strict=True) if its is one]
        wear = _wear(own) if blocks else 0.0
        _allow_for_rules(own, one)
        _allow_for_old_letters(own, one.lexicon)
        _read_dandas_as_bars(own, one)
        _apply_spelling_rules(own, one, wear)
        _apply_language_model(own, one.lexicon, wear)
    return [[span for span in line if span.readings[0].text] for line in spans]


def _detect(lines: list[list[Span]], blocks: Sequence[int]) -> list[Language]:
    words: dict[int, list[str]] = defaultdict(list)
    for line, block in zip(lines, blocks, strict=True):
        # An address has many tokens, and a lone stroke may be I or a danda.
        longest = (span.longest_token for span in line)
        words[block] += [token for token in longest if len(token) > 1]
    detected = dict(zip(words, detect_languages(list(words.values())), strict=True))
    return [detected[block] for block in blocks]


def _allow_for_rules(lines: list[list[Span]], language: Language) -> None:
    """Raise the readings that begin a Latin line with l or I, which the SVM takes for a column rule."""
    if language.script != "Latin":
        return
    for first in (line[0] for line in lines if line):
        clearest = first.readings[0]
        first.readings = [
            reading._replace(score=min(reading.score + math.log(RULE_ODDS), clearest.score))
            if reading.text in (f"l{clearest.text}", f"I{clearest.text}")
            else reading
            for reading in first.readings
        ]


def _allow_for_old_letters(lines: list[list[Span]], lexicon: LanguageModel) -> None:
    spans = [span for line in lines for span in line]
    respelt = with_old_letters([span.readings for span in spans], lexicon)
    for span, readings in zip(spans, respelt, strict=True):
        span.readings = readings


def _read_dandas_as_bars(lines: list[list[Span]], language: Language) -> None:
    """Give the upright bar of a Latin folio or byline, which the alphabet has only as a danda."""
    if language.script != "Latin":
        return
    for span in (span for line in lines for span in line):
        clearest, may_be_a_word = span.readings[0], any(r.text == "I" for r in span.readings)
        if _BAR.fullmatch(clearest.text) and not may_be_a_word:
            span.readings[0] = clearest._replace(text=f"{clearest.text[:-1]} |".lstrip())


def _wear(lines: list[list[Span]]) -> float:
    """Return how worn the print is, from 0 to 1, by how sure the SVM is of its words."""
    sure = [math.exp(span.readings[0].score) for line in lines for span in line]
    clarity = (sum(sure) + PRIOR_WORDS * USUAL_CLARITY) / (len(sure) + PRIOR_WORDS)
    return float(np.interp(clarity, (WORN_CLARITY, CLEAN_CLARITY), (1, 0)))


def _log_odds(clean_odds: float, wear: float) -> float:
    return (1 - wear) * math.log(clean_odds) + wear * math.log(WORN_ODDS)


def _apply_spelling_rules(lines: list[list[Span]], language: Language, wear: float) -> None:
    """Lower the readings that are seldom printed, and drop those that are then far behind."""
    for span in (span for line in lines for span in line):
        span.language = language
        readings = [
            reading._replace(score=reading.score + flaws * ILL_FORMED)
            if (flaws := _count_flaws(reading.text, language.unlikely))
            else reading
            for reading in span.readings
        ]
        if len(readings) > 1:
            readings.sort(key=lambda reading: -reading.score)
            floor = readings[0].score - _log_odds(MAX_ODDS, wear)
            readings = [reading for reading in readings if reading.score >= floor]
        span.readings = readings


@lru_cache(maxsize=50_000)
def _count_flaws(text: str, unlikely_in_language: str) -> int:
    # Letters and digits mix freely in an address.
    spelling = re.sub("[0-9]", "x", text) if _ADDRESS.search(text) else text
    return len(_UNLIKELY.findall(spelling)) + len(re.findall(unlikely_in_language, spelling))


def _trust(spans: list[Span], lexicon: LanguageModel) -> float:
    """Return how far the lexicon fits. It falls where many words are unknown, as in Sanskrit."""
    words = [word for span in spans for word in span.tokens if len(word) > 3]
    known = np.count_nonzero(lexicon.frequency(words) > -np.inf)
    share = (known + PRIOR_WORDS * USUALLY_KNOWN) / (len(words) + PRIOR_WORDS)
    return float(np.interp(share, (0.55, 0.85), (0.3, 1)))


def _apply_language_model(lines: list[list[Span]], lexicon: LanguageModel, wear: float) -> None:
    """Rank each span's readings by their shapes and their fluency together."""
    spans = [span for line in lines for span in line]
    trust = _trust(spans, lexicon)
    for span in spans:
        span.trust = trust
    doubtful = [span for span in spans if len(span.readings) > 1]
    if not doubtful:
        return
    language_weight = (1 - wear) * LANGUAGE_WEIGHT + wear * WORN_LANGUAGE_WEIGHT
    fluencies = iter((language_weight * trust * _fluencies(lines, lexicon)).tolist())
    for span in doubtful:
        totals = [(reading.score + next(fluencies), reading) for reading in span.readings]
        clearest = span.readings[0]
        is_no_word = UNKNOWN in clearest.text or _CODE.fullmatch(clearest.text)
        floor = clearest.score - (
            math.log(CODE_ODDS) if is_no_word else _log_odds(CLEAR_ODDS, wear)
        )
        ranked = sorted(totals, key=lambda pair: (pair[1].score < floor, -pair[0]))
        highest = max(total for total, _ in totals)
        weights = [math.exp(total - highest) for total, _ in ranked]
        span.readings = [reading for _, reading in ranked]
        span.shares = [weight / sum(weights) for weight in weights]


def _fluencies(lines: list[list[Span]], lexicon: LanguageModel) -> np.ndarray:
    """Return the log probability, between its neighbours, of each reading of each doubtful span."""
    firsts: list[str] = []
    seconds: list[str] = []
    bonuses: list[float] = []
    owners: list[int] = []
    for line in lines:
        best = [(), *(span.tokens for span in line), ()]
        for n, span in enumerate(line):
            if len(span.readings) == 1:
                continue
            for reading in span.readings:
                own = tokens(reading.text)
                chain = (*(best[n][-1:] or ("",)), *own, *best[n + 2][:1])
                firsts += chain[:-1]
                seconds += chain[1:]
                owners += [len(bonuses)] * (len(chain) - 1)
                bonuses.append(TOKEN_BONUS * (len(own) - own.count(EDGE)))
    if not firsts:
        return np.array(bonuses)
    # A name that is clear in one place on the page is likely in another.
    spans = [span for line in lines for span in line]
    clear = Counter(word for span in spans if len(span.readings) == 1 for word in span.tokens)
    repeated = np.array([clear[word] for word in seconds]) * (REPEAT_SHARE / (len(spans) + 200))
    probabilities = np.exp(lexicon.following(firsts, seconds)) + repeated
    return np.bincount(owners, np.log(probabilities + 1e-300), len(bonuses)) + bonuses
