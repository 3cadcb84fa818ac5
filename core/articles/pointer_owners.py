"""Which story a pointer to another page belongs to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.articles.arrange import ArrangedGroup, Placed
from core.articles.graphics import around
from core.articles.networks import Category
from core.document import Role
from core.furniture.jump_lines import Jump
from core.furniture.pointers import Direction

# A pointer further than this from a story's first or last line, in core heights, is not that story's.
MAX_DISTANCE = 25
# A pointer stands in its story's column, so a distance sideways counts this many times over.
SIDEWAYS_COST = 3


def with_pointers(groups: Sequence[ArrangedGroup], jumps: Sequence[Jump]) -> list[ArrangedGroup]:
    """Give each pointer to the story that starts or ends beside it, or else leave it loose."""
    result = list(groups)
    stories = [n for n, group in enumerate(groups) if group.category is Category.STORY]
    for jump in jumps:
        tracks = [read.track for read in jump.lines]
        edges = [(t.left, t.y - t.core / 2, t.right, t.y + t.core / 2) for t in tracks]
        pointer = Placed(jump.block, around(np.array(edges)))
        is_back = jump.direction is Direction.BACK
        distances = [_distance(groups[n], pointer.box, is_back) / tracks[0].core for n in stories]
        if min(distances, default=np.inf) > MAX_DISTANCE:
            result.append(ArrangedGroup(Category.SCRAP, (pointer,)))
            continue
        owner = stories[int(np.argmin(distances))]
        members = result[owner].members
        members = (pointer, *members) if is_back else (*members, pointer)
        result[owner] = replace(result[owner], members=members)
    return result


def _distance(story: ArrangedGroup, box: np.ndarray, to_start: bool) -> float:
    """Return how far a pointer is from the top of the story's thread, or from the foot of its text."""
    thread = [m.box for m in story.members if m.block.role in (Role.HEADLINE, Role.BODY)]
    # A pointer back stands over the shortened headline, or between it and the text.
    edges = [own[[0, 1, 2]] for own in thread[:2]] if to_start else [thread[-1][[0, 3, 2]]]
    x, y = (box[:2] + box[2:]) / 2
    return min(
        SIDEWAYS_COST * max(left - x, x - right, 0) + abs(y - level) for left, level, right in edges
    )
