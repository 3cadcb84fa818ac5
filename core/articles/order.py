"""The order in which a page's stories are read."""

import numpy as np


def reading_order(boxes: np.ndarray) -> list[int]:
    """Cut the page into rows and columns where it can be cut; else top first, then left."""
    order, pending = [], [np.arange(len(boxes))]
    while pending:
        members = pending.pop()
        parts = _cut(boxes, members, 1) if len(members) > 1 else []
        if len(parts) == 1:
            parts = _cut(boxes, members, 0)
        if len(parts) > 1:
            pending += reversed(parts)
        elif len(members):
            first = np.argmin(boxes[members, 1] + 0.2 * boxes[members, 0])
            order.append(int(members[first]))
            pending.append(np.delete(members, first))
    return order


def _cut(boxes: np.ndarray, members: np.ndarray, axis: int) -> list[np.ndarray]:
    members = members[np.argsort(boxes[members, axis], kind="stable")]
    reached = np.maximum.accumulate(boxes[members, axis + 2])
    return np.split(members, np.flatnonzero(boxes[members[1:], axis] >= reached[:-1]) + 1)
