"""Arrange cards on sheets, in their order and with little blank paper. Lengths are in points.

A sheet is a stack of rows, a row has up to three columns, and a column is a stack of cards. Each
sheet takes as many cards as fit with their clippings at the smallest scale. The clippings then
grow for as long as those cards still fit: all together at first, and then row by row.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, pairwise

from store.rendering.composing import Card
from store.rendering.paragraphs import height_of
from store.rendering.styles import TEXT_HEIGHT, TEXT_WIDTH

# The sizes of clippings, as shares of their size in the newspaper. The first is still easy to read.
SCALES = (0.72, 0.8, 0.88, 0.96, 1.05, 1.15, 1.3)
# A clipping may be this share of its size at a scale, if that lets it into a narrower column.
SQUEEZE = 0.85
# Rather than leave this share of a sheet blank, its last clipping shrinks as far as this scale.
MAX_BLANK_SHARE, LAST_SCALE = 0.3, 0.55
GUTTER = 16
# The space above a card, of which a mention has less, and the space above a clipping.
CARD_GAP, MENTION_GAP, CLIPPING_GAP = 14, 5, 5
# The ways to divide a row, in twelfths of the sheet's width.
WHOLE = 12
SPLITS = ((6, 6), (5, 7), (7, 5), (4, 8), (8, 4), (4, 4, 4))
MIN_TEXT_SPAN, MIN_PICTURE_SPAN = 4, 3
MAX_ROW_CARDS = 6
# A card with more text than this share of a sheet is divided between its paragraphs.
MAX_TEXT_SHARE = 0.5


@dataclass(frozen=True)
class Cell:
    """A card in its column. Its clipping is under its text, or to the right of a narrower text."""

    card: Card
    text_width: float
    text_height: float
    picture: tuple[float, float] = (0, 0)
    is_beside: bool = False

    @property
    def gap(self) -> float:
        """The space above it."""
        return MENTION_GAP if self.card.is_mention else CARD_GAP

    @property
    def height(self) -> float:
        picture = self.picture[1] + CLIPPING_GAP if self.card.clipping else 0
        texts = self.text_height
        return self.gap + (max(texts, picture) if self.is_beside else texts + picture)


@dataclass(frozen=True)
class Column:
    width: float
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class Row:
    """Columns side by side, under the heading of their first card if it has one."""

    columns: tuple[Column, ...]
    height: float

    def __len__(self) -> int:
        return sum(len(column.cells) for column in self.columns)

    @property
    def first(self) -> Card:
        return self.columns[0].cells[0].card


def width_of(twelfths: int) -> float:
    """Return the width of a column."""
    return (TEXT_WIDTH + GUTTER) * twelfths / WHOLE - GUTTER


def arrange(
    cards: Sequence[Card], first_room: float, room: float = TEXT_HEIGHT, may_nest: bool = True
) -> list[list[Row]]:
    """Return the rows of each sheet. The first has less room than the others, and may get none.

    Without `may_nest`, a clipping stands beside its text only in a row that has no other card.
    """
    arranger = _Arranger([part for card in cards for part in _divided(card)], room, may_nest)
    sheets: list[list[Row]] = []
    start = 0
    while start < len(arranger.cards):
        rows, start = arranger.fill(start, room if sheets else first_room)
        sheets.append(rows)
    return sheets


def _divided(card: Card) -> Iterator[Card]:
    """Yield a card, or one for each of its paragraphs if it has too much text to stay together."""
    if height_of(card.paragraphs, TEXT_WIDTH) <= MAX_TEXT_SHARE * TEXT_HEIGHT:
        yield card
        return
    yield replace(card, paragraphs=card.paragraphs[:1], clipping=None)
    yield from (Card((one,), is_mention=True) for one in card.paragraphs[1:])
    if card.clipping:
        yield Card((), card.clipping)


class _Arranger:
    def __init__(self, cards: Sequence[Card], room: float, may_nest: bool) -> None:
        self.cards, self.room, self.may_nest = cards, room, may_nest
        self.headings = [
            height_of([c.heading], TEXT_WIDTH) + CARD_GAP if c.heading else 0 for c in cards
        ]
        self.text_height = cache(self._text_height)
        self.cell = cache(self._cell)

    def fill(self, start: int, room: float) -> tuple[list[Row], int]:
        """Return the rows of a sheet that starts with this card, and the card that starts the next."""
        rows, end = self._most_cards(start, len(self.cards), room, SCALES[0])
        if not rows and room >= self.room:
            return [self._whole_row(start, SCALES[0])], start + 1
        if last := self._shrunk_row(end, room - sum(row.height for row in rows)):
            return [*rows, last], end + 1
        for scale in SCALES[1:]:
            larger, reached = self._most_cards(start, end, room, scale)
            rows = larger if reached == end else self._grown(rows, start, room, scale)
        return rows, end

    def _shrunk_row(self, index: int, spare: float) -> Row | None:
        """Return a row of one card that is shrunk to fit, if much of the sheet would else be blank."""
        if index == len(self.cards) or spare < MAX_BLANK_SHARE * self.room:
            return None
        row = self._whole_row(index, SCALES[0])
        [cell], clipping = row.columns[0].cells, row.first.clipping
        if not clipping:
            return None
        width, height = cell.picture
        share = 1 - (row.height - spare + 1) / height
        shrunk = replace(cell, picture=(share * width, share * height))
        new_height = self.headings[index] + shrunk.height
        if share * width < LAST_SCALE * clipping.width or new_height > spare:
            return None
        return Row((Column(TEXT_WIDTH, (shrunk,)),), new_height)

    def _grown(self, rows: Sequence[Row], start: int, room: float, scale: float) -> list[Row]:
        """Return a sheet's rows, with each at this scale if what is left of the room allows it."""
        spare, grown = room - sum(row.height for row in rows), []
        for row in rows:
            end = start + len(row)
            larger, reached = self._most_cards(start, end, row.height + spare, scale)
            if reached == end:
                spare -= sum(one.height for one in larger) - row.height
            grown += larger if reached == end else [row]
            start = end
        return grown

    def _most_cards(
        self, start: int, stop: int, room: float, scale: float
    ) -> tuple[list[Row], int]:
        """Return the lowest rows of as many cards as fit, and the first card that is left."""
        # For each card that can be reached, the height and the rows of those before it.
        best: dict[int, tuple[float, list[Row]]] = {start: (0, [])}
        for first in range(start, stop):
            if first > max(best):
                break
            if first not in best:
                continue
            used, rows = best[first]
            for end, row in self._rows(first, stop, scale):
                height = used + row.height
                if height <= room and (end not in best or height < best[end][0]):
                    best[end] = height, [*rows, row]
        return best[max(best)][1], max(best)

    def _rows(self, first: int, stop: int, scale: float) -> Iterator[tuple[int, Row]]:
        """Yield the lowest row for each number of cards, after the card that follows it."""
        yield first + 1, self._whole_row(first, scale)
        for end in range(first + 2, min(stop, first + MAX_ROW_CARDS) + 1):
            last = self.cards[end - 1]
            if last.heading or last.is_mention != self.cards[first].is_mention:
                return
            if last.is_mention:
                # A list stays in two equal columns that are read across.
                if end == first + 2 and (row := self._lowest_row(first, end, SPLITS[:1], scale)):
                    yield end, row
            elif row := self._lowest_row(first, end, SPLITS, scale):
                yield end, row

    def _lowest_row(
        self, first: int, end: int, splits: Sequence[tuple[int, ...]], scale: float
    ) -> Row | None:
        least, found = self.room, None
        for split in splits:
            for cuts in combinations(range(first + 1, end), len(split) - 1):
                columns = list(zip(split, pairwise((first, *cuts, end)), strict=True))
                height = max(
                    sum(self.cell(n, span, scale)[0] for n in range(*run)) for span, run in columns
                )
                if height < least:
                    least, found = height, columns
        if not found:
            return None
        filled = (
            Column(width_of(span), tuple(self.cell(n, span, scale)[1] for n in range(*run)))
            for span, run in found
        )
        return Row(tuple(filled), self.headings[first] + least)

    def _whole_row(self, index: int, scale: float) -> Row:
        height, cell = self.cell(index, WHOLE, scale)
        return Row((Column(TEXT_WIDTH, (cell,)),), self.headings[index] + height)

    def _cell(self, index: int, span: int, scale: float) -> tuple[float, Cell]:
        """Return a card's height and cell in a column. The height is infinite if that is too narrow."""
        cells = [self._sized(index, span, span, scale)]
        if not self.cards[index].clipping:
            return cells[0].height, cells[0]
        whole = self._sized(index, WHOLE, WHOLE, max(SCALES[0], SQUEEZE * scale)).picture[0]
        if self.may_nest or span == WHOLE:
            # Of equally low cells the first is taken, so the widest text comes first.
            text_spans = range(span - MIN_PICTURE_SPAN, MIN_TEXT_SPAN - 1, -1)
            cells += [self._sized(index, text, span - text, scale, True) for text in text_spans]
        readable = [cell for cell in cells if cell.picture[0] >= whole]
        lowest = min(readable or cells, key=lambda cell: cell.height)
        return lowest.height if readable else float("inf"), lowest

    def _sized(
        self, index: int, text_span: int, picture_span: int, scale: float, is_beside: bool = False
    ) -> Cell:
        card, text_height = self.cards[index], self.text_height(index, text_span)
        if not card.clipping:
            return Cell(card, width_of(text_span), text_height)
        above = self.headings[index] + CARD_GAP + CLIPPING_GAP + (0 if is_beside else text_height)
        slope = card.clipping.size[1] / card.clipping.size[0]
        highest = max(self.room - above - 1, CLIPPING_GAP)
        width = min(card.clipping.width * scale, width_of(picture_span), highest / slope)
        return Cell(card, width_of(text_span), text_height, (width, width * slope), is_beside)

    def _text_height(self, index: int, span: int) -> float:
        return height_of(self.cards[index].paragraphs, width_of(span))
