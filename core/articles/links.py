"""Where a story goes on: candidate links from a headline or a block of text to the next block."""

from dataclasses import dataclass

import numpy as np

from core.articles import cues
from core.articles.blocks import NONE, Blocks, nearest, pick
from core.articles.perceptron import squash
from core.articles.roles import BODY, BYLINE, FAR, HEADLINE, SIDEBAR, SUBHEAD, outline
from core.articles.sheet import across, down

# Roles stay open until the links are chosen, so unlikely ones take part too.
PLAUSIBLE = 0.03
NEAREST_TEXTS, NEAREST_HEADLINES = 12, 4


@dataclass(frozen=True)
class Links:
    source: np.ndarray
    target: np.ndarray


def candidates(blocks: Blocks, roles: np.ndarray) -> Links:
    left, top, right, bottom = blocks.boxes.T
    sideways = np.maximum(
        0, np.maximum(left[None, :] - right[:, None], left[:, None] - right[None, :])
    )
    upright = np.maximum(
        0, np.maximum(top[None, :] - bottom[:, None], top[:, None] - bottom[None, :])
    )
    distance = sideways + upright
    # Text goes on lower down, or further right; never up and to the left.
    lower = (top[None, :] > top[:, None]) & (
        right[None, :] > left[:, None] - 20 * blocks.sheet.body
    )
    further = (left[None, :] > left[:, None] + 0.3 * blocks.width[:, None]) & (
        bottom[None, :] > top[:, None] - 40 * blocks.sheet.body
    )
    is_text = roles[:, BODY] > PLAUSIBLE
    chosen = np.zeros(distance.shape, bool)
    for allowed, count in (
        ((lower | further) & is_text[:, None], NEAREST_TEXTS),
        (lower & (roles[:, HEADLINE, None] > PLAUSIBLE), NEAREST_HEADLINES),
    ):
        costs = np.where(allowed & is_text[None, :], distance, np.inf)
        chosen |= np.isfinite(costs) & (costs <= np.sort(costs, axis=0)[min(count, len(costs)) - 1])
    return Links(*np.nonzero(chosen))


def owners(blocks: Blocks, roles: np.ndarray) -> np.ndarray:
    """The nearest headline over each block; a headline is its own."""
    is_headline = roles.argmax(axis=1) == HEADLINE
    return np.where(is_headline, np.arange(len(blocks)), nearest(blocks.drop, is_headline)[0])


def _column_order(
    blocks: Blocks, roles: np.ndarray, links: Links, owner: np.ndarray
) -> list[np.ndarray]:
    """How much of their headline's text lies between two blocks, read column by column."""
    same_column = blocks.overlap > 0.4
    before = np.where(
        same_column,
        blocks.top[:, None] < blocks.top[None, :],
        blocks.left[:, None] < blocks.left[None, :],
    )
    text = (roles[:, BODY] * np.minimum(blocks.count, 3) / 3).astype(np.float32)
    a, b = links.source, links.target
    is_owner = a == owner[b]
    after_a = before[a] | is_owner[:, None]
    columns = [is_owner, owner[a] == owner[b], owner[b] == NONE, before[a, b]]
    for theirs in (owner[None, :] == owner[a, None], owner[None, :] == owner[b, None]):
        columns += [
            np.minimum((theirs & where) @ text, 2)
            for where in (after_a & before.T[b], after_a, before.T[b])
        ]
    return columns


def features(blocks: Blocks, roles: np.ndarray, links: Links) -> np.ndarray:
    sheet, c, a, b = blocks.sheet, blocks.sheet.body, links.source, links.target
    if not len(a):
        return np.zeros((0, 1))
    likeliest, owner = roles.argmax(axis=1), owners(blocks, roles)
    boxes, maps, drawn = blocks.boxes.tolist(), sheet.layout, []
    texts = (" ".join(sheet.texts[n] for n in stack) for stack in blocks.stacks)
    rare = [cues.rare_words(sheet.language, text) for text in texts]
    for source, target in zip(a.tolist(), b.tolist(), strict=True):
        (_, _, right, bottom), (next_left, next_top, next_right, next_bottom) = (
            boxes[source],
            boxes[target],
        )
        beside = next_left > right - c
        drawn.append(
            (
                down(maps.rule, right, next_top, next_left, next_bottom) if beside else 0,
                0 if beside else across(maps.rule, next_left, bottom, next_right, next_top),
                across(
                    maps.picture, next_left, min(bottom, next_top - 4 * c), next_right, next_top
                ),
                np.log1p(len(rare[source] & rare[target])),
            )
        )
    around = [outline(blocks), roles[:, [BODY, HEADLINE, SIDEBAR]]]
    for role, distances in (
        (HEADLINE, blocks.drop),
        (BYLINE, blocks.drop),
        (BODY, blocks.drop),
        (SIDEBAR, blocks.drop),
        (SUBHEAD, blocks.drop),
        (HEADLINE, blocks.drop.T),
        (BODY, blocks.drop.T),
    ):
        around.append(squash(np.minimum(nearest(distances, likeliest == role)[1], FAR))[:, None])
    last, first = blocks.last, blocks.first
    around.append(
        np.column_stack([sheet.width[last] / blocks.width, sheet.width[first] / blocks.width])
    )
    around.append(
        squash((pick(blocks.boxes, owner) - blocks.boxes) / c / 2) * (owner != NONE)[:, None]
    )
    own = np.hstack(around)
    left, top, right, bottom = blocks.boxes.T
    spans = [
        left[b] - left[a],
        right[b] - right[a],
        left[b] - right[a],
        top[b] - top[a],
        top[b] - bottom[a],
        bottom[b] - bottom[a],
        bottom[b] - top[a],
    ]
    headline_over_b = blocks.drop[:, b].T
    in_the_way = (
        (likeliest == HEADLINE)[None, :]
        & np.isfinite(headline_over_b)
        & (top[None, :] > top[a, None] + c)
    )
    style = [
        blocks.size,
        blocks.weight,
        blocks.advance,
        blocks.leading,
        blocks.paper / 3,
        np.log(blocks.width) / 2,
        blocks.raggedness[:, 1] / 3,
    ]
    unlike = np.column_stack([np.tanh(4 * (v[b] - v[a])) for v in style])
    # After a finished sentence the text is no evidence, and any change of style counts for more.
    breaks = np.column_stack(
        [np.abs(unlike), np.array(drawn)[:, :3], sheet.cues["place"][first[b]]]
    )
    finished = sheet.cues["ends"][last[a], None]
    fluency = cues.affinity(
        sheet.language, [sheet.lasts[n] for n in last[a]], [sheet.firsts[n] for n in first[b]]
    )
    return np.column_stack(
        [
            own[a],
            own[b],
            *(squash(span / c / 2) for span in spans),
            np.clip(blocks.overlap[a, b], -1, 1),
            unlike,
            breaks * finished,
            breaks * (1 - finished),
            np.array(drawn)[:, 3],
            in_the_way.any(axis=1),
            *_column_order(blocks, roles, links, owner),
            fluency,
        ]
    )
