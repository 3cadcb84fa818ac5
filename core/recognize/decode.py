"""From the SVM's frames to words. The language model only chooses among close alternatives."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.recognize.frames import Frame
from core.recognize.language import EDGE, LanguageModel, tokens
from core.script.printed import ALPHABET, CLASS_OF, count_shapes, to_unicode
from core.script.visarga import spelt

SPACE = CLASS_OF[" "]
# A space that the SVM is this sure of is never reconsidered.
SURE_SPACE = 0.97
BEAM = 10
# A reading that the SVM finds this many times less likely than its best is only offered to reviewers,
# so that clearly printed names and misprints stay as they are. Past MAX_ODDS it is dropped.
CLEAR_ODDS, MAX_ODDS = 25, 150
LANGUAGE_WEIGHT = 0.45
# Each word's cost in the language model would otherwise favour dropping words.
TOKEN_BONUS = 1.5
# The share of longer words that the lexicon knows in Hindi news.
HINDI_KNOWN = 0.95
REPEAT_SHARE = 0.05
ILL_FORMED = math.log(0.02)
_MIXED = re.compile(
    r"[0-9][०-९]|[०-९][0-9]|[A-Za-z][\u0900-\u0963]|[\u0900-\u0963][A-Za-z]|[a-z]\d|\d[lIOo]|\S॥"
    # A number stands apart from words, but for endings such as वीं, and has one kind of separator.
    r"|\d(?!व[ीेाि]|थ[ाीे]|[रल][ाीे](?![\u0900-\u0963]))[क-ह]|[\u0904-\u094c]\d"
    r"|\d\.\d+,\d|\d,\d\d\.\d|(?<![\d.])\d{1,2}\.\d\d\.\d{3}(?!\d)"
)


class Reading(NamedTuple):
    """One way to read some frames: a class for each, and what they spell."""

    text: str
    score: float
    path: tuple[int, ...]


@dataclass
class Span:
    """The frames between two sure spaces: nearly always one word. `readings` are best first."""

    frames: list[Frame]
    readings: list[Reading]
    shares: list[float] = field(default_factory=lambda: [1.0])
    # How far the language model fits the page that the span is on, from 0 to 1.
    trust: float = 1.0


def decode(lines: Sequence[Sequence[Frame]], language: LanguageModel) -> list[list[Span]]:
    spans = [[_read(frames) for frames in _between_spaces(line)] for line in lines]
    _rescore(spans, language)
    return [[span for span in line if span.readings[0].text] for line in spans]


def _between_spaces(frames: Sequence[Frame]) -> Iterator[list[Frame]]:
    run: list[Frame] = []
    for frame in frames:
        shape, probability = frame[1][0]
        if shape == SPACE and probability >= SURE_SPACE:
            if run:
                yield run
            run = []
        else:
            run.append(frame)
    if run:
        yield run


@lru_cache(maxsize=50_000)
def _spell(printed: str) -> tuple[str, float]:
    text = to_unicode(printed)
    flaws = (count_shapes(text) < len(printed)) + len(_MIXED.findall(text))
    return " ".join(map(spelt, text.split())), flaws * ILL_FORMED


def _read(frames: list[Frame]) -> Span:
    """CTC prefix search: paths that spell the same shapes pool their probability."""
    # Most words are sure from end to end, and nearly all at their start.
    printed, last, mass, previous, sure = "", 0, 1.0, -2, []
    for position, options in frames:
        if len(options) > 1:
            break
        [(shape, probability)] = options
        if shape and (shape != last or position != previous + 1):
            printed += ALPHABET[shape]
        last, mass, previous = shape, mass * probability, position
        sure.append(shape)
    beam = {(printed, last): (mass, tuple(sure))}
    for position, options in frames[len(sure) :]:
        adjacent, previous = position == previous + 1, position
        grown: dict[tuple[str, int], tuple[float, tuple[int, ...]]] = {}
        for (printed, last), (mass, path) in beam.items():
            for shape, probability in options:
                repeated = not shape or (adjacent and shape == last)
                key = (printed if repeated else printed + ALPHABET[shape], shape)
                if known := grown.get(key):
                    grown[key] = (known[0] + mass * probability, known[1])
                else:
                    grown[key] = (mass * probability, (*path, shape))
        if len(grown) > 2 and len(options) > 1:
            ranked = sorted(grown.items(), key=lambda item: -item[1][0])[:BEAM]
            floor = ranked[0][1][0] / MAX_ODDS / 2
            grown = {key: value for key, value in ranked if value[0] >= floor}
        beam = grown
    pooled: dict[str, tuple[float, tuple[int, ...]]] = {}
    for (printed, _), (mass, path) in beam.items():
        text, penalty = _spell(printed)
        known = pooled.get(text, (0.0, path))
        pooled[text] = (known[0] + mass * math.exp(penalty), known[1])
    readings = [
        Reading(text, math.log(mass + 1e-300), path) for text, (mass, path) in pooled.items()
    ]
    readings.sort(key=lambda reading: -reading.score)
    floor = readings[0].score - math.log(MAX_ODDS)
    return Span(frames, [reading for reading in readings if reading.score >= floor])


def _trust(words: list[str], language: LanguageModel) -> float:
    """Falls where many words are unknown, as in Marathi, Bhojpuri or Sanskrit."""
    known = np.count_nonzero(language.frequency(words) > -np.inf)
    share = (known + 20 * HINDI_KNOWN) / (len(words) + 20)
    return float(np.interp(share, (0.55, 0.85), (0.3, 1)))


def _rescore(lines: list[list[Span]], language: LanguageModel) -> None:
    spans = [span for line in lines for span in line]
    trust = _trust(
        [word for span in spans for word in tokens(span.readings[0].text) if len(word) > 3],
        language,
    )
    for span in spans:
        span.trust = trust
    firsts: list[str] = []
    seconds: list[str] = []
    bonuses: list[float] = []
    doubtful, owners = [], []
    for line in lines:
        best = [(), *(tokens(span.readings[0].text) for span in line), ()]
        for n, span in enumerate(line):
            if len(span.readings) == 1:
                continue
            doubtful.append(span)
            for reading in span.readings:
                own = tokens(reading.text)
                chain = (*(best[n][-1:] or ("",)), *own, *best[n + 2][:1])
                firsts += chain[:-1]
                seconds += chain[1:]
                owners += [len(bonuses)] * (len(chain) - 1)
                bonuses.append(TOKEN_BONUS * sum(token != EDGE for token in own))
    if not firsts:
        return
    # A name that is clear in one place on the page is likely in another.
    clear = Counter(
        word for span in spans if len(span.readings) == 1 for word in tokens(span.readings[0].text)
    )
    again = np.array([clear[word] for word in seconds]) * (REPEAT_SHARE / (len(spans) + 200))
    fits = np.bincount(
        owners, np.log(np.exp(language.following(firsts, seconds)) + again + 1e-300), len(bonuses)
    )
    weighted = iter((LANGUAGE_WEIGHT * trust * (fits + bonuses)).tolist())
    for span in doubtful:
        totals = [(reading.score + next(weighted), reading) for reading in span.readings]
        floor = span.readings[0].score - math.log(CLEAR_ODDS)
        ranked = sorted(totals, key=lambda pair: (pair[1].score < floor, -pair[0]))
        highest = max(total for total, _ in totals)
        odds = [math.exp(total - highest) for total, _ in ranked]
        span.readings = [reading for _, reading in ranked]
        span.shares = [share / sum(odds) for share in odds]
