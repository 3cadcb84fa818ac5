"""The order in which a page's stories, or a book's blocks, are read."""

import numpy as np

ROWS, COLUMNS = 1, 0
# Where nothing can be cut, a box counts as lower by this share of how far it is to the right.
RIGHTWARD_DROP = 0.2


def reading_order(boxes: np.ndarray, columns_first: bool = False) -> list[int]:
    """Return the boxes' indexes in order, by cutting the page into rows and columns where it can be cut.

    With `columns_first`, columns are read to their feet, past any gap that happens to cross them all.
    """
    order, pending = [], [np.arange(len(boxes))]
    while pending:
        members = pending.pop()
        parts = _divide(boxes, members, columns_first) if len(members) > 1 else []
        if len(parts) > 1:
            pending += reversed(parts)
        elif len(members):
            first = np.argmin(boxes[members, 1] + RIGHTWARD_DROP * boxes[members, 0])
            order.append(int(members[first]))
            pending.append(np.delete(members, first))
    return order


def _divide(boxes: np.ndarray, members: np.ndarray, columns_first: bool) -> list[np.ndarray]:
    columns, rows = _cut(boxes, members, COLUMNS), _cut(boxes, members, ROWS)
    if len(rows) == 1 or (columns_first and len(columns) > 1):
        return columns
    if not columns_first:
        return rows
    # Rows that share a gutter are one band of columns, between whatever spans the page.
    bands = rows[:1]
    for row in rows[1:]:
        both = np.concatenate([bands[-1], row])
        if len(_cut(boxes, both, COLUMNS)) > 1:
            bands[-1] = both
        else:
            bands.append(row)
    return bands


def _cut(boxes: np.ndarray, members: np.ndarray, axis: int) -> list[np.ndarray]:
    members = members[np.argsort(boxes[members, axis], kind="stable")]
    reached = np.maximum.accumulate(boxes[members, axis + 2])
    return np.split(members, np.flatnonzero(boxes[members[1:], axis] >= reached[:-1]) + 1)
