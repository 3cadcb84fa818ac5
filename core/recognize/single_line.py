"""An image that is one line or one word, too small for the page network to have any context."""

import cv2
import numpy as np

from core.preprocess import Prepared
from core.recognize import strips
from core.recognize.decode import LANGUAGE_WEIGHT, TOKEN_BONUS, Span, decode
from core.recognize.labelled_strips import LabelledStrip
from core.segment.tracks import KNOTS, Track

# In pixels: the paper added round the image, and the height above which it is shrunk.
BORDER = 64
MAX_HEIGHT = 128
# In choosing a candidate, the words' likelihood counts for this share of its weight in decoding.
FLUENCY_SHARE = 0.25
# Spread over a reading's characters, this favours the longer of two clear readings.
SHORTNESS_COST = 0.3
# Where the core may lie, as shares of the ink's height: for marks above, below, both or neither.
_BANDS = ((0, 1), (0, 0.72), (0.3, 1), (0.24, 0.76))
# From the shirorekha down, the core is this share of the ink: with no mark below, a tail, or a matra.
_DEPTHS = (1.0, 0.84, 0.7)


def prepare_line(grey: np.ndarray) -> Prepared:
    """Return the image as dark ink on a margin of its own paper."""
    height, width = grey.shape
    reduction = max(1, min(height // MAX_HEIGHT, width))
    grey = cv2.resize(grey, (width // reduction, height // reduction), interpolation=cv2.INTER_AREA)
    level = cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[0]
    rim = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    if np.mean(rim <= level) > 0.8 and np.mean(grey <= level) > 0.55:
        grey = 255 - grey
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


def candidate_tracks(grey: np.ndarray) -> list[Track]:
    """Return a track for each place where the core of the image's one line may lie."""
    if np.ptp(grey) < 2 * strips.MIN_CONTRAST:
        return []
    ink = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    left, top, width, height = cv2.boundingRect(ink)
    # A long line may slope: straighten it by the slope that gives the sharpest shirorekha.
    ys, xs = np.nonzero(ink)
    slopes = (
        np.arange(-30, 31) * min(0.002, height / width / 30) if width > 5 * height else np.zeros(1)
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
    bands = [(float(head), head + depth * (height - head)) for depth in _DEPTHS]
    for start, end in _BANDS:
        if all(abs(start * height - a) + abs(end * height - b) > 0.12 * height for a, b in bands):
            bands.append((start * height, end * height))
    slope = slopes[best] * np.linspace(0, width, KNOTS)
    return [Track(left, left + width, top + (a + b) / 2 + slope, max(b - a, 3)) for a, b in bands]


def best_strip(candidates: list[LabelledStrip], language: str | None) -> list[LabelledStrip]:
    """Return the one candidate that the SVM is surest of and that makes the likeliest words, if any."""
    scores = [_score(spans) for spans in decode([strip.frames for strip in candidates], language)]
    return [candidates[int(np.argmax(scores))]] if candidates else []


def _score(spans: list[Span]) -> float:
    """Return a reading's log probability for each character, so that length does not count."""
    if not spans:
        return -np.inf
    words = [token for span in spans for token in span.tokens]
    fluency = TOKEN_BONUS * len(words)
    if words:
        fluency += float(spans[0].language.lexicon.alone(words).sum())
    clarity = sum(span.readings[0].score for span in spans)
    length = sum(len(span.readings[0].text) for span in spans)
    return (clarity + FLUENCY_SHARE * LANGUAGE_WEIGHT * fluency - SHORTNESS_COST) / (length + 1)
