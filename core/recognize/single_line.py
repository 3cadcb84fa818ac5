"""An image that is one line or one word, too small for the page network to have any context."""

import cv2
import numpy as np

from core.languages.lexicon import tokens
from core.preprocess import Prepared
from core.recognize import strips
from core.recognize.decode import LANGUAGE_WEIGHT, TOKEN_BONUS, decode
from core.recognize.frames import label
from core.recognize.reader import Recognizer
from core.segment.tracks import KNOTS, Track

BORDER = 64
MAX_HEIGHT = 128
# Where the core may lie, as shares of the ink's height: for marks above, below, both or neither.
_BANDS = ((0, 1), (0, 0.72), (0.3, 1), (0.24, 0.76))
# From the shirorekha down, the core is this share of the ink: with no mark below, a tail, or a matra.
_DEPTHS = (1.0, 0.84, 0.7)


def prepare_line(grey: np.ndarray) -> Prepared:
    """The image as dark ink on a margin of its own paper."""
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


def best_track(page: Prepared, tracks: list[Track], recognizer: Recognizer) -> list[Track]:
    """The one whose reading the SVM is surest of, and that makes the likeliest words."""
    inks = [
        strips.ink_levels(strips.cut(page.detail, page.to_detail, t, strips.columns_of(t)))
        for t in tracks
    ]
    scores = []
    for spans in decode(label(recognizer.network, recognizer.svm, inks), recognizer.language):
        words = [token for span in spans for token in tokens(span.readings[0].text)]
        fluency = (
            float(spans[0].language.lexicon.alone(words).sum()) + TOKEN_BONUS * len(words)
            if words
            else 0
        )
        shapes = sum(len(span.readings[0].text) for span in spans)
        seen = sum(span.readings[0].score for span in spans)
        scores.append(
            (seen + 0.25 * LANGUAGE_WEIGHT * fluency - 0.3) / (shapes + 1) if spans else -np.inf
        )
    return [tracks[int(np.argmax(scores))]] if tracks else []
