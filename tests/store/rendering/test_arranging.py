import random

import pytest

from store.rendering.arranging import GUTTER, arrange
from store.rendering.composing import compose
from store.rendering.report import Report, Section
from store.rendering.styles import TEXT_HEIGHT, TEXT_WIDTH
from tests.support.reports import GIST, clipping, entry


def cards_of(entries):
    return compose(Report(title="", sections=(Section(name="क", entries=tuple(entries)),))).cards


def cells_of(sheets):
    return [c for rows in sheets for row in rows for column in row.columns for c in column.cells]


@pytest.mark.parametrize("seed", range(4))
def test_any_cards_stay_in_order_and_inside_their_sheets(seed):
    rng = random.Random(seed)
    cards = cards_of(
        entry(
            str(n),
            "शीर्षक " * rng.choice((1, 5, 200)),
            gist=GIST * rng.choice((0, 1, 4, 100)),
            note="नोट\n" * rng.choice((0, 0, 0, 90)),
            clippings=tuple(
                clipping(rng.randint(5, 1200), rng.randint(5, 1600))
                for _ in range(rng.randint(0, 2))
            ),
        )
        for n in range(12)
    )
    sheets = arrange(cards, 300)
    placed = [cell.card for cell in cells_of(sheets)]
    assert [p for c in placed for p in c.paragraphs] == [p for c in cards for p in c.paragraphs]
    assert [c.clipping for c in placed if c.clipping] == [c.clipping for c in cards if c.clipping]
    for index, rows in enumerate(sheets):
        assert sum(row.height for row in rows) <= (TEXT_HEIGHT if index else 300)
        for row in rows:
            assert sum(c.width + GUTTER for c in row.columns) == pytest.approx(TEXT_WIDTH + GUTTER)
            for column in row.columns:
                for cell in column.cells:
                    beside = cell.text_width + GUTTER if cell.is_beside else 0
                    assert beside + cell.picture[0] <= column.width + 0.01


def test_small_clippings_share_a_sheet():
    cards = cards_of(entry(str(n), "शीर्षक", clippings=(clipping(150, 150),)) for n in range(9))
    assert len(arrange(cards, TEXT_HEIGHT)) == 1


def test_clippings_grow_into_the_room_that_is_left():
    [cell] = cells_of(arrange(cards_of([entry("a", "शीर्षक")]), TEXT_HEIGHT))
    assert cell.picture[0] > 1.2 * cell.card.clipping.width


def test_a_large_clipping_shrinks_rather_than_leave_half_a_sheet_blank():
    cards = cards_of(entry(str(n), "शीर्षक", clippings=(clipping(600, 420),)) for n in range(2))
    assert len(arrange(cards, TEXT_HEIGHT)) == 1
