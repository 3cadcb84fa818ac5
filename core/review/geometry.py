"""The positions of blocks relative to each other."""

from collections.abc import Sequence
from statistics import median

from core.document import Block, Box

# Two boxes are in one column if they share this much of the narrower one's width.
MIN_COLUMN_OVERLAP = 0.5


def type_size(block: Block) -> float:
    """Return the height of the block's letters in pixels, or 0 if it has no text."""
    return median(line.band.height for line in block.lines) if block.lines else 0.0


def in_one_column(first: Box, second: Box) -> bool:
    """Return whether one box stands over the other, at any distance."""
    shared = min(first.right, second.right) - max(first.left, second.left)
    return shared >= MIN_COLUMN_OVERLAP * min(first.width, second.width)


def is_under(box: Box, heading: Box) -> bool:
    """Return whether the box starts below the middle of the heading, in a column that it spans."""
    return in_one_column(box, heading) and 2 * box.top >= heading.top + heading.bottom


def holds_centre(outer: Box, inner: Box) -> bool:
    """Return whether the inner box's centre is in the outer box."""
    x, y = (inner.left + inner.right) / 2, (inner.top + inner.bottom) / 2
    return outer.left <= x <= outer.right and outer.top <= y <= outer.bottom


def in_column_order(blocks: Sequence[Block]) -> list[Block]:
    """Return one story's blocks down each column, and the columns from left to right."""
    waiting, ordered = sorted(blocks, key=lambda block: block.box.left), []
    while waiting:
        unobstructed = (
            block
            for block in waiting
            if not any(
                other.box.top < block.box.top and in_one_column(other.box, block.box)
                for other in waiting
            )
        )
        # The topmost block has nothing over it, so there is always one.
        ordered.append(first := next(unobstructed))
        waiting = [block for block in waiting if block is not first]
    return ordered
