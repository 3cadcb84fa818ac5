"""How much of its page a story takes up."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from core.document import Box, ReadPage, Role

# In heights of a line's core, so that resolution does not matter. A tabloid page is at least 112 by
# 164 of them, and large clippings reach 155 across or 120 down.
MIN_PAGE_WIDTH, MIN_PAGE_HEIGHT = 100, 150
# A smaller sheet, such as a newsletter's, is a page if it has so many headlined stories, or one
# fewer under a masthead. A clipping has one, and perhaps the edge of a neighbour.
MIN_SMALL_PAGE_STORIES = 3


def is_whole_page(read: ReadPage) -> bool:
    """Return whether an image shows a whole page of a paper, and not a clipping."""
    page = read.page
    if not (cores := [line.band.height for line in page.lines]):
        return False
    core = median(cores)
    if page.width >= MIN_PAGE_WIDTH * core and page.height >= MIN_PAGE_HEIGHT * core:
        return True
    has_masthead = any(block.role is Role.MASTHEAD for block in page.blocks)
    headlined = sum(bool(article.headline) for article in read.articles)
    return headlined + has_masthead >= MIN_SMALL_PAGE_STORIES


def covered_share(boxes: Sequence[Box], width: int, height: int) -> float:
    """Return the share of an image of this size that the boxes cover. Overlaps count once."""
    corners = np.array(boxes, int).reshape(-1, 2, 2).clip(0, (width, height))
    # The boxes' edges cut the image into cells, each of which is covered wholly or not at all.
    xs, ys = np.unique(corners[..., 0]), np.unique(corners[..., 1])
    cells = np.outer(np.diff(ys), np.diff(xs))
    is_covered = np.zeros(cells.shape, bool)
    for columns, rows in zip(
        xs.searchsorted(corners[..., 0]), ys.searchsorted(corners[..., 1]), strict=True
    ):
        is_covered[slice(*rows), slice(*columns)] = True
    return int(cells[is_covered].sum()) / (width * height)
