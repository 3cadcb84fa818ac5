import random

import numpy as np

from core.recognize import strips
from tests.support import pages
from training.synth.lines import set_line
from training.synth.wear import degrade


def strip(seed):
    line = set_line(["नया", "पुल", "2024"], pages.face(), rng := random.Random(seed))
    return degrade(line, line, rng)


def test_wear_depends_only_on_its_seed():
    assert np.array_equal(strip(1), strip(1))
    assert not np.array_equal(strip(1), strip(2))


def test_every_kind_of_wear_gives_a_strip_with_a_frame_for_each_shape():
    for seed in range(150):
        height, width = strip(seed).shape[:2]
        assert (height, width % 2) == (strips.HEIGHT, 0)
        assert width / strips.FRAME > len("नया पुल 2024")


def test_some_strips_have_a_plane_of_colour_that_never_exceeds_their_ink():
    coloured = [one for one in map(strip, range(60)) if one.ndim == 3]
    assert coloured
    assert all((one[:, :, 1] <= one[:, :, 0]).all() for one in coloured)
