"""The probability that a word is right, by logistic regression on what decoding saw."""

import math
from collections.abc import Sequence

import numpy as np

from core.recognize.decode import Span
from core.recognize.language import LanguageModel, tokens

# Words under this confidence are offered for review.
DOUBTFUL = 0.9
# Log frequencies.
_RAREST, _MIDDLING = -17.0, -11.0


def evidence(spans: Sequence[Span], language: LanguageModel) -> np.ndarray:
    rarest = [max(tokens(span.readings[0].text), key=len, default="") for span in spans]
    frequency = language.frequency(rarest)
    rows = [
        (
            1.0,
            math.log(1.002 - span.shares[0]),
            math.log(1.002 - min(1, math.exp(span.readings[0].score))),
            max(span.readings[0].score, -8),
            math.log(len(span.readings)),
            math.log(len(span.frames)),
            word == "0",
            not word,
        )
        for span, word in zip(spans, rarest, strict=True)
    ]
    trust = np.array([span.trust for span in spans])
    familiarity = trust * np.maximum(frequency, _RAREST) + (1 - trust) * _MIDDLING
    return np.column_stack(
        [np.reshape(rows, (len(spans), 8)), trust * (frequency < _RAREST), familiarity / 5]
    )


def confidences(spans: Sequence[Span], language: LanguageModel, weights: np.ndarray) -> list[float]:
    return np.round(1 / (1 + np.exp(-evidence(spans, language) @ weights)), 3).tolist()
