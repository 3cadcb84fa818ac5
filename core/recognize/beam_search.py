"""The ways in which a word's frames can be read, by their shapes alone."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from core.recognize.frames import Frame, collapse
from core.script.printed import ALPHABET, CLASS_OF, count_shapes, to_unicode
from core.script.visarga import resolve_visargas, stray_visargas_as_colons

SPACE = CLASS_OF[" "]
# A space that the SVM is this sure of is never reconsidered.
SURE_SPACE = 0.97
# The search keeps this many paths, and none that is more times less likely than the best.
BEAM_WIDTH, BEAM_ODDS = 10, 300
# The log probability of a spelling that is seldom printed, such as a mark with no letter.
ILL_FORMED = math.log(0.02)

# The shapes so far and the last frame's class, with their probability and a class for each frame.
_Beam = dict[tuple[str, int], tuple[float, tuple[int, ...]]]


class Reading(NamedTuple):
    """One way to read some frames: what they spell, its log probability, and each frame's class."""

    text: str
    score: float
    path: tuple[int, ...]


def split_at_spaces(frames: Sequence[Frame]) -> Iterator[list[Frame]]:
    """Yield the runs of frames between sure spaces."""
    run: list[Frame] = []
    for frame in frames:
        shape, probability = frame[1][0]
        if shape == SPACE and probability >= SURE_SPACE:
            if run:
                yield run
            run = []
        else:
            run.append(frame)
    if run:
        yield run


def search(frames: list[Frame]) -> list[Reading]:
    """Return the readings of a CTC prefix search, best first. Paths that spell one text are pooled."""
    beam: _Beam = {("", 0): (1.0, ())}
    start, previous = 0, -2
    for n, (position, options) in enumerate(frames):
        if len(options) > 1:
            if start < n:
                beam = _extend_surely(beam, frames[start:n], previous)
                previous = frames[n - 1][0]
            beam = _extend(beam, options, is_adjacent=position == previous + 1)
            start, previous = n + 1, position
    if start < len(frames):
        beam = _extend_surely(beam, frames[start:], previous)
    pooled: dict[str, tuple[float, tuple[int, ...]]] = {}
    for (printed, _), (mass, path) in beam.items():
        text, weight = _spell(printed)
        known = pooled.get(text, (0.0, path))
        pooled[text] = (known[0] + mass * weight, known[1])
    readings = [
        Reading(text, math.log(mass + 1e-300), path) for text, (mass, path) in pooled.items()
    ]
    readings.sort(key=attrgetter("score"), reverse=True)
    return readings


def _extend_surely(beam: _Beam, frames: list[Frame], previous: int) -> _Beam:
    """Return the paths after frames with one option each, which add the same to all of them."""
    added, classes, probability = "", [], 1.0
    for _, [(shape, chance)] in frames:
        classes.append(shape)
        probability *= chance
    for shape, _, _, _ in collapse(frames):
        added += ALPHABET[shape]
    # The first frame may only go on with the shape that a path ends in.
    continued = classes[0] if frames[0][0] == previous + 1 else 0
    grown: _Beam = {}
    for (printed, last), (mass, path) in beam.items():
        key = (printed + (added[1:] if continued and last == continued else added), classes[-1])
        known = grown.get(key) or (0.0, (*path, *classes))
        grown[key] = (known[0] + mass * probability, known[1])
    return grown


def _extend(beam: _Beam, options: list[tuple[int, float]], is_adjacent: bool) -> _Beam:
    """Return the likeliest paths after one more doubtful frame."""
    grown: _Beam = {}
    for (printed, last), (mass, path) in beam.items():
        for shape, probability in options:
            adds_nothing = not shape or (is_adjacent and shape == last)
            key = (printed if adds_nothing else printed + ALPHABET[shape], shape)
            if known := grown.get(key):
                grown[key] = (known[0] + mass * probability, known[1])
            else:
                grown[key] = (mass * probability, (*path, shape))
    if len(grown) <= 2:
        return grown
    ranked = sorted(grown.items(), key=lambda item: -item[1][0])[:BEAM_WIDTH]
    floor = ranked[0][1][0] / BEAM_ODDS
    return {key: value for key, value in ranked if value[0] >= floor}


@lru_cache(maxsize=50_000)
def _spell(printed: str) -> tuple[str, float]:
    """Return the shapes as text, and a weight that is low if a stray mark had to be dropped."""
    printed = stray_visargas_as_colons(printed)
    text = to_unicode(printed)
    weight = math.exp(ILL_FORMED) if count_shapes(text) < len(printed) else 1.0
    return " ".join(map(resolve_visargas, text.split())), weight
