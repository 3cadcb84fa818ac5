"""Read the tracks of a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from onnxruntime import InferenceSession

from core.document import Box, Line
from core.preprocess import Prepared
from core.recognize import strips
from core.recognize.confidence import confidences
from core.recognize.decode import decode
from core.recognize.frames import label
from core.recognize.language import LanguageModel
from core.recognize.svm import CharacterSvm
from core.recognize.words import Ruler, place
from core.segment.tracks import Track

# With characters in more of the frames than this, condensed type leaves too few for its marks.
CROWDED = 0.66
USUAL_DENSITY = 0.52


@dataclass(frozen=True)
class Recognizer:
    network: InferenceSession
    svm: CharacterSvm
    language: LanguageModel
    calibration: np.ndarray


@dataclass(frozen=True)
class ReadLine:
    """A line with what layout analysis needs to know of its type."""

    line: Line
    track: Track
    # The thickness of strokes, the paper's grey level, and the mean width of a shape.
    weight: float
    paper: float
    advance: float
    # The SVM's own, which does not depend on the language being Hindi.
    confidence: float


def read_tracks(
    page: Prepared, tracks: Sequence[Track], recognizer: Recognizer, prefix: str
) -> list[ReadLine]:
    """The tracks that hold any text, in the order given. Their ids begin with the prefix."""
    columns = [strips.columns_of(track) for track in tracks]
    inks = [_ink(page, track, xs) for track, xs in zip(tracks, columns, strict=True)]
    frames = label(recognizer.network, recognizer.svm, inks)
    for n, track in enumerate(tracks):
        if (density := len(frames[n]) * strips.FRAME / len(columns[n])) > CROWDED:
            columns[n] = strips.columns_of(track, strips.STRETCH * density / USUAL_DENSITY)
            inks[n] = _ink(page, track, columns[n])
            [frames[n]] = label(recognizer.network, recognizer.svm, [inks[n]])
    lines = decode(frames, recognizer.language)
    scores = iter(
        confidences(
            [span for line in lines for span in line], recognizer.language, recognizer.calibration
        )
    )
    to_page, read = page.to_page, []
    for n, (track, xs, ink, spans) in enumerate(zip(tracks, columns, inks, lines, strict=True), 1):
        if spans:
            ruler = Ruler(track, xs, ink, to_page, (page.width, page.height))
            words = place(spans, list(islice(scores, len(spans))), ruler, f"{prefix}l{n}")
            line = Line(
                f"{prefix}l{n}", Box.around(word.box for word in words), words, track.band(to_page)
            )
            sureness = [c.confidence**3 for word in words for c in word.characters]
            style = _type_of(
                page, track, ink, float(xs[1] - xs[0]) / track.core, len(sureness), ruler
            )
            read.append(ReadLine(line, track, *style, sum(sureness) / len(sureness)))
    return read


def _ink(page: Prepared, track: Track, xs: np.ndarray) -> np.ndarray:
    return strips.ink_levels(strips.cut(page.detail, page.to_detail, track, xs))


def _type_of(
    page: Prepared, track: Track, ink: np.ndarray, step: float, shapes: int, ruler: Ruler
) -> tuple[float, float, float]:
    """`step` is the width of a column of ink, in core heights."""
    middle = ink[13:21].astype(np.int16)
    # Ink over edges is the mean thickness of the upright strokes.
    weight = 2 * step * float(middle.sum()) / (float(np.abs(np.diff(middle)).sum()) + 255)
    top = max(0, int(track.y - track.core))
    patch = page.working[
        top : int(track.y + track.core) + 1, int(track.left) : int(track.right) : 3
    ].ravel()
    rank = int(len(patch) * (0.25 if track.reversed else 0.75))
    paper = float(np.partition(patch, rank)[rank]) if len(patch) else 255.0
    return weight, paper, ruler.inked.count(1) * step / shapes
