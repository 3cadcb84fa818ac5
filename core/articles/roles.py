"""What each block is for. A first guess looks at the block; a second, at its neighbours' guesses."""

import numpy as np

from core.articles.blocks import NONE, Blocks, nearest, pick
from core.articles.perceptron import squash
from core.articles.sheet import across, cover, down
from core.document import Role

ROLES = (
    Role.BODY,
    Role.HEADLINE,
    Role.SUBHEAD,
    Role.BYLINE,
    Role.CAPTION,
    Role.SIDEBAR,
    Role.TABLE,
    Role.MASTHEAD,
    Role.ADVERT,
)
BODY, HEADLINE, SUBHEAD, BYLINE, CAPTION, SIDEBAR, TABLE, MASTHEAD, ADVERT = range(len(ROLES))
# Beyond this many body core heights, one distance is as good as another.
FAR = 60


def _surroundings(blocks: Blocks) -> np.ndarray:
    maps, c, rows = blocks.sheet.layout, blocks.sheet.body, []
    for left, top, right, bottom in blocks.boxes.tolist():
        middle, half = (left + right) / 2, max(right - left, 8 * c)
        rows.append(
            (
                across(maps.rule, left, top - 2 * c, right, top),
                across(maps.rule, left, bottom, right, bottom + 2.5 * c),
                down(maps.rule, left - 1.6 * c, top, left, bottom),
                down(maps.rule, right, top, right + 1.6 * c, bottom),
                across(maps.picture, left, top - 1.8 * c, right, top - c),
                across(maps.picture, left, bottom + c, right, bottom + 3 * c),
                across(maps.picture, left, top - 6 * c, right, top - 3 * c),
                cover(maps.picture, middle - half, top - 3 * c, middle + half, top - 2 * c),
                cover(maps.picture, left - 4 * c, top, left - 2 * c, bottom),
                cover(maps.picture, right + 2 * c, top, right + 4 * c, bottom),
                cover(maps.advert, left, top, right, bottom),
                cover(maps.advert, left - 6 * c, top - 8 * c, right + 6 * c, bottom + 8 * c),
            )
        )
    return np.array(rows)


def outline(blocks: Blocks) -> np.ndarray:
    """The few features that also describe a block to its neighbours."""
    sheet, cues = blocks.sheet, blocks.sheet.cues
    return np.column_stack(
        [
            blocks.size,
            blocks.weight,
            blocks.advance,
            blocks.paper,
            np.tanh(4 * blocks.leading),
            np.log(blocks.count),
            np.log(blocks.width / blocks.core),
            blocks.mean(sheet.reversed),
            cues["ends"][blocks.last],
            cues["dateline"][blocks.first],
            cues["byline"][blocks.first],
            sheet.opens[blocks.first],
            cues["place"][blocks.first],
            cues["ends"][blocks.last] * (sheet.width[blocks.last] < 0.85 * blocks.width),
        ]
    )


def features(blocks: Blocks) -> np.ndarray:
    sheet, cues, c = blocks.sheet, blocks.sheet.cues, blocks.sheet.body

    words = blocks.total(cues["words"])
    prose = (blocks.count > 2) & (np.abs(blocks.size) < 0.2)
    prose_top = blocks.top[prose].min() if prose.any() else blocks.top.max()
    own = outline(blocks)
    columns = [
        own,
        blocks.raggedness,
        _surroundings(blocks),
        np.log(words),
        np.minimum(blocks.total(cues["dandas"]) / words, 0.15),
        *(blocks.mean(cues[name]) for name in ("bullet", "latin", "digits", "masthead", "selling")),
        blocks.mean(sheet.confidence) > 0.6,
        sheet.weight[blocks.first] - blocks.weight,
        squash(np.minimum((blocks.top - blocks.top.min()) / c, FAR)),
        squash(np.clip((blocks.top - prose_top) / c, -FAR, FAR) / 4),
    ]
    for distances in (blocks.drop, blocks.drop.T, blocks.stride, blocks.stride.T):
        columns += _neighbour(blocks, distances, own)
    return np.column_stack(columns)


def _neighbour(
    blocks: Blocks, distances: np.ndarray, table: np.ndarray, among: np.ndarray | None = None
) -> list[np.ndarray]:
    other, distance = nearest(distances, among)
    found = other != NONE
    offsets = squash((blocks.boxes[other] - blocks.boxes) / blocks.sheet.body / 2)
    style = np.column_stack([blocks.size, blocks.weight, blocks.advance, blocks.paper / 3])
    unlike = np.tanh(4 * (style[other] - style))
    return [
        found,
        squash(np.minimum(distance, FAR)),
        pick(table, other),
        np.hstack([offsets, unlike, np.abs(unlike)]) * found[:, None],
    ]


def context_features(blocks: Blocks, first_features: np.ndarray, guesses: np.ndarray) -> np.ndarray:
    likeliest = guesses.argmax(axis=1)
    columns = [first_features, guesses]
    for distances in (blocks.drop, blocks.drop.T, blocks.stride, blocks.stride.T):
        other, distance = nearest(distances)
        columns.append(pick(guesses, other) * (distance < FAR / 3)[:, None])
    brief = outline(blocks)[:, [0, 5, 8, 9, 11, 12, 13]]
    for role, distances in (
        (HEADLINE, blocks.drop),
        (HEADLINE, blocks.drop.T),
        (BODY, blocks.drop),
        (BODY, blocks.drop.T),
        (BODY, blocks.stride),
        (BODY, blocks.stride.T),
    ):
        columns += _neighbour(blocks, distances, brief, likeliest == role)
    return np.column_stack(columns)
