"""The order of a page's stories and other groups. Each group's blocks stay together."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.articles.arrange import ArrangedGroup, Placed
from core.articles.graphics import around
from core.articles.networks import Category
from core.articles.order import reading_order
from core.document import Role

# These are never part of a book's text, even where they interrupt it.
_APART = (Category.ADVERT, Category.MASTHEAD)


def in_newspaper_order(groups: Sequence[ArrangedGroup]) -> list[ArrangedGroup]:
    """Return the groups row by row, by their outlines."""
    outlines = [around(np.array([member.box for member in group.members])) for group in groups]
    return [groups[n] for n in reading_order(np.array(outlines))]


def in_book_order(groups: Sequence[ArrangedGroup]) -> list[ArrangedGroup]:
    """Return the blocks column by column. A figure or box that interrupts a text joins its article."""
    owned = [(n, member) for n, group in enumerate(groups) for member in group.members]
    owned = [
        owned[n] for n in reading_order(np.array([m.box for _, m in owned]), columns_first=True)
    ]
    last_place = {owner: place for place, (owner, _) in enumerate(owned)}
    members: dict[int, list[Placed]] = {}
    # The story that is being read, and the group that each group's blocks go to.
    story: int | None = None
    homes: dict[int, int] = {}
    for place, (owner, member) in enumerate(owned):
        category = groups[owner].category
        if owner not in homes:
            homes[owner] = owner
            if story is not None and place < last_place[story] and category not in _APART:
                homes[owner] = story
            elif category is Category.STORY:
                story = owner
        if homes[owner] != owner and member.block.role is Role.HEADLINE:
            member = replace(member, block=replace(member.block, role=Role.SUBHEAD))
        members.setdefault(homes[owner], []).append(member)
    return [replace(groups[owner], members=tuple(own)) for owner, own in members.items()]
