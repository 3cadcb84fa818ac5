"""Find and read patches of ink that the page network did not trace as lines.

It may miss type that is far larger than a headline, and digits that stand alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from core.preprocess import Prepared
from core.recognize.labelled_strips import Recognizer
from core.recognize.reader import ReadLine, read_tracks
from core.segment.tracks import KNOTS, Track

# An area whose grey levels spread less than this holds no ink.
MIN_CONTRAST = 50


@dataclass(frozen=True, eq=False)
class Blob:
    """Ink in working pixels. `mask` is as large as its box, and is true where the ink is."""

    left: int
    top: int
    mask: np.ndarray
    light_on_dark: bool = False

    @classmethod
    def joined(cls, blobs: Sequence["Blob"]) -> "Blob":
        left, top = min(blob.left for blob in blobs), min(blob.top for blob in blobs)
        right, bottom = max(blob.right for blob in blobs), max(blob.bottom for blob in blobs)
        mask = np.zeros((bottom - top, right - left), bool)
        for b in blobs:
            mask[b.top - top : b.bottom - top, b.left - left : b.right - left] |= b.mask
        return cls(left, top, mask, blobs[0].light_on_dark)

    @property
    def width(self) -> int:
        return self.mask.shape[1]

    @property
    def height(self) -> int:
        return self.mask.shape[0]

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    def grown(self, rows: int) -> "Blob":
        """Return the blob's whole box, with so many rows above and below for its loose marks."""
        mask = np.ones((self.height + 2 * rows, self.width), bool)
        return replace(self, top=self.top - rows, mask=mask)

    def track(self, top: float, bottom: float) -> Track:
        """Return a level track over the blob, whose core runs between these two heights."""
        return Track(self.left, self.right, np.full(KNOTS, (top + bottom) / 2), bottom - top)


def find_blobs(
    working: np.ndarray, box: Sequence[float], min_height: float, light_on_dark: bool = False
) -> list[Blob]:
    """Return the connected patches of dark, or light, ink in a box, from left to right."""
    left, top, right, bottom = (max(0, round(edge)) for edge in box)
    area = working[top:bottom, left:right]
    if not area.size or np.ptp(area) < MIN_CONTRAST:
        return []
    polarity = cv2.THRESH_BINARY if light_on_dark else cv2.THRESH_BINARY_INV
    ink = cv2.threshold(area, 0, 1, polarity | cv2.THRESH_OTSU)[1]
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(ink)
    blobs = [
        Blob(left + x, top + y, numbers[y : y + height, x : x + width] == n, light_on_dark)
        for n in np.flatnonzero(stats[:, cv2.CC_STAT_HEIGHT] >= min_height).tolist()
        if n
        for x, y, width, height in [stats[n, :4].tolist()]
    ]
    return sorted(blobs, key=lambda blob: blob.left)


def isolate(page: Prepared, blobs: Sequence[Blob]) -> Prepared:
    """Return the page with nothing to read but these blobs, in black on white."""
    canvas = np.full_like(page.detail, 255)
    for blob in blobs:
        # The soft edges of the strokes lie just outside the mask.
        mask = cv2.dilate(np.pad(blob.mask, 1).astype(np.uint8), np.ones((3, 3), np.uint8))
        to_detail = page.to_detail @ [[1, 0, blob.left - 1], [0, 1, blob.top - 1], [0, 0, 1]]
        height, width = mask.shape
        corners = to_detail @ [[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]]
        left, top = np.maximum(corners.min(axis=1), 0).astype(int)
        right, bottom = np.maximum(corners.max(axis=1), 0).astype(int) + 1
        grey = page.detail[top:bottom, left:right]
        if not grey.size:
            continue
        to_detail[:, 2] -= (left, top)
        inside = cv2.warpAffine(mask, to_detail, grey.shape[::-1]) > 0
        if not inside.any():
            continue
        grey = 255 - grey if blob.light_on_dark else grey
        ink, paper = np.percentile(grey[inside], (5, 98))
        levels = np.clip((grey[inside] - ink) * 255 / max(paper - ink, 1), 0, 255)
        canvas[top:bottom, left:right][inside] = levels
    return replace(page, detail=canvas)


def read_best(
    page: Prepared,
    choices: Sequence[Sequence[Track]],
    recognizer: Recognizer,
    prefix: str,
    narrowings: Sequence[float] = (1,),
) -> list[list[ReadLine]]:
    """Read each group of alternative tracks, and return its readings, the most confident first.

    Each narrowing reads the tracks once more, as if their type were that many times less wide.
    """
    tracks = [track for group in choices for track in group]
    readings: dict[int, list[ReadLine]] = {id(track): [] for track in tracks}
    for factor in narrowings:
        narrow = [replace(t, left=t.left / factor, right=t.right / factor) for t in tracks]
        original = {id(copy): track for copy, track in zip(narrow, tracks, strict=True)}
        stretched = replace(page, to_detail=page.to_detail * [factor, 1, 1])
        for read in read_tracks(stretched, narrow, recognizer, prefix):
            track = original[id(read.track)]
            readings[id(track)].append(replace(read, track=track))
    return [
        sorted(
            (read for t in group for read in readings[id(t)]), key=lambda r: -least_confidence(r)
        )
        for group in choices
    ]


def least_confidence(read: ReadLine) -> float:
    """Return the confidence of a line's most doubtful word."""
    return min(word.confidence for word in read.line.words)
