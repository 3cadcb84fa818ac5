"""Tell which way up text is by reading it both ways. Its shapes alone mislead, in Latin above all."""

from collections.abc import Sequence

import numpy as np

from core.recognize import strips
from core.recognize.recognizer import Recognizer
from core.segment.tracks import Track

# This many lines are read, each for this many core heights at most.
SAMPLE_LINES, SAMPLE_LENGTH = 6, 22
# Text that is upside down never reads with this confidence.
SURELY_UPRIGHT = 0.9
# What reads no better one way than the other by this much is left as it was expected to be.
MIN_ADVANTAGE = 0.08


def is_upside_down(
    recognizer: Recognizer, image: np.ndarray, tracks: Sequence[Track], expected: bool = False
) -> bool:
    """Return whether the image's lines read better when it is turned by half a turn."""
    longest = sorted(tracks, key=lambda t: -min((t.right - t.left) / t.core, SAMPLE_LENGTH))
    longest = longest[: max(SAMPLE_LINES, len(longest) // 2)]
    inks = []
    for track in longest[:: max(1, len(longest) // SAMPLE_LINES)][:SAMPLE_LINES]:
        part = track.between(track.left, min(track.right, track.left + SAMPLE_LENGTH * track.core))
        inks.append(
            strips.ink_levels(strips.cut(image, np.eye(2, 3), part, strips.columns_of(part)))
        )

    def confidence(turned: bool) -> float:
        return recognizer.confidence([ink[::-1, ::-1] for ink in inks] if turned else inks)

    as_expected = confidence(expected)
    if as_expected > SURELY_UPRIGHT or confidence(not expected) < as_expected + MIN_ADVANTAGE:
        return expected
    return not expected
