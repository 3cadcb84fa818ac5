"""Each group's blocks as blocks of the result, with their roles and in their reading order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.articles.block_table import BlockTable
from core.articles.graphics import around
from core.articles.group_scores import BlockGroup, confidence, part_of_aside
from core.articles.networks import Category, Part, Predictions
from core.articles.order import reading_order
from core.articles.paragraphs import paragraphed
from core.document import Block, Box, Line, Role
from core.languages.detect import commonest_language
from core.recognize.page_reading import PageReading
from core.recognize.reader import ReadLine
from core.tables.grid import arrange_table

_ROLE_OF_PART = {
    Part.SUBHEAD: Role.SUBHEAD,
    Part.CROSSHEAD: Role.SUBHEAD,
    Part.BYLINE: Role.BYLINE,
    Part.CAPTION: Role.CAPTION,
    Part.SIDEBAR: Role.SIDEBAR,
    Part.TABLE: Role.TABLE,
    Part.LETTERING: Role.PICTURE,
}
_ROLE_OF_CATEGORY = {
    Category.PHOTO: Role.CAPTION,
    Category.ADVERT: Role.ADVERT,
    Category.MASTHEAD: Role.MASTHEAD,
    Category.SCRAP: Role.SIDEBAR,
}
_HEADINGS = (Role.HEADLINE, Role.SUBHEAD, Role.BYLINE)
# Blocks that follow each other down a column are one if they are this close, in their core heights.
MAX_GAP_IN_BLOCK = 1.8
# A nameplate or folio that the rules for mastheads do not know has at most this many words.
MAX_FOLIO_WORDS = 6


@dataclass(frozen=True)
class Placed:
    """A block of the result, which has no id yet, and its box in working pixels."""

    block: Block
    box: np.ndarray


@dataclass(frozen=True)
class ArrangedGroup:
    """The blocks of one story, advert or the like, in their reading order."""

    category: Category
    members: tuple[Placed, ...]
    confidence: float = 1.0
    language: str | None = None


def arrange_groups(
    reading: PageReading, blocks: BlockTable, predictions: Predictions, groups: Sequence[BlockGroup]
) -> list[ArrangedGroup]:
    """Return the groups of one page as blocks of the result."""
    return list(map(_Arranger(reading, blocks, predictions, groups).arrange, groups))


class _Arranger:
    def __init__(
        self,
        reading: PageReading,
        blocks: BlockTable,
        predictions: Predictions,
        groups: Sequence[BlockGroup],
    ) -> None:
        self._reading, self._blocks, self._predictions = reading, blocks, predictions
        # The runs of each story's body, which is one passage. Any other block is one of its own.
        self._runs_of = {g.thread: self._runs(g.thread.body) for g in groups if g.thread.body}
        in_body = {block for thread in self._runs_of for block in thread.body}
        others = sorted(set(range(len(blocks.stacks))).difference(in_body, blocks.tables))
        passages = [*self._runs_of.values(), *([[block]] for block in others)]
        stacks = [list(map(self._line_numbers, runs)) for runs in passages]
        self._paragraphed = paragraphed(blocks.lines, stacks)

    def arrange(self, group: BlockGroup) -> ArrangedGroup:
        """Return the group's blocks in their reading order, each with its role."""
        blocks, category = self._blocks, group.category
        if category is Category.STORY:
            body, lines = self._line_numbers(group.thread.body), blocks.lines
            language = commonest_language((lines.languages[n], lines.texts[n]) for n in body)
            sureness = confidence(blocks, self._predictions, group)
            members = tuple(self._story(group))
            return ArrangedGroup(category, members, sureness, language.code if language else None)
        if (
            category in (Category.MASTHEAD, Category.SCRAP)
            and blocks.is_table[[*group.members]].any()
        ):
            category = Category.TABLE
        if category is Category.TABLE:
            return ArrangedGroup(category, tuple(self._table(group.members)))
        members = tuple(
            self._alone(b, self._role_of(b, category)) for b in self._in_order(group.members)
        )
        return ArrangedGroup(category, members)

    def _role_of(self, block: int, category: Category) -> Role:
        """Return a block's role outside a story. Teasers are subheads, so that they are searched."""
        blocks = self._blocks
        if category is not Category.MASTHEAD or blocks.is_picture[block]:
            return _ROLE_OF_CATEGORY[category]
        stack = blocks.stacks[block]
        has_prose_above = (blocks.is_prose & (blocks.bottom < blocks.top[block])).any()
        has_prose_below = (blocks.is_prose & (blocks.top > blocks.bottom[block])).any()
        is_short = blocks.lines.cues["words"][stack].sum() <= MAX_FOLIO_WORDS
        is_folio = is_short and not (has_prose_above and has_prose_below)
        return Role.MASTHEAD if is_folio or blocks.text.is_masthead[stack].any() else Role.SUBHEAD

    def _table(self, members: Sequence[int]) -> list[Placed]:
        """Return blocks as the columns of one table, or as captions if one is a table already."""
        blocks = self._blocks
        texts = [block for block in members if not blocks.is_picture[block]]
        if texts and not blocks.is_table[texts].any():
            table = arrange_table(self._read_lines(texts), self._reading.layout)
            if len(table.block.cells[0]) > 1:
                pictures = [
                    self._alone(block, Role.PICTURE) for block in members if block not in texts
                ]
                return [Placed(table.block, table.box), *pictures]
        return [self._alone(block, Role.CAPTION) for block in self._in_order(members)]

    def _story(self, story: BlockGroup) -> list[Placed]:
        """Return the headings, then the text with its crossheads in place, then all the rest."""
        blocks, thread = self._blocks, story.thread
        parts = {block: part_of_aside(self._predictions, block) for block in story.asides}
        runs = self._runs_of[thread]
        inline: list[list[Placed]] = [[] for _ in runs]
        headings, rest = [], []
        columns = [b for b, part in parts.items() if part is Part.TABLE and not blocks.is_table[b]]
        for block in self._in_order([block for block in story.asides if block not in columns]):
            placed = self._alone(block, _ROLE_OF_PART[parts[block]])
            is_heading = placed.block.role in _HEADINGS
            if is_heading and blocks.bottom[block] < blocks.top[thread.body[0]]:
                headings.append(placed)
            elif parts[block] is Part.CROSSHEAD and (n := self._run_under(block, runs)) is not None:
                inline[n].append(placed)
            else:
                rest.append(placed)
        arranged = self._with_headline(headings, thread.headline)
        for run, crossheads in zip(runs, inline, strict=True):
            arranged += [*crossheads, self._text(Role.BODY, run)]
        return arranged + rest + self._table(columns)

    def _with_headline(self, headings: list[Placed], headline: Sequence[int]) -> list[Placed]:
        """Return the headings with the headline among them, after any kicker."""
        if not headline:
            return headings
        placed = self._heading(Role.HEADLINE, headline)
        kickers = [heading for heading in headings if heading.box[1] < placed.box[1]]
        others = [heading for heading in headings if heading.box[1] >= placed.box[1]]
        return [*kickers, placed, *others]

    def _runs(self, body: Sequence[int]) -> list[list[int]]:
        """Return the body's blocks, with those that go straight on down a column put together."""
        blocks, runs = self._blocks, [[body[0]]]
        for block in body[1:]:
            above = runs[-1][-1]
            gap = (blocks.top[block] - blocks.bottom[above]) / blocks.lines.core[
                blocks.first[block]
            ]
            if 0 < gap < MAX_GAP_IN_BLOCK and self._share_column(above, block):
                runs[-1].append(block)
            else:
                runs.append([block])
        return runs

    def _run_under(self, block: int, runs: Sequence[Sequence[int]]) -> int | None:
        top = self._blocks.top
        under = [
            n
            for n, run in enumerate(runs)
            if top[run[0]] > top[block] and self._share_column(block, run[0])
        ]
        return min(under, key=lambda n: top[runs[n][0]], default=None)

    def _share_column(self, a: int, b: int) -> bool:
        blocks = self._blocks
        shared = min(blocks.right[a], blocks.right[b]) - max(blocks.left[a], blocks.left[b])
        return shared > min(blocks.width[a], blocks.width[b]) / 2

    def _in_order(self, members: Sequence[int]) -> list[int]:
        return [members[n] for n in reading_order(self._blocks.boxes[list(members)])]

    def _alone(self, block: int, role: Role) -> Placed:
        blocks = self._blocks
        if blocks.is_picture[block]:
            box = blocks.boxes[block]
            return Placed(Block("", Role.PICTURE, self._reading.on_page(box)), box)
        if blocks.is_table[block]:
            return Placed(blocks.tables[block].block, blocks.boxes[block])
        if role in _HEADINGS:
            return self._heading(role, [block])
        return self._text(role, [block])

    def _text(self, role: Role, members: Sequence[int]) -> Placed:
        """Return blocks as one block of running text, with its paragraphs marked."""
        lines = tuple(self._paragraphed[n] for n in self._line_numbers(members))
        return self._placed(role, lines, members)

    def _heading(self, role: Role, members: Sequence[int]) -> Placed:
        """Return blocks as one heading, which has no paragraphs."""
        return self._placed(role, tuple(read.line for read in self._read_lines(members)), members)

    def _read_lines(self, members: Sequence[int]) -> list[ReadLine]:
        return [self._blocks.lines.lines[n] for n in self._line_numbers(members)]

    def _line_numbers(self, members: Sequence[int]) -> list[int]:
        return [n for block in members for n in self._blocks.stacks[block]]

    def _placed(self, role: Role, lines: tuple[Line, ...], members: Sequence[int]) -> Placed:
        block = Block("", role, Box.around(line.box for line in lines), lines)
        return Placed(block, around(self._blocks.boxes[list(members)]))
