"""A page's blocks in reading order, and its articles."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.articles import tidy
from core.articles.blocks import Blocks
from core.articles.order import reading_order
from core.articles.paragraphs import paragraphed
from core.articles.roles import ROLES
from core.articles.sheet import Sheet
from core.articles.stories import Assembler, Story, bounds, find_stories, nearest_story, stack_lines
from core.document import Article, Block, Box, Line, Role
from core.preprocess import Prepared
from core.recognize.language import LanguageModel
from core.recognize.reader import ReadLine
from core.segment.layout import Layout

_HEADINGS = (Role.HEADLINE, Role.SUBHEAD, Role.BYLINE)
# A block, and its box in working pixels.
_Placed = tuple[Block, np.ndarray]


def assemble(
    lines: Sequence[ReadLine],
    layout: Layout,
    page: Prepared,
    number: int,
    assembler: Assembler,
    language: LanguageModel,
) -> tuple[tuple[Block, ...], tuple[Article, ...]]:
    """Articles hold only their blocks' ids here; core.articles.text gives them their text."""
    text, jumps = tidy.split_off_jumps(tidy.join_drop_caps(lines))
    loose = [(Block("", Role.PICTURE, page.on_page(box)), box) for box in layout.pictures()]
    loose += [
        (_block(Role.JUMP, (read.line,)), np.array([t.left, t.y - t.core, t.right, t.y]))
        for read in jumps
        for t in [read.track]
    ]
    groups = [([block], box) for block, box in loose]
    if text:
        blocks = stack_lines(Sheet(text, layout, language), assembler.stack)
        groups = _group(blocks, *find_stories(blocks, assembler), loose)
    ordered: list[Block] = []
    articles: list[Article] = []
    for n in reading_order(np.array([box for _, box in groups])):
        members = [
            replace(b, id=f"p{number}b{len(ordered) + m}") for m, b in enumerate(groups[n][0], 1)
        ]
        ordered += members
        if any(block.role is Role.BODY for block in members):
            articles.append(
                Article(f"p{number}a{len(articles) + 1}", number, tuple(b.id for b in members))
            )
    return tuple(ordered), tuple(articles)


def _block(role: Role, lines: tuple[Line, ...]) -> Block:
    return Block("", role, Box.around(line.box for line in lines), lines)


def _group(
    blocks: Blocks, stories: list[Story], roles: np.ndarray, loose: list[_Placed]
) -> list[tuple[list[Block], np.ndarray]]:
    """Each story's blocks in order, and every other block alone, with their outlines."""

    def alone(n: int) -> _Placed:
        role, stack = ROLES[roles[n]], blocks.stacks[n]
        if role in _HEADINGS:
            return _block(role, tuple(blocks.sheet.lines[m].line for m in stack)), blocks.boxes[n]
        return _block(role, paragraphed(blocks.sheet, [stack])[0]), blocks.boxes[n]

    homes = [
        _story_ending_at(blocks, stories, box)
        if block.role is Role.JUMP
        else nearest_story(blocks, stories, box)
        for block, box in loose
    ]
    groups = []
    for story in stories:
        others = [alone(n) for n in (*story.spine[: story.headline is not None], *story.extras)]
        others += [placed for placed, home in zip(loose, homes, strict=True) if home is story]
        others = [others[n] for n in reading_order(np.array([box for _, box in others]))]
        # What is wholly over the text's first line is read before it.
        start = blocks.top[story.body[0]]
        before = [
            block.role is Role.HEADLINE or (block.role in _HEADINGS and box[3] < start)
            for block, box in others
        ]
        body = [
            _block(Role.BODY, lines)
            for lines in paragraphed(blocks.sheet, [blocks.stacks[n] for n in story.body])
        ]
        members = [block for (block, _), early in zip(others, before, strict=True) if early] + body
        members += [block for (block, _), early in zip(others, before, strict=True) if not early]
        groups.append((members, bounds(blocks, story.spine)))
    taken = {n for story in stories for n in (*story.spine, *story.extras)}
    strays = [alone(n) for n in range(len(blocks)) if n not in taken]
    strays += [placed for placed, home in zip(loose, homes, strict=True) if home is None]
    return groups + [([block], box) for block, box in strays]


def _story_ending_at(blocks: Blocks, stories: list[Story], box: np.ndarray) -> Story | None:
    return min(
        stories,
        key=lambda story: np.abs(blocks.boxes[story.body[-1], 2:] - box[2:]).sum(),
        default=None,
    )
