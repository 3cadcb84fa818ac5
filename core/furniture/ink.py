"""Find and read patches of ink that the page network did not trace as lines.

It may miss type that is far larger than a headline, and digits that stand alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import cv2
import numpy as np

from core.preprocess import Prepared
from core.recognize.reader import ReadLine, read_tracks
from core.recognize.recognizer import Recognizer
from core.segment.patches import label_patches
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


class Ink:
    """The connected patches of dark, or light, ink in a box of the working image."""

    def __init__(self, working: np.ndarray, box: Sequence[float], light_on_dark: bool) -> None:
        left, top, right, bottom = (max(0, round(edge)) for edge in box)
        area = working[top:bottom, left:right]
        self._corner, self._light_on_dark = (left, top), light_on_dark
        # Each patch's left, top, right and bottom in working pixels.
        self.boxes = np.zeros((0, 4), int)
        darkest, lightest, _, _ = cv2.minMaxLoc(area) if area.size else (0, 0, 0, 0)
        if lightest - darkest >= MIN_CONTRAST:
            polarity = cv2.THRESH_BINARY if light_on_dark else cv2.THRESH_BINARY_INV
            ink = cv2.threshold(area, 0, 1, polarity | cv2.THRESH_OTSU)[1]
            self._labels, boxes = label_patches(ink)
            self.boxes = boxes[1:] + np.array([left, top, left, top])

    def blobs(self, wanted: np.ndarray) -> list[Blob]:
        """Return the patches that have a true flag, from left to right."""
        (x, y), blobs = self._corner, []
        for n in np.flatnonzero(wanted).tolist():
            left, top, right, bottom = self.boxes[n].tolist()
            mask = self._labels[top - y : bottom - y, left - x : right - x] == n + 1
            blobs.append(Blob(left, top, mask, self._light_on_dark))
        return sorted(blobs, key=lambda blob: blob.left)


def find_blobs(
    working: np.ndarray, box: Sequence[float], min_height: float, light_on_dark: bool = False
) -> list[Blob]:
    """Return the patches of ink in a box that are at least this tall, from left to right."""
    ink = Ink(working, box, light_on_dark)
    return ink.blobs(ink.boxes[:, 3] - ink.boxes[:, 1] >= min_height)


@dataclass(frozen=True)
class _PartOfPage(Prepared):
    """A page whose `detail` is only a part of the whole one, which starts at `corner` in it."""

    corner: tuple[int, int] = (0, 0)

    @property
    def to_page(self) -> np.ndarray:
        return super().to_page + self.reduction * np.outer(self.corner, (0, 0, 1))


def isolate(page: Prepared, blobs: Sequence[Blob]) -> Prepared:
    """Return the page with nothing to read but these blobs, in black on white.

    Its `detail` holds only the blobs and the paper round them that their strips may take in.
    """
    margin = 2 * max(blob.height for blob in blobs)
    boxes = np.array([(blob.left, blob.top, blob.right, blob.bottom) for blob in blobs])
    around = (*boxes[:, :2].min(axis=0) - margin, *boxes[:, 2:].max(axis=0) + margin)
    rows, columns = _detail_area(page.to_detail, *around)
    corner, scan = (columns.start, rows.start), page.detail[rows, columns]
    to_scan = page.to_detail - np.outer(corner, (0, 0, 1))
    canvas = np.full(np.maximum(scan.shape, 1), 255, np.uint8)
    for blob in blobs:
        _draw(blob, scan, to_scan, canvas)
    parts = {field.name: getattr(page, field.name) for field in fields(Prepared)}
    parts |= {"detail": canvas, "to_detail": to_scan, "decoloured": None}
    return _PartOfPage(**parts, corner=corner)


def _detail_area(
    to_detail: np.ndarray, left: float, top: float, right: float, bottom: float
) -> tuple[slice, slice]:
    """Return the rows and columns of the detail image that hold a box in working pixels."""
    corners = to_detail @ [[left, right, left, right], [top, top, bottom, bottom], [1, 1, 1, 1]]
    xs, ys = np.maximum(corners, 0).astype(int).tolist()
    return slice(min(ys), max(ys) + 1), slice(min(xs), max(xs) + 1)


def _draw(blob: Blob, scan: np.ndarray, to_scan: np.ndarray, canvas: np.ndarray) -> None:
    """Copy a blob's pixels from the scan to the canvas, at full contrast."""
    # The soft edges of the strokes lie just outside the mask.
    mask = cv2.copyMakeBorder(blob.mask.astype(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    mask = cv2.dilate(mask, np.ones((3, 3), np.uint8))
    from_mask = to_scan @ [[1, 0, blob.left - 1], [0, 1, blob.top - 1], [0, 0, 1]]
    rows, columns = _detail_area(from_mask, 0, 0, *mask.shape[::-1])
    grey = 255 - scan[rows, columns] if blob.light_on_dark else scan[rows, columns]
    if not grey.size:
        return
    from_mask[:, 2] -= (columns.start, rows.start)
    inside = cv2.warpAffine(mask, from_mask, grey.shape[::-1])
    counts = cv2.calcHist([grey], [0], inside, [256], [0, 256]).ravel().cumsum()
    ink, paper = counts.searchsorted((0.05 * counts[-1], 0.98 * counts[-1]))
    levels = np.clip((np.arange(256) - ink) * 255 / max(paper - ink, 1), 0, 255).astype(np.uint8)
    np.copyto(canvas[rows, columns], cv2.LUT(grey, levels), where=inside > 0)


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
