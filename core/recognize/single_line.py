"""An image that is one line or one word, too small for the page network to have any context."""

import cv2
import numpy as np

from core.languages.lexicon import tokens
from core.preprocess import Prepared
from core.recognize import strips
from core.recognize.decode import LANGUAGE_WEIGHT, TOKEN_BONUS, DecodedWord, decode
from core.recognize.labelled_strips import LabelledStrip
from core.segment.tracks import KNOTS, Track

# In pixels: the paper added round the image, and the height above which it is shrunk.
BORDER = 64
MAX_HEIGHT = 128
# In choosing a candidate, the words' likelihood counts for this share of its weight in decoding.
# A line of several words has shapes enough to go by, and its rare words must not count against it.
FLUENCY_SHARE_OF_WORD, FLUENCY_SHARE_OF_LINE = 0.25, 0.1
# Spread over a reading's characters, this favours the longer of two clear readings.
SHORTNESS_COST = 0.3
# A line that is this many times as wide as high has enough letters to show its slope and baseline.
LONG_LINE = 5
# Its core rises from the baseline to the head line, or in Latin type to the height of the capitals.
_RISES = (1.0, 1.4)
# Rows of descenders and marks hold less than this share of the ink of a row in the core.
_BELOW_BASELINE = 0.25
# Where a word's core may lie, as shares of the ink's height: for marks above, below, both or neither.
_BANDS = ((0, 1), (0, 0.72), (0.3, 1), (0.24, 0.76))
# From the shirorekha down, the core is this share of the ink: with no mark below, a tail, or a matra.
_DEPTHS = (1.0, 0.84, 0.7)


def prepare_line(grey: np.ndarray) -> Prepared:
    """Return the image as dark ink on a margin of its own paper."""
    height, width = grey.shape
    reduction = max(1, min(height // MAX_HEIGHT, width))
    grey = cv2.resize(grey, (width // reduction, height // reduction), interpolation=cv2.INTER_AREA)
    grey = _dark_on_light(grey)
    paper = float(np.percentile(grey, 85))
    padded = cv2.copyMakeBorder(
        grey, BORDER, BORDER, BORDER, BORDER, cv2.BORDER_CONSTANT, value=(paper,)
    )
    return Prepared(
        grey,
        padded,
        np.array([[1.0, 0, BORDER], [0, 1, BORDER]]),
        reduction,
        width,
        height,
        0,
        0.0,
        BORDER,
    )


def _dark_on_light(grey: np.ndarray) -> np.ndarray:
    """Return the image inverted if its text is light on a dark bar, without what is round the bar."""
    is_dark = grey <= cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[0]
    rows = np.flatnonzero(is_dark.mean(axis=1) > 0.5)
    columns = np.flatnonzero(is_dark.mean(axis=0) > 0.5)
    # A tight crop of a danda or a digit is mostly dark too, but is higher than it is wide.
    if is_dark.mean() <= 0.55 or not 0 < len(rows) < len(columns):
        return grey
    bar = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    # Heavy type has a dark top edge too, in its shirorekha, but no dark bottom edge.
    inside = is_dark[bar]
    if min(inside[:2].mean(axis=1).max(), inside[-2:].mean(axis=1).max()) <= 0.8:
        return grey
    inverted = np.full_like(grey, 255 - np.median(grey[is_dark]))
    inverted[bar] = 255 - grey[bar]
    return inverted


def _baseline(rows: np.ndarray, head: int) -> int:
    """Return the first row below the head line that has far less ink than the letters' bodies."""
    middle = head + (len(rows) - head) * 2 // 5
    is_below = rows[middle:] < _BELOW_BASELINE * np.median(rows[head : middle + 1])
    return middle + max(1, int(np.argmax(np.append(is_below, True))))


def candidate_tracks(grey: np.ndarray) -> list[Track]:
    """Return a track for each place where the core of the image's one line may lie."""
    if np.ptp(grey) < 2 * strips.MIN_CONTRAST:
        return []
    ink = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    left, top, width, height = cv2.boundingRect(ink)
    # A long line may slope: straighten it by the slope that gives the sharpest shirorekha.
    ys, xs = np.nonzero(ink)
    slopes = (
        np.arange(-30, 31) * min(0.002, height / width / 30)
        if width > LONG_LINE * height
        else np.zeros(1)
    )
    levelled = [np.rint(ys - slope * (xs - left)).astype(int) for slope in slopes]
    best = int(
        np.argmax(
            [np.square(np.bincount(rows - rows.min()), dtype=float).sum() for rows in levelled]
        )
    )
    top = int(levelled[best].min())
    rows = np.bincount(levelled[best] - top)
    height = len(rows)
    head = int(np.argmax(rows >= 0.75 * rows[: max(1, height * 3 // 5)].max()))
    bands = []
    if width > LONG_LINE * height:
        baseline = _baseline(rows, head)
        bands = [(baseline - rise * (baseline - head), float(baseline)) for rise in _RISES]
    guesses = [(start * height, end * height) for start, end in _BANDS]
    for start, end in [*((head, head + depth * (height - head)) for depth in _DEPTHS), *guesses]:
        if all(abs(start - a) + abs(end - b) > 0.1 * height for a, b in bands):
            bands.append((start, end))
    slope = slopes[best] * np.linspace(0, width, KNOTS)
    return [Track(left, left + width, top + (a + b) / 2 + slope, max(b - a, 3)) for a, b in bands]


def best_strip(candidates: list[LabelledStrip], language: str | None) -> list[LabelledStrip]:
    """Return the one candidate that the SVM is surest of and that makes the likeliest words, if any."""
    readings = decode([strip.frames for strip in candidates], language).words_by_line()
    is_line = sum(map(len, readings)) > 2 * len(readings)
    share = FLUENCY_SHARE_OF_LINE if is_line else FLUENCY_SHARE_OF_WORD
    scores = [_score(words, share) for words in readings]
    return [candidates[int(np.argmax(scores))]] if candidates else []


def _score(words: list[DecodedWord], fluency_share: float) -> float:
    """Return a reading's log probability for each character, so that length does not count."""
    if not words:
        return -np.inf
    own = [token for word in words for token in tokens(word.text)]
    fluency = TOKEN_BONUS * len(own) + float(words[0].language.lexicon.alone(own).sum())
    clarity = sum(word.score for word in words)
    length = sum(len(word.text) for word in words)
    return (clarity + fluency_share * LANGUAGE_WEIGHT * fluency - SHORTNESS_COST) / (length + 1)
