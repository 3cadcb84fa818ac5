"""Read the tracks of a page into lines of words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from core.document import Box, Line
from core.languages import DEFAULT_CODE
from core.preprocess import Prepared
from core.recognize import strips
from core.recognize.confidence import confidences
from core.recognize.decode import Span, decode
from core.recognize.labelled_strips import LabelledStrip, Recognizer, label_tracks
from core.recognize.type_style import Colour, ink_and_paper, paper_level, stroke_weight
from core.recognize.words import Ruler, place
from core.segment.blocks import group_into_blocks
from core.segment.tracks import Track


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

    def rounded(self) -> "ReadLine":
        """Return the line with its measures as short binary fractions, which pack small."""
        track = self.track
        left, right, core = (
            round(8 * length) / 8 for length in (track.left, track.right, track.core)
        )
        weight, paper, advance, confidence, lead_weight = (
            round(1024 * measure) / 1024
            for measure in (
                self.weight,
                self.paper,
                self.advance,
                self.confidence,
                self.lead_weight,
            )
        )
        return ReadLine(
            self.line,
            Track(left, right, np.rint(8 * track.ys) / 8, core, track.reversed),
            weight,
            paper,
            advance,
            confidence,
            self.language,
            lead_weight,
            self.ink_colour,
            self.paper_colour,
        )


def read_tracks(
    page: Prepared, tracks: Sequence[Track], recognizer: Recognizer, prefix: str
) -> list[ReadLine]:
    """Return the tracks that hold any text, in the order given. Their ids begin with the prefix."""
    return read_strips(page, label_tracks(page, tracks, recognizer), recognizer, prefix)


def read_strips(
    page: Prepared, labelled: Sequence[LabelledStrip], recognizer: Recognizer, prefix: str
) -> list[ReadLine]:
    """Return the strips that hold any text, in the order given. Their ids begin with the prefix."""
    blocks = group_into_blocks([strip.track for strip in labelled])
    lines = decode([strip.frames for strip in labelled], recognizer.language, blocks)
    scores = iter(confidences(lines, recognizer.calibration))
    return [
        _read_line(page, strip, spans, list(islice(scores, len(spans))), f"{prefix}l{n}")
        for n, (strip, spans) in enumerate(zip(labelled, lines, strict=True), 1)
        if spans
    ]


def _read_line(
    page: Prepared, strip: LabelledStrip, spans: list[Span], scores: list[float], line_id: str
) -> ReadLine:
    track, to_page = strip.track, page.to_page
    ruler = Ruler(track, strip.columns, strip.ink, to_page, (page.width, page.height))
    words = place(spans, scores, ruler, line_id)
    step = float(strip.columns[1] - strip.columns[0]) / track.core
    lead_columns = (spans[0].frames[-1][0] + 2) * strips.FRAME
    ink_colour, paper_colour = ink_and_paper(page.colour, track)
    return ReadLine(
        Line(line_id, Box.around(word.box for word in words), words, track.band(to_page)),
        track,
        weight=stroke_weight(strip.ink, step),
        paper=paper_level(page.working, track),
        advance=ruler.inked.count(1) * step / sum(len(word.characters) for word in words),
        confidence=strip.confidence,
        language=spans[0].language.code,
        lead_weight=stroke_weight(strip.ink[:, :lead_columns], step),
        ink_colour=ink_colour,
        paper_colour=paper_colour,
    )
