import numpy as np

from core.articles.arrange import ArrangedGroup, Placed
from core.articles.banners import with_banners
from core.articles.networks import Category
from core.document import Block, Box, Role


def placed(role, *box):
    return Placed(Block("", role, Box(*box)), np.array(box, float))


def story(left, top):
    return ArrangedGroup(Category.STORY, (placed(Role.BODY, left, top, left + 190, top + 300),))


def heading(role, right):
    return ArrangedGroup(Category.MASTHEAD, (placed(role, 0, 0, right, 30),))


def roles(groups):
    return [[member.block.role for member in group.members] for group in groups]


def test_a_banner_over_two_stories_becomes_a_heading_of_the_left_one():
    groups = with_banners([heading(Role.SUBHEAD, 390), story(200, 50), story(0, 50)])
    assert roles(groups) == [[Role.BODY], [Role.SUBHEAD, Role.BODY]]


def test_a_nameplate_a_distant_heading_and_a_label_over_one_story_stay_loose():
    for loose, top in (
        (heading(Role.MASTHEAD, 390), 50),
        (heading(Role.SUBHEAD, 390), 200),
        (heading(Role.SUBHEAD, 150), 50),
    ):
        groups = [loose, story(0, top), story(200, top)]
        assert roles(with_banners(groups)) == roles(groups)
