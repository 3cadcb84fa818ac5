"""Read the tracks of a page into lines of words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.document import Line
from core.languages import DEFAULT_CODE
from core.preprocess import Prepared
from core.recognize.confidence import confidences
from core.recognize.decode import decode
from core.recognize.labelled_strips import LabelledStrip, label_tracks
from core.recognize.recognizer import Recognizer
from core.recognize.sheet import Sheet
from core.recognize.strips import FRAME
from core.recognize.type_style import Colour, inks_and_papers, paper_level
from core.recognize.words import as_boxes, place
from core.runs import begins_run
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
    tracks = [strip.track for strip in labelled]
    frames = [strip.frames for strip in labelled]
    decoded = decode(frames, recognizer.language, group_into_blocks(tracks))
    if not len(decoded.chosen):
        return []
    sheet = Sheet(page, labelled)
    placed = place(decoded, confidences(decoded, recognizer.calibration), sheet, prefix)
    starts = np.flatnonzero(begins_run(placed.lines))
    numbers, boxes = placed.lines[starts], placed.boxes
    line_boxes = np.hstack(
        [np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)]
    )
    advances = sheet.inked_widths()[numbers] / np.add.reduceat(placed.lengths, starts)
    # The strokes are measured in the whole of each strip, and in its first word.
    widths = np.array([sheet.ends - sheet.starts] * 2)
    first_word_ends = decoded.spans.ends[decoded.chosen.spans[begins_run(decoded.lines)]]
    widths[1, numbers] = (decoded.spans.frames.positions[first_word_ends - 1] + 2) * FRAME
    weights, lead_weights = sheet.stroke_weights(widths).tolist()
    inks, papers = inks_and_papers(page.colour, tracks)
    bounds, to_page = pairwise([*starts.tolist(), len(boxes)]), page.to_page
    return [
        ReadLine(
            Line(f"{prefix}l{n + 1}", box, tuple(placed.words[start:end]), tracks[n].band(to_page)),
            tracks[n],
            weight=weights[n],
            paper=paper_level(page.working, tracks[n]),
            advance=advance,
            confidence=labelled[n].confidence,
            language=decoded.languages[n].code,
            lead_weight=lead_weights[n],
            ink_colour=inks[n],
            paper_colour=papers[n],
        )
        for n, (start, end), box, advance in zip(
            numbers.tolist(), bounds, as_boxes(line_boxes), advances.tolist(), strict=True
        )
    ]
