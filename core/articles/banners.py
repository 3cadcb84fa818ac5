"""A banner over several stories is kept as a heading of the first, so that every export has it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.articles.arrange import ArrangedGroup, Placed
from core.articles.graphics import around
from core.articles.networks import Category
from core.document import Role

# A story starts right under a banner if the gap is less than this many of the banner's line heights.
MAX_GAP = 2.0


def with_banners(groups: Sequence[ArrangedGroup]) -> list[ArrangedGroup]:
    """Give each loose heading that stands right over several stories to the leftmost of them."""
    result = list(groups)
    stories = [n for n, group in enumerate(groups) if group.category is Category.STORY]
    if len(stories) < 2:
        return result
    outlines = np.array([around(np.array([m.box for m in groups[n].members])) for n in stories])
    for n, group in enumerate(groups):
        for member in group.members if group.category is Category.MASTHEAD else ():
            if member.block.role is not Role.SUBHEAD:
                continue
            if len(under := _stories_under(member, outlines)) > 1:
                owner = stories[under[outlines[under, 0].argmin()]]
                rest = tuple(other for other in result[n].members if other is not member)
                result[owner] = replace(result[owner], members=(member, *result[owner].members))
                result[n] = replace(group, members=rest)
    return [group for group in result if group.members]


def _stories_under(heading: Placed, outlines: np.ndarray) -> np.ndarray:
    left, top, right, bottom = heading.box
    line_height = (bottom - top) / max(1, 2 * len(heading.block.lines) - 1)
    gaps = (outlines[:, 1] - bottom) / line_height
    shared = np.minimum(outlines[:, 2], right) - np.maximum(outlines[:, 0], left)
    return np.flatnonzero((gaps > 0) & (gaps < MAX_GAP) & (shared > line_height))
