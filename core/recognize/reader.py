"""Read the tracks of a page."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

import numpy as np
from onnxruntime import InferenceSession

from core.document import Box, Line
from core.languages import DEFAULT_CODE
from core.preprocess import Prepared
from core.recognize import strips
from core.recognize.confidence import confidences
from core.recognize.decode import Span, decode
from core.recognize.frames import label
from core.recognize.svm import CharacterSvm
from core.recognize.type_style import Colour, ink_and_paper, paper_level, stroke_weight
from core.recognize.words import Ruler, place
from core.segment.blocks import group_into_blocks
from core.segment.tracks import Track

# With characters in more of the frames than this, condensed type leaves too few for its marks.
CROWDED = 0.66
USUAL_DENSITY = 0.52


@dataclass(frozen=True)
class Recognizer:
    network: InferenceSession
    svm: CharacterSvm
    # The code of the language that all text is taken to be in, or None to detect it by block.
    language: str | None
    calibration: np.ndarray


@dataclass(frozen=True)
class ReadLine:
    """A line with what layout analysis needs to know of its type."""

    line: Line
    track: Track
    # The thickness of upright strokes, in core heights.
    weight: float = 0.0
    # The paper's grey level in the working image.
    paper: float = 255.0
    # The mean inked width of a character, in core heights.
    advance: float = 0.0
    # The SVM's own confidence, from 0 to 1, which does not depend on the language.
    confidence: float = 1.0
    # The code of the language of the line's block.
    language: str = DEFAULT_CODE
    # As `weight`, for the first word alone.
    lead_weight: float = 0.0
    # RGB as scanned, with no white balance.
    ink_colour: Colour = (0, 0, 0)
    paper_colour: Colour = (255, 255, 255)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause the garbage collector, which would scan a page's 100,000 acyclic objects for nothing."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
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
    lines = decode(frames, recognizer.language, group_into_blocks(tracks))
    scores = iter(_confidences([span for line in lines for span in line], recognizer))
    to_page, read = page.to_page, []
    for n, (track, xs, ink, spans) in enumerate(zip(tracks, columns, inks, lines, strict=True), 1):
        if spans:
            ruler = Ruler(track, xs, ink, to_page, (page.width, page.height))
            words = place(spans, list(islice(scores, len(spans))), ruler, f"{prefix}l{n}")
            line = Line(
                f"{prefix}l{n}", Box.around(word.box for word in words), words, track.band(to_page)
            )
            sureness = [c.confidence**3 for word in words for c in word.characters]
            step = float(xs[1] - xs[0]) / track.core
            lead_columns = (spans[0].frames[-1][0] + 2) * strips.FRAME
            ink_colour, paper_colour = ink_and_paper(page.colour, track)
            read.append(
                ReadLine(
                    line,
                    track,
                    weight=stroke_weight(ink, step),
                    paper=paper_level(page.working, track),
                    advance=ruler.inked.count(1) * step / len(sureness),
                    confidence=sum(sureness) / len(sureness),
                    language=spans[0].language.code,
                    lead_weight=stroke_weight(ink[:, :lead_columns], step),
                    ink_colour=ink_colour,
                    paper_colour=paper_colour,
                )
            )
    return read


def _confidences(spans: list[Span], recognizer: Recognizer) -> list[float]:
    scores = np.zeros(len(spans))
    for language in {span.language for span in spans}:
        own = [n for n, span in enumerate(spans) if span.language is language]
        scores[own] = confidences([spans[n] for n in own], language.lexicon, recognizer.calibration)
    return scores.tolist()


def _ink(page: Prepared, track: Track, xs: np.ndarray) -> np.ndarray:
    return strips.ink_levels(strips.cut(page.detail, page.to_detail, track, xs))
