"""A story's share of its page, and what counts as a page."""

import random
from dataclasses import replace

import numpy as np
import pytest

from core.articles.space import covered_share, is_whole_page
from core.document import Box
from tests.support.archive import page, story
from tests.support.layouts import block

STORIES = [story(name, 200 * n, "मेला कल से", "दुकानें सज गईं।") for n, name in enumerate("abc")]
MASTHEAD = block("name", "masthead", 600, 0, "सवेरा")


def test_the_share_is_that_of_the_pixels_under_any_box():
    chance = random.Random(1)
    for count in range(40):
        corners = [(chance.randrange(-5, 60), chance.randrange(-5, 40)) for _ in range(count)]
        boxes = [Box(x, y, x + chance.randrange(20), y + chance.randrange(20)) for x, y in corners]
        ink = np.zeros((40, 60), bool)
        for left, top, right, bottom in np.array(boxes, int).reshape(-1, 4).clip(0):
            ink[top:bottom, left:right] = True
        assert covered_share(boxes, 60, 40) == pytest.approx(ink.mean())


@pytest.mark.parametrize(
    ("stories", "loose", "size", "is_page"),
    [
        (1, [], (1600, 2500), True),
        (1, [], (1600, 1200), False),
        (1, [], (400, 2500), False),
        (1, [MASTHEAD], (800, 800), False),
        (2, [], (800, 800), False),
        (2, [MASTHEAD], (800, 800), True),
        (3, [], (800, 800), True),
        (0, [], (1600, 2500), False),
    ],
)
def test_a_page_is_large_beside_its_type_or_has_several_stories(stories, loose, size, is_page):
    read = page(1, *STORIES[:stories], loose=loose)
    sized = replace(read, page=replace(read.page, width=size[0], height=size[1]))
    assert is_whole_page(sized) is is_page
