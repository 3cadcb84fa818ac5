"""The pipeline's stages for an image of one character, or a sheet of them."""

from collections.abc import Sequence

import cv2
import numpy as np

from core.characters import sheet
from core.characters.glyphs import SMALL, cropped, ink_box, ink_of
from core.characters.model import CharacterModel
from core.characters.paper import without_background
from core.characters.ruling import without_ruling
from core.characters.svm import UNKNOWN
from core.document import Box, Character, Choice, Line, Notice, Word
from core.preprocess import Prepared
from core.recognize.notices import BLANK
from core.recognize.reader import ReadLine
from core.segment.tracks import KNOTS, Track

MAX_SIDE = 3000
# One character can be in this many pieces that stand clearly apart, as ः or a loose shirorekha do.
MAX_PARTS = 4
# Holds the place of an unknown character in a row.
PLACEHOLDER = "\ufffd"
NO_CHARACTER = Notice("unknown_character", "This is no character that the model knows.")


def prepare(grey: np.ndarray) -> Prepared:
    """Return the prepared page. `working` is its ink without a form's ruling, and `detail` all of it."""
    height, width = grey.shape
    reduction = -(-max(grey.shape) // MAX_SIDE)
    size = (max(1, width // reduction), max(1, height // reduction))
    grey = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
    is_photo = min(size) > SMALL
    ink = ink_of(without_background(grey) if is_photo else grey)
    written = without_ruling(ink) if is_photo else ink
    return Prepared(written, ink, np.eye(2, 3), reduction, width, height, 0, 0.0)


def find_tracks(page: Prepared) -> list[Track]:
    """Return a track for each character, or none for a small image, which is a single character."""
    boxes = sheet.cut(page.working).tolist() if max(page.working.shape) > SMALL else []
    return [_track(box) for box in boxes]


def _track(box: Sequence[float]) -> Track:
    left, top, right, bottom = box
    return Track(left, right, np.full(KNOTS, (top + bottom) / 2), bottom - top)


def read_rows(
    page: Prepared, tracks: Sequence[Track], model: CharacterModel, prefix: str
) -> tuple[list[ReadLine], Notice | None]:
    """Return a line for each row of characters or, if none is known, the notice that says so."""
    boxes, choices = _best_segmentation(page, tracks, model)
    if all(options[0].text == UNKNOWN for options in choices):
        return [], NO_CHARACTER if choices else BLANK
    lines = [
        _line(f"{prefix}l{n}", page, boxes[row], [choices[m] for m in row])
        for n, row in enumerate(sheet.rows(boxes), 1)
    ]
    return lines, None


def _best_segmentation(
    page: Prepared, tracks: Sequence[Track], model: CharacterModel
) -> tuple[np.ndarray, list[tuple[Choice, ...]]]:
    """Return the characters' boxes and readings.

    The pieces that were found are compared with all the ink taken as one character.
    """
    cells = np.array([(t.left, t.y - t.core / 2, t.right, t.y + t.core / 2) for t in tracks], int)
    segmentations = [(page.working, cells)] if tracks else []
    if len(tracks) <= MAX_PARTS:
        inks = [page.working] + [page.detail] * (not np.array_equal(page.working, page.detail))
        segmentations += [(ink, np.array([box])) for ink in inks if (box := ink_box(ink))]
    readings = [
        (boxes, model.choices([cropped(ink[t:b, left:right]) for left, t, right, b in boxes]))
        for ink, boxes in segmentations
    ]
    return max(readings, key=lambda reading: _score(reading[1]), default=(cells, []))


def _score(choices: list[tuple[Choice, ...]]) -> float:
    """Return how likely a segmentation is. Pieces often look like characters, so they get a penalty."""
    known = [next(c.confidence for c in options if c.text != UNKNOWN) for options in choices]
    return float(np.mean(known)) - 0.25 * (len(choices) > 1)


def _line(
    line_id: str, page: Prepared, boxes: np.ndarray, choices: list[tuple[Choice, ...]]
) -> ReadLine:
    words = []
    for n, (cell, (best, *others)) in enumerate(zip(boxes, choices, strict=True), 1):
        box, text = page.on_page(cell), best.text or PLACEHOLDER
        confidence = best.confidence if best.text else 0.0
        rest = tuple(choice for choice in others if choice.text != UNKNOWN)
        character = Character(text, box, confidence, rest)
        words.append(Word(f"{line_id}w{n}", text, box, confidence, (character,), rest))
    track = _track(Box.around(boxes.tolist()))
    box = Box.around(word.box for word in words)
    return ReadLine(Line(line_id, box, tuple(words), track.band(page.to_page), True), track)
