"""The order in which a page's stories, or a book's blocks, are read."""

import math

import numpy as np

ROWS, COLUMNS = 1, 0
# Where nothing can be cut, a box counts as lower by this share of how far it is to the right.
RIGHTWARD_DROP = 0.2


def reading_order(boxes: np.ndarray, columns_first: bool = False) -> list[int]:
    """Return the boxes' indexes in order, by cutting the page into rows and columns where it can be cut.

    With `columns_first`, columns are read to their feet, past any gap that happens to cross them all.
    """
    rows: list[list[float]] = boxes.tolist()
    order, pending = [], [list(range(len(rows)))]
    while pending:
        members = pending.pop()
        parts = _divide(rows, members, columns_first) if len(members) > 1 else []
        if len(parts) > 1:
            pending += reversed(parts)
        elif members:
            order.append(min(members, key=lambda n: rows[n][1] + RIGHTWARD_DROP * rows[n][0]))
            members.remove(order[-1])
            pending.append(members)
    return order


def _divide(boxes: list[list[float]], members: list[int], columns_first: bool) -> list[list[int]]:
    columns, rows = _cut(boxes, members, COLUMNS), _cut(boxes, members, ROWS)
    if len(rows) == 1 or (columns_first and len(columns) > 1):
        return columns
    if not columns_first:
        return rows
    # Rows that share a gutter are one band of columns, between whatever spans the page.
    bands = rows[:1]
    for row in rows[1:]:
        if len(_cut(boxes, bands[-1] + row, COLUMNS)) > 1:
            bands[-1] += row
        else:
            bands.append(row)
    return bands


def _cut(boxes: list[list[float]], members: list[int], axis: int) -> list[list[int]]:
    """Return the members in groups, between which a straight cut passes."""
    parts: list[list[int]] = []
    reached = -math.inf
    for member in sorted(members, key=lambda n: boxes[n][axis]):
        if boxes[member][axis] >= reached:
            parts.append([])
        parts[-1].append(member)
        reached = max(reached, boxes[member][axis + 2])
    return parts
