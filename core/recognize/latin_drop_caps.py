"""Find the drop caps of Latin type, whose thin strokes the page network traces as part of lines.

Only what reads as one capital letter is taken, so that a block with no drop cap is never changed.
Lengths are in core heights.
"""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from core.languages import language_of
from core.preprocess import Prepared
from core.recognize.labelled_strips import Recognizer, label_tracks
from core.recognize.reader import ReadLine, read_strips, read_tracks
from core.segment.drop_caps import DEPTHS, LEADINGS
from core.segment.tracks import KNOTS, Track

# The lines beside a cap are at least this long, and their reading starts this far from it.
MIN_LENGTH, CLEARANCE = 8, 0.55
# A cap is at least this tall, and its width is between these shares of its height.
MIN_HEIGHT, WIDTHS = 2.0, (0.25, 1.6)
MIN_CONFIDENCE = 0.7


def separate_latin_drop_caps(
    lines: Sequence[ReadLine], page: Prepared, recognizer: Recognizer
) -> list[ReadLine]:
    """Return the lines with each drop cap as a line of its own, and those beside it read again."""
    result = list(lines)
    for opening in _openings([read for read in lines if _is_latin_prose(read)]):
        track = _find_cap(page.working, [read.track for read in opening])
        if not track or not (cap := _read_cap(page, track, opening[0], recognizer)):
            continue
        result = [read for read in result if not _lies_on(track, read.track)]
        for old in (read for read in opening if read.track.y < track.y + track.core / 2):
            its_recognizer = replace(recognizer, language=old.language)
            new = read_tracks(page, [_clear_of(track, old.track)], its_recognizer, old.line.id)
            if new:
                others = (read for read in result if not _is_part_of(new[0].track, read.track))
                result = [*others, *new]
        result.append(cap)
    return result


def _is_latin_prose(read: ReadLine) -> bool:
    track = read.track
    is_long = track.right - track.left > MIN_LENGTH * track.core
    return is_long and not track.reversed and language_of(read.language).script == "Latin"


def _openings(lines: list[ReadLine]) -> list[list[ReadLine]]:
    """Return each line with the next few of its column, if there are enough to hold a drop cap."""
    table = np.array([(r.track.left, r.track.right, r.track.y, r.track.core) for r in lines])
    left, right, y, core = table.reshape(-1, 4).T
    under: dict[int, int] = {}
    for n in range(len(lines)):
        leading = (y - y[n]) / core[n]
        overlap = np.minimum(right, right[n]) - np.maximum(left, left[n])
        is_under = (leading > LEADINGS[0]) & (leading < LEADINGS[1])
        if (found := np.flatnonzero(is_under & (overlap > 0.6 * (right[n] - left[n])))).size:
            under[n] = int(found[0])
    openings = []
    for first in under:
        column = [first]
        while column[-1] in under and len(column) <= max(DEPTHS):
            column.append(under[column[-1]])
        openings.append([lines[n] for n in column])
    return [opening for opening in openings if len(opening) > min(DEPTHS)]


def _find_cap(working: np.ndarray, opening: list[Track]) -> Track | None:
    """Return a track for a piece of ink at the column's edge that spans its first two lines."""
    first, second, last = opening[0], opening[1], opening[-1]
    core, edge = last.core, min(track.left for track in opening)
    x0, y0 = max(0, int(edge - core)), max(0, int(first.y - 1.8 * core))
    window = working[y0 : int(last.y + core), x0 : int(edge + 9 * core)]
    ink = cv2.threshold(window, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    for x, y, width, height, _ in cv2.connectedComponentsWithStats(ink)[2][1:].tolist():
        is_whole = x and y and y + height < len(window)
        spans_both = y0 + y < first.y and y0 + y + height > second.y
        has_its_shape = height > MIN_HEIGHT * core and WIDTHS[0] < width / height < WIDTHS[1]
        if is_whole and spans_both and has_its_shape and x < 2.5 * core:
            return Track(x0 + x, x0 + x + width, np.full(KNOTS, y0 + y + height / 2), height)
    return None


def _read_cap(
    page: Prepared, track: Track, first: ReadLine, recognizer: Recognizer
) -> ReadLine | None:
    """Return the track's ink as a line, without the text beside it, if it is surely one capital."""
    [strip] = label_tracks(page, [track], recognizer)
    ink = strip.ink * ((strip.columns > track.left - 1) & (strip.columns < track.right + 1))
    alone = replace(strip, ink=ink, frames=recognizer.label([ink])[0])
    recognizer = replace(recognizer, language=first.language)
    for read in read_strips(page, [alone], recognizer, f"{first.line.id}c"):
        text = read.line.text
        if len(text) == 1 and text.isupper() and read.confidence > MIN_CONFIDENCE:
            return read
    return None


def _lies_on(cap: Track, track: Track) -> bool:
    is_level = abs(track.y - cap.y) < cap.core / 2
    return (
        is_level and cap.left - cap.core / 2 < track.left and track.right < cap.right + cap.core / 2
    )


def _is_part_of(line: Track, piece: Track) -> bool:
    is_level = abs(piece.y - line.y) < 0.6 * line.core
    return is_level and line.left < (piece.left + piece.right) / 2 < line.right


def _clear_of(cap: Track, track: Track) -> Track:
    """Return a line from beyond the cap, and level where the cap had bent its start."""
    return track.with_level_start().between(cap.right + CLEARANCE * track.core, track.right)
