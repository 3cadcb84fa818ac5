"""The right answers for the assembler's networks, from a page's labels and its reading."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.articles.block_table import BlockTable
from core.articles.line_table import LineTable
from core.articles.neighbours import Pairs
from core.articles.networks import Category, Part
from core.articles.stacking import LinePairs
from core.evaluation.alignment import TrueLine, nearest_lines, true_lines
from core.labels.page import LabelledItem, LabelledPage
from core.recognize.page_reading import PageReading
from training.articles.labelled_images import bounds_of, lines_of

# The answer where the labels have none. It adds nothing to the loss.
UNKNOWN = -1
# Lines whose sizes differ by more than this, as a logarithm, are not in one paragraph.
SAME_SIZE = 0.18
# An advert or a table is dozens of short blocks, which must not outweigh a story's few.
MINOR_WEIGHT = 0.4

_CATEGORY_OF_KIND = {
    "article": Category.STORY,
    "photo": Category.PHOTO,
    "advert": Category.ADVERT,
    "table": Category.TABLE,
    "masthead": Category.MASTHEAD,
}
_PART_OF_ROLE = {part.name.lower(): part for part in Part} | {"other": Part.LETTERING}


@dataclass(frozen=True)
class GraphTruth:
    """The answers for each block and pair, as `core.articles.networks.Predictions` describes them."""

    category: np.ndarray
    part: np.ndarray
    together: np.ndarray
    follows: np.ndarray
    # Whether the block's next block, and its previous one, are known and among its neighbours.
    knows_next: np.ndarray
    knows_previous: np.ndarray
    # How much each block's answers count.
    weights: np.ndarray


def lines_under(
    labels: LabelledPage, reading: PageReading, lines: LineTable
) -> list[TrueLine | None]:
    """Return the labelled line under the middle of each read line."""
    middles = np.array([(lines.left + lines.right) / 2, lines.y, np.ones(len(lines))])
    known = true_lines(labels)
    numbers = nearest_lines(known, (reading.to_page @ middles).T)
    return [known[number] if number >= 0 else None for number in numbers.tolist()]


def stacking_truth(
    lines: LineTable, pairs: LinePairs, under: Sequence[TrueLine | None]
) -> np.ndarray:
    """Return 1 where the lower line goes on from the upper one, 0 where it does not, or UNKNOWN."""
    is_alike = np.abs(np.log(lines.core[pairs.upper] / lines.core[pairs.lower])) < SAME_SIZE
    answers = [
        _goes_on(under[upper], under[lower], alike)
        for upper, lower, alike in zip(pairs.upper, pairs.lower, is_alike, strict=True)
    ]
    return np.array(answers, int)


def _goes_on(upper: TrueLine | None, lower: TrueLine | None, is_alike: bool) -> int:
    if upper is None or lower is None or "ignore" in (upper.kind, lower.kind):
        return UNKNOWN
    if upper.role == "jump" or lower.role == "jump":
        return UNKNOWN
    if (upper.item, upper.role) != (lower.item, lower.role):
        return 0
    if upper.role in ("body", "headline"):
        # A line that was traced in two pieces is two labelled lines.
        return int(0 < lower.number - upper.number <= 2)
    # The labels do not tell a sidebar's or an advert's own headings from its text.
    if not is_alike:
        return 0
    return 1 if lower.number == upper.number + 1 else UNKNOWN


def graph_truth(
    labels: LabelledPage,
    reading: PageReading,
    blocks: BlockTable,
    pairs: Pairs,
    under: Sequence[TrueLine | None],
) -> GraphTruth:
    items, category, part = (np.full(len(blocks), UNKNOWN) for _ in range(3))
    threads: dict[int, list[tuple[bool, float, int]]] = {}
    for n, stack in enumerate(blocks.stacks):
        known = [line for number in stack if (line := under[number])]
        if 2 * len(known) < len(stack):
            continue
        (item, role), _ = Counter((line.item, line.role) for line in known).most_common(1)[0]
        items[n], category[n] = item, _category_of(labels, labels.items[item])
        if category[n] == Category.STORY:
            part[n] = _PART_OF_ROLE.get(role, UNKNOWN)
        if part[n] in (Part.HEADLINE, Part.BODY):
            place = float(np.median([line.number for line in known]))
            threads.setdefault(item, []).append((role == "body", place, n))
    for n in np.flatnonzero(blocks.is_picture).tolist():
        owner = _owner_of_picture(labels, np.array(reading.on_page(blocks.boxes[n])))
        if owner is not None:
            items[n], category[n] = owner, _category_of(labels, labels.items[owner])
    following = {a[2]: b[2] for thread in threads.values() for a, b in pairwise(sorted(thread))}
    follows = np.array(
        [following.get(a) == b for a, b in zip(pairs.source, pairs.target, strict=True)], bool
    )
    knows_next, knows_previous = category != UNKNOWN, category != UNKNOWN
    knows_next[list(following)] = knows_previous[list(following.values())] = False
    knows_next[pairs.source[follows]] = knows_previous[pairs.target[follows]] = True
    together = _together(items, category, pairs)
    weights = np.where((category == Category.STORY) | (blocks.line_count > 2), 1, MINOR_WEIGHT)
    return GraphTruth(
        category, part, together, follows, knows_next, knows_previous, weights.astype(np.float32)
    )


def _together(items: np.ndarray, category: np.ndarray, pairs: Pairs) -> np.ndarray:
    a, b = pairs.source, pairs.target
    # How mastheads and scraps are grouped is arbitrary, and an ignored item may be several groups.
    is_arbitrary = np.isin(category, (Category.MASTHEAD, Category.SCRAP, UNKNOWN))
    is_known = (items[a] != UNKNOWN) & (items[b] != UNKNOWN) & ~(is_arbitrary[a] & is_arbitrary[b])
    return np.where(is_known, items[a] == items[b], UNKNOWN)


def _category_of(labels: LabelledPage, item: LabelledItem) -> int:
    if item.kind != "ignore":
        return _CATEGORY_OF_KIND[item.kind]
    if not (lines := lines_of(item)):
        return UNKNOWN
    box = bounds_of(lines)
    is_cut = min(box.left, box.top) < 0 or box.right > labels.width or box.bottom > labels.height
    return Category.SCRAP if is_cut else UNKNOWN


def _owner_of_picture(labels: LabelledPage, box: np.ndarray) -> int | None:
    """Return the item with the smallest area, or else outline, that holds most of the picture."""
    areas = [(n, a) for n, item in enumerate(labels.items) for p in item.parts for a in p.areas]
    outlines = [(n, bounds_of(lines)) for n, i in enumerate(labels.items) if (lines := lines_of(i))]
    for candidates in (areas, outlines):
        holders = []
        for n, area in candidates:
            shared = np.minimum(box[2:], area[2:]) - np.maximum(box[:2], area[:2])
            if np.maximum(shared, 0).prod() > 0.6 * (box[2:] - box[:2]).prod():
                holders.append(((area[2] - area[0]) * (area[3] - area[1]), n))
        if holders:
            return min(holders)[1]
    return None
