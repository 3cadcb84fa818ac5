"""From a page's lines to its stories: stack lines, give roles, link text, attach the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from core.articles import links, roles, stacks
from core.articles.blocks import NONE, Blocks
from core.articles.perceptron import Perceptron
from core.articles.roles import ADVERT, BODY, HEADLINE, MASTHEAD, SIDEBAR, SUBHEAD
from core.articles.sheet import Sheet

STACK_THRESHOLD, LINK_THRESHOLD = 0.5, 0.12
# An unfinished sentence has to go on somewhere; a finished one need not.
LINK_AFTER_SENTENCE = 0.45
# Text with no headline and fewer words than this is a stray part of a story or of an advert.
MIN_BRIEF_WORDS = 15
# In body core heights: anything further from a story is no part of it.
REACH = 14


@dataclass(frozen=True)
class Assembler:
    stack: Perceptron
    guess: Perceptron
    role: Perceptron
    link: Perceptron


@dataclass
class Story:
    """Indexes of blocks."""

    headline: int | None
    body: list[int]
    extras: list[int] = field(default_factory=list)

    @property
    def spine(self) -> list[int]:
        return self.body if self.headline is None else [self.headline, *self.body]


def stack_lines(sheet: Sheet, model: Perceptron) -> Blocks:
    pairs = stacks.neighbours(sheet)
    scores = model(stacks.features(sheet, pairs))[:, 1]
    return Blocks(
        sheet, stacks.chains(len(sheet.lines), pairs.upper, pairs.lower, scores, STACK_THRESHOLD)
    )


def give_roles(blocks: Blocks, guess: Perceptron, role: Perceptron) -> np.ndarray:
    features = roles.features(blocks)
    return role(roles.context_features(blocks, features, guess(features)))


def find_stories(blocks: Blocks, assembler: Assembler) -> tuple[list[Story], np.ndarray]:
    """The stories, and each block's final role. Mastheads and adverts belong to no story."""
    likelihoods = give_roles(blocks, assembler.guess, assembler.role)
    candidates = links.candidates(blocks, likelihoods)
    scores = assembler.link(links.features(blocks, likelihoods, candidates))[:, 1]
    finished = blocks.sheet.cues["ends"][blocks.last] * (likelihoods[:, HEADLINE] < 0.5)
    scores[scores < LINK_AFTER_SENTENCE * finished[candidates.source]] = 0
    role, words = likelihoods.argmax(axis=1), blocks.total(blocks.sheet.cues["words"])
    stops = blocks.total(
        blocks.sheet.cues["dandas"] + [". " in f"{text} " for text in blocks.sheet.texts]
    )
    stories: list[Story] = []
    scraps: list[Story] = []
    for chain in stacks.chains(
        len(blocks), candidates.source, candidates.target, scores, LINK_THRESHOLD
    ):
        titled = len(chain) > 1 and likelihoods[chain[0], HEADLINE] > likelihoods[chain[0], BODY]
        body = chain[int(titled) :]
        if np.average(likelihoods[body, BODY], weights=words[body]) < (0.15 if titled else 0.4):
            continue
        story = Story(chain[0] if titled else None, body)
        is_prose = words[body].sum() >= MIN_BRIEF_WORDS * (0.4 if titled else 1) and (
            stops[body].any() or words[body].sum() > 3 * MIN_BRIEF_WORDS
        )
        (stories if is_prose else scraps).append(story)
    stories = stories or scraps
    stories = _adopt_orphans(blocks, stories, links.owners(blocks, likelihoods))
    # A headline or text that no story took is demoted, so that roles and articles agree.
    role = np.select([role == BODY, role == HEADLINE], [SIDEBAR, SUBHEAD], role)
    for story in stories:
        role[story.body] = BODY
        if story.headline is not None:
            role[story.headline] = HEADLINE
    for n in np.flatnonzero(~np.isin(role, (BODY, HEADLINE, MASTHEAD, ADVERT))).tolist():
        if (story_at := nearest_story(blocks, stories, blocks.boxes[n])) is not None:
            story_at.extras.append(n)
    return stories, role


def _adopt_orphans(blocks: Blocks, stories: list[Story], owners: np.ndarray) -> list[Story]:
    """Text that starts in mid-sentence goes on from the unfinished story whose headline is over it."""
    ends, titled = (
        blocks.sheet.cues["ends"],
        {s.headline: s for s in stories if s.headline is not None},
    )
    kept = []
    for story in sorted(stories, key=lambda s: blocks.left[s.body[0]]):
        owner = (
            titled.get(int(owners[story.body[0]]))
            if story.headline is None and owners[story.body[0]] != NONE
            else None
        )
        if (
            owner
            and not ends[blocks.last[owner.body[-1]]]
            and not blocks.sheet.cues["dateline"][blocks.first[story.body[0]]]
        ):
            owner.body += story.body
        else:
            kept.append(story)
    return kept


def bounds(blocks: Blocks, members: Sequence[int]) -> np.ndarray:
    boxes = blocks.boxes[members]
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def nearest_story(blocks: Blocks, stories: Sequence[Story], box: np.ndarray) -> Story | None:
    """The story whose outline holds the box's centre or comes nearest; of two, the smaller."""
    if not stories:
        return None
    outlines = np.array([bounds(blocks, story.spine) for story in stories])
    centre = (box[:2] + box[2:]) / 2
    outside = np.maximum(0, np.maximum(outlines[:, :2] - centre, centre - outlines[:, 2:]))
    gaps = np.maximum(0, np.maximum(outlines[:, :2] - box[2:], box[:2] - outlines[:, 2:])).sum(
        axis=1
    )
    # What stands between two stories, as a kicker does, belongs to the lower one.
    costs = (outside.sum(axis=1) + gaps) * np.where(centre[1] > outlines[:, 3], 2.5, 1)
    best = np.lexsort((np.prod(outlines[:, 2:] - outlines[:, :2], axis=1), costs))[0]
    return stories[best] if gaps[best] < REACH * blocks.sheet.body else None
