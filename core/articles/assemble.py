"""A page's reading as blocks in reading order, articles and items. It needs no scan."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.articles.arrange import Arranger, Placed, around
from core.articles.block_table import BlockTable
from core.articles.grouping import find_things
from core.articles.networks import Assembler, Beliefs, Matter
from core.articles.order import reading_order
from core.articles.page_text import PageText, sort_text
from core.articles.stacking import MIN_JOINING_ODDS, adjacent_lines, line_pair_features, stack_lines
from core.articles.stories import confidence
from core.articles.text import with_text
from core.document import Article, Block, Item, ItemKind, ReadPage, Role
from core.furniture.jump_lines import Jump
from core.furniture.pointers import Direction
from core.languages.detect import commonest_language
from core.recognize.page_reading import PageReading

_ITEM_KINDS = {
    Matter.ADVERT: ItemKind.ADVERT,
    Matter.TABLE: ItemKind.TABLE,
    Matter.PHOTO: ItemKind.PHOTO,
}
# A pointer further than this from a story's first or last line, in its core heights, is not its.
MAX_POINTER_DISTANCE = 25


@dataclass
class Group:
    """The blocks of one story, advert or other thing, in their reading order."""

    matter: Matter
    members: list[Placed]
    confidence: float = 1.0
    language: str | None = None


def assemble(reading: PageReading, assembler: Assembler) -> ReadPage:
    text, jumps = sort_text(reading)
    if text is None:
        return _numbered(reading, _with_jumps(_pictures_alone(reading), jumps), is_book=False)
    blocks = find_blocks(text, assembler)
    return assemble_blocks(reading, blocks, assembler.beliefs(blocks), jumps)


def find_blocks(text: PageText, assembler: Assembler) -> BlockTable:
    pairs = adjacent_lines(text)
    log_odds = assembler.stacking_odds(line_pair_features(text, pairs))
    return BlockTable(text, stack_lines(text.loose_count, pairs, log_odds - MIN_JOINING_ODDS))


def assemble_blocks(
    reading: PageReading, blocks: BlockTable, beliefs: Beliefs, jumps: Sequence[Jump]
) -> ReadPage:
    arranger, groups = Arranger(reading, blocks, beliefs), []
    for thing in find_things(blocks, beliefs):
        group = Group(thing.matter, arranger.arrange(thing))
        if thing.matter is Matter.STORY:
            body = [
                blocks.lines.lines[n] for block in thing.thread.body for n in blocks.stacks[block]
            ]
            language = commonest_language((read.language, read.line.text) for read in body)
            group.language = language.code if language else None
            group.confidence = confidence(blocks, beliefs, thing)
        groups.append(group)
    is_book = np.average(beliefs.book, weights=blocks.line_count) > 0
    return _numbered(reading, _with_jumps(groups, jumps), is_book)


def _pictures_alone(reading: PageReading) -> list[Group]:
    return [
        Group(Matter.PHOTO, [Placed(Block("", Role.PICTURE, reading.on_page(box)), box)])
        for box in reading.layout.pictures()
    ]


def _with_jumps(groups: list[Group], jumps: Sequence[Jump]) -> list[Group]:
    """Give each pointer to the story that starts or ends beside it, or else leave it loose."""
    stories = [group for group in groups if group.matter is Matter.STORY]
    for jump in jumps:
        tracks = [read.track for read in jump.lines]
        box = around(
            np.array([(t.left, t.y - t.core / 2, t.right, t.y + t.core / 2) for t in tracks])
        )
        is_back = jump.direction is Direction.BACK
        distances = [_distance_to_end(story, box, is_back) / tracks[0].core for story in stories]
        if distances and min(distances) < MAX_POINTER_DISTANCE:
            members = stories[int(np.argmin(distances))].members
            members.insert(0 if is_back else len(members), Placed(jump.block, box))
        else:
            groups.append(Group(Matter.SCRAP, [Placed(jump.block, box)]))
    return groups


def _distance_to_end(story: Group, box: np.ndarray, is_start: bool) -> float:
    """Return how far a pointer is from the top of the story's thread, or from the foot of its text."""
    thread = [m.box for m in story.members if m.block.role in (Role.HEADLINE, Role.BODY)]
    edges = [(b[0], b[1], b[2]) for b in thread[:2]] if is_start else [thread[-1][[0, 3, 2]]]
    x, y = (box[:2] + box[2:]) / 2
    return min(max(left - x, x - right, 0) * 3 + abs(y - level) for left, level, right in edges)


def _numbered(reading: PageReading, groups: Sequence[Group], is_book: bool) -> ReadPage:
    """Put the groups in reading order, and give everything its id."""
    number = reading.page.number
    outlines = np.array([around(np.array([m.box for m in group.members])) for group in groups])
    groups = [groups[n] for n in reading_order(outlines)]
    placed = [member for group in groups for member in group.members]
    if is_book:
        placed = [
            placed[n] for n in reading_order(np.array([m.box for m in placed]), columns_first=True)
        ]
    ids = {id(member): f"p{number}b{n}" for n, member in enumerate(placed, 1)}
    articles: list[Article] = []
    items: list[Item] = []
    for group in groups:
        block_ids = tuple(ids[id(member)] for member in group.members)
        if group.matter is Matter.STORY:
            article = Article(f"p{number}a{len(articles) + 1}", number, block_ids)
            articles.append(replace(article, confidence=group.confidence, language=group.language))
        elif group.matter in _ITEM_KINDS and any(member.block.lines for member in group.members):
            items.append(
                Item(f"p{number}i{len(items) + 1}", number, _ITEM_KINDS[group.matter], block_ids)
            )
    blocks = tuple(replace(member.block, id=ids[id(member)]) for member in placed)
    return with_text(replace(reading.page, blocks=blocks), articles, items)
