"""Which blocks are near enough to be compared. Each has a bounded number of neighbours."""

from dataclasses import dataclass

import numpy as np

from core.articles.block_table import BODY_SIZE, LARGE_HEADING_SIZE, BlockTable

NEIGHBOURS = 11
# In body core heights: the side of the tiles in which blocks are searched, and the furthest neighbour.
REACH = 150
# In body core heights: how near the page's foot a column ends, and the widest gutter.
AT_FOOT, MAX_GUTTER = 6, 4
NONE = -1


@dataclass(frozen=True)
class Pairs:
    """Indexes of neighbouring blocks, sorted. Each pair stands both ways round."""

    source: np.ndarray
    target: np.ndarray
    # For each pair, where the same pair stands the other way round.
    reverse: np.ndarray


def neighbouring_blocks(blocks: BlockTable) -> Pairs:
    """Return each block paired with its nearest neighbours."""
    reach = REACH * blocks.lines.body_core
    across, down = (blocks.boxes[:, :2] // reach).T
    tiles = np.unique(across + 1j * down, return_inverse=True)[1]
    feet, heads = _column_turns(blocks)
    keys = [feet * len(blocks) + heads, heads * len(blocks) + feet]
    for tile in range(tiles.max() + 1):
        own = np.flatnonzero(tiles == tile)
        start, end = blocks.boxes[own, :2].min(axis=0), blocks.boxes[own, 2:].max(axis=0)
        is_near = (blocks.boxes[:, 2:] > start - reach) & (blocks.boxes[:, :2] < end + reach)
        others = np.flatnonzero(is_near.all(axis=1))
        distances = _distances(blocks, own[:, None], others[None, :])
        nearest = others[np.argsort(distances, axis=1, kind="stable")[:, : NEIGHBOURS + 1]]
        source, target = np.repeat(own, nearest.shape[1]), nearest.ravel()
        source, target = source[source != target], target[source != target]
        keys += [source * len(blocks) + target, target * len(blocks) + source]
    unique = np.unique(np.concatenate(keys))
    source, target = np.divmod(unique, len(blocks))
    return Pairs(source, target, np.searchsorted(unique, target * len(blocks) + source))


def _column_turns(blocks: BlockTable) -> np.ndarray:
    """Return the blocks of text at the page's foot, and for each the first one in the next column.

    In old papers a story runs on from one to the other, though they are a whole page apart.
    """
    unit = blocks.lines.body_core
    texts = np.flatnonzero((np.abs(blocks.style["size"]) < BODY_SIZE) & (blocks.line_count > 1))
    turns = []
    for foot in texts[blocks.bottom[texts] > blocks.bottom[texts].max(initial=0) - AT_FOOT * unit]:
        is_next = np.abs(blocks.left[texts] - blocks.right[foot]) < MAX_GUTTER * unit
        if (beside := texts[is_next & (texts != foot)]).size:
            turns.append((foot, beside[blocks.top[beside].argmin()]))
    return np.array(turns, int).reshape(-1, 2).T


def _distances(blocks: BlockTable, own: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Return the gaps between blocks, made shorter between those that a story is likely to hold."""
    left, top, right, bottom = blocks.boxes.T
    # A short heading is near all that stands under its span.
    is_higher = bottom[other] < top[own]
    start = np.where(is_higher, blocks.spans[other, 0], left[other])
    end = np.where(is_higher, blocks.spans[other, 1], right[other])
    sideways = np.maximum(left[own], start) - np.minimum(right[own], end)
    upright = np.maximum(top[own], top[other]) - np.minimum(bottom[own], bottom[other])
    is_in_column = sideways < 0
    gaps = np.maximum(sideways, 0) + np.maximum(upright, 0) * np.where(is_in_column, 0.5, 0.8)
    is_over = is_in_column & is_higher
    is_headline_over = is_over & (blocks.style["size"][other] > LARGE_HEADING_SIZE)
    discount = np.where(is_headline_over, 0.35, np.where(blocks.is_prose[other], 0.5, 1))
    return (gaps + 2 * blocks.lines.body_core) * discount


def nearest_among(pairs: Pairs, distances: np.ndarray, count: int) -> np.ndarray:
    """Return each block's neighbour at the least finite distance, or NONE."""
    nearest = np.full(count, NONE)
    finite = np.flatnonzero(np.isfinite(distances))
    order = finite[np.argsort(-distances[finite], kind="stable")]
    # Of several writes to one place, the last stays.
    nearest[pairs.source[order]] = pairs.target[order]
    return nearest
