"""Refit the character SVM on lines whose text a person has given. Needs no torch."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import resources

import numpy as np
from rapidfuzz.distance import Levenshtein

from core.document import Band
from core.errors import AkhbarError
from core.recognize import strips
from core.recognize.align import align
from core.recognize.decode import decode
from core.recognize.frames import describe, label
from core.recognize.reader import Recognizer
from core.recognize.svm import CharacterSvm
from core.script.printed import CLASS_OF, to_printed, to_unicode
from core.segment.tracks import Track

MIN_LINES = 10
# One line in this many is held aside to judge the result.
HOLD_EVERY = 5
# With more frames than this, fitting takes over a minute and gains little.
MAX_FRAMES = 10_000
# A collection's frames count this many times as much as the shipped ones.
WEIGHT = 10


@dataclass(frozen=True)
class Lesson:
    grey: np.ndarray
    text: str


@dataclass(frozen=True)
class Outcome:
    """Errors are the share of wrong characters, in percent, on the lines held aside."""

    svm: CharacterSvm
    error_before: float
    error_after: float

    @property
    def is_better(self) -> bool:
        return self.error_after < self.error_before


def line_picture(page: np.ndarray, band: Band) -> np.ndarray:
    """A stored line as the recogniser's strip, dark on light."""
    track, to_page = Track.of(band)
    reach = round(2 * band.height)
    points = np.array(band.points, int)
    if points.min() < reach or (points.max(axis=0) + reach > page.shape[::-1]).any():
        # Beyond the edge of a tight crop there is paper, and not more of its last pixels.
        paper = np.percentile(page[::2, ::2], 15 if band.light_on_dark else 85)
        page, to_page = np.pad(page, reach, constant_values=paper), to_page + reach * np.eye(3)[2]
    return strips.cut(page, to_page, track, strips.columns_of(track))


def learn(lessons: Sequence[Lesson], base: Recognizer, current: CharacterSvm) -> Outcome:
    """Always from the base SVM and all the lessons, so that refits never drift."""
    if len(lessons) < MIN_LINES:
        raise AkhbarError(
            f"Learning needs at least {MIN_LINES} corrected or approved lines; there are {len(lessons)}."
        )
    # Chosen by content: a line that an earlier model was fitted on is never one that judges it.
    is_held = [zlib.crc32(lesson.grey.tobytes()) % HOLD_EVERY == 0 for lesson in lessons]
    held = [lesson for lesson, flag in zip(lessons, is_held, strict=True) if flag]
    if not held or all(is_held):
        raise AkhbarError(
            "There are too few lines to hold some aside for a test. Correct or approve a few more."
        )
    svm = refit([lesson for lesson, flag in zip(lessons, is_held, strict=True) if not flag], base)
    return Outcome(svm, *(character_error(held, replace(base, svm=one)) for one in (current, svm)))


def refit(lessons: Sequence[Lesson], base: Recognizer) -> CharacterSvm:
    frames = [found for lesson in lessons if (found := _frames(lesson, base))]
    if not frames:
        raise AkhbarError("None of the corrected lines could be matched with its picture.")
    vectors, labels, margins = (np.concatenate(part) for part in zip(*frames, strict=True))
    hardest = np.argsort(margins, kind="stable")[:MAX_FRAMES]
    with resources.files("core").joinpath("models/print-replay.npz").open("rb") as file:
        saved = np.load(file)
        replay, replay_labels = saved["vectors"] / saved["steps"], saved["labels"]
    importance = np.repeat([1.0, WEIGHT], [len(replay), len(hardest)])
    return base.svm.adapted(
        np.vstack([replay, vectors[hardest]]),
        np.concatenate([replay_labels, labels[hardest]]),
        importance,
    )


def _frames(lesson: Lesson, base: Recognizer) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    shapes = to_printed(lesson.text)
    if not shapes or any(shape not in CLASS_OF for shape in shapes):
        return None
    vectors, located = describe(base.network, strips.ink_levels(lesson.grey))
    scores = np.log(base.svm.probabilities(vectors))
    scores[~located, 1:] -= 8
    scores[~located, 0] = 0
    labels = align(scores, [CLASS_OF[shape] for shape in shapes])
    if labels is None:
        return None
    rows = np.arange(len(labels))
    own = scores[rows, labels]
    # Text that is nothing like its picture is a note or a slip, and no lesson.
    if np.count_nonzero(own < -12) > 1 + 0.3 * len(shapes):
        return None
    scores[rows, labels] = -np.inf
    return vectors[located], labels[located], (own - scores.max(axis=1))[located]


def character_error(lessons: Sequence[Lesson], recognizer: Recognizer) -> float:
    frames = label(
        recognizer.network, recognizer.svm, [strips.ink_levels(lesson.grey) for lesson in lessons]
    )
    read = [
        " ".join(span.readings[0].text for span in line)
        for line in decode(frames, recognizer.language)
    ]
    truths = [to_unicode(to_printed(lesson.text)) for lesson in lessons]
    return round(
        100 * sum(map(Levenshtein.distance, truths, read)) / max(1, sum(map(len, truths))), 2
    )
