"""Read the small print round a nameplate.

A clipping is often enlarged and pasted under a shrunken masthead. The page is then scaled for the
story's type, and the masthead's date is too small for the page network to see.
"""

from collections.abc import Sequence

import cv2
from onnxruntime import InferenceSession

from core.preprocess import Prepared
from core.recognize.labelled_strips import Recognizer
from core.recognize.reader import ReadLine, read_tracks
from core.segment.layout import segment
from core.segment.maps import WORKING_CORE
from core.segment.tracks import Track

ENLARGEMENT = 2.2
MIN_CONFIDENCE = 0.6


def read_small_print(
    page: Prepared,
    bottom: float,
    traced: Sequence[ReadLine],
    recognizer: Recognizer,
    segmenter: InferenceSession,
    prefix: str,
) -> list[ReadLine]:
    """Return the legible lines of small type above a height that are not among the traced ones."""
    size = (round(page.working.shape[1] * ENLARGEMENT), round(bottom * ENLARGEMENT))
    to_detail = page.to_detail / [ENLARGEMENT, ENLARGEMENT, 1]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    enlarged = cv2.warpAffine(page.detail, to_detail, size, flags=flags, borderValue=(250,))
    tracks = [
        Track(
            t.left / ENLARGEMENT,
            t.right / ENLARGEMENT,
            t.ys / ENLARGEMENT,
            t.core / ENLARGEMENT,
            t.reversed,
        )
        for t in segment(enlarged, segmenter).tracks
        if t.core < WORKING_CORE * ENLARGEMENT
    ]
    others = [read.track for read in traced if read.track.y < bottom]
    new = [track for track in tracks if not any(_is_same_line(track, other) for other in others)]
    lines = read_tracks(page, new, recognizer, prefix) if new else []
    return [read for read in lines if read.confidence > MIN_CONFIDENCE]


def _is_same_line(track: Track, other: Track) -> bool:
    is_level = abs(track.y - other.y) < 0.7 * other.core and other.core < 3 * track.core
    return is_level and track.left < other.right and other.left < track.right
