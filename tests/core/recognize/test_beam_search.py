import math
from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.recognize.beam_search import search
from core.recognize.frames import collapse
from core.script.printed import ALPHABET, BLANK, CLASS_OF

KA, MA = CLASS_OF["क"], CLASS_OF["म"]
CLASSES = st.sampled_from([CLASS_OF[BLANK], KA, MA])


@st.composite
def words(draw):
    """Frames that touch or not, with too few doubts for the beam to drop a path."""
    count, frames, position = draw(st.integers(1, 8)), [], 0
    doubtful = draw(st.sets(st.integers(0, count - 1), max_size=3))
    for n in range(count):
        position += draw(st.integers(1, 2))
        best, other = draw(st.lists(CLASSES, min_size=2, max_size=2, unique=True))
        frames.append((position, [(best, 0.6), (other, 0.4)] if n in doubtful else [(best, 0.999)]))
    return frames


def spelt(frames, path):
    return "".join(ALPHABET[shape] for shape, *_ in collapse(frames, path))


@given(words())
def test_a_reading_has_the_probability_of_all_paths_that_spell_it(frames):
    expected = Counter()
    for choice in product(*(options for _, options in frames)):
        path, chances = zip(*choice, strict=True)
        expected[spelt(frames, path)] += math.prod(chances)
    readings = search(frames)
    assert {r.text: math.exp(r.score) for r in readings} == pytest.approx(dict(expected))
    assert all(spelt(frames, reading.path) == reading.text for reading in readings)


def test_touching_frames_of_one_class_are_one_shape_with_the_best_probability():
    frames = [(3, [(KA, 0.7), (MA, 0.3)]), (4, [(KA, 0.9)]), (6, [(KA, 0.8)])]
    assert collapse(frames) == [(KA, 3, 0.9, [(KA, 0.9)]), (KA, 6, 0.8, [(KA, 0.8)])]
