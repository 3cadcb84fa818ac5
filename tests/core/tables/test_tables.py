import io
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from benchmarks.table_pages import draw_table_page
from benchmarks.tables import read_tables
from core.segment.layout import Layout
from core.segment.maps import STRIDE
from core.tables.detection import find_tables
from core.tables.grid import arrange_table
from tests.support import pages
from tests.support.lines import read_line
from tests.support.needs import shared

ROWS = [
    ["जिला", "स्कूल", "नए"],
    ["पटना", "1,204", "7"],
    ["नई दिल्ली", "980", "0"],
    ["सागर", "75", "1"],
    ["कोटा", "310", "4"],
]
PROSE = "गांव के लोगों ने मिलकर तालाब की सफाई की"
NO_RULES = Layout.of([])


def cells(rows, lefts=(300, 400, 470), top=100, pitch=24):
    return [
        read_line(text, left, top + pitch * n)
        for n, row in enumerate(rows)
        for text, left in zip(row, lefts, strict=False)
        if text
    ]


def found(lines, layout=NO_RULES):
    rest, tables = find_tables(lines, layout)
    return [read.line.text for read in rest], [table.block.rows for table in tables]


def with_rules(heights):
    rule = np.zeros((100, 200), np.uint8)
    rule[[y // STRIDE for y in heights]] = 255
    return Layout((), NO_RULES.picture, rule, NO_RULES.advert)


def test_an_unruled_table_is_read_by_rows_and_the_prose_beside_it_is_left():
    prose = [read_line(PROSE, 70, 52 + 24 * n) for n in range(9)]
    assert found(prose + cells(ROWS)) == ([PROSE] * 9, [ROWS])


def test_lines_that_run_across_cells_are_cut():
    lines = [read_line(f"{a:<14}{b:<9}{c}", 0, 100 + 24 * n) for n, (a, b, c) in enumerate(ROWS)]
    assert found(lines) == ([], [ROWS])


def test_an_empty_cell_keeps_the_others_in_their_columns():
    rows = [*ROWS[:2], ["गया", "", "3"], *ROWS[2:]]
    assert found(cells(rows)) == ([], [rows])


def test_a_cell_that_wraps_between_two_rules_is_one_cell():
    lines = [*cells(ROWS, pitch=48), read_line("शहर", 300, 100 + 48 * 3 + 20)]
    _, [rows] = found(lines, with_rules(range(86, 330, 48)))
    assert rows == [*ROWS[:3], ["सागर शहर", "75", "1"], ROWS[4]]


PRICES = [["गेहूं", "2,275"], ["हरी मिर्च", "90"], ["चना", "5,440"], ["गुड़", "45"]]


@pytest.mark.parametrize("form", ["{}{}{}", "{} {} {}", "{}{} {}"])
@pytest.mark.parametrize("dots", ["." * 40, ". " * 20])
def test_leaders_that_are_read_as_text_part_cells_and_are_left_out(form, dots):
    texts = [form.format(name, dots[len(name + price) :].strip(), price) for name, price in PRICES]
    lines = [read_line(text, 0, 100 + 24 * n) for n, text in enumerate(texts)]
    assert found(lines) == ([], [PRICES])


def test_names_are_found_across_leaders_that_were_hardly_read():
    rows = [["गेहूं..", "2,275"], PRICES[1], ["चना", "...5,440"], PRICES[3]]
    assert found(cells(rows, lefts=(0, 400))) == ([], [PRICES])


def test_dots_in_a_line_that_is_in_no_table_stay_as_they_were_read():
    assert found([read_line("और फिर... सब चुप . . .")]) == (["और फिर... सब चुप . . ."], [])


def test_a_table_with_leaders_is_read_from_a_scan():
    pages.face()
    page = draw_table_page(PRICES, "dots", padding=10, alignment=1)
    assert read_tables(io.BytesIO(pages.saved(Image.fromarray(page.grey)))) == [PRICES]


def test_a_table_of_names_needs_no_figures():
    rows = [["पटना", "रमेश यादव"], ["सागर", "सीता देवी"], ["आरा", "मोहन लाल"]] * 2
    assert found(cells(rows)) == ([], [rows])


@pytest.mark.parametrize(
    "rows",
    [
        [[PROSE, PROSE]] * 8,
        [["गांव के", "लोगों ने"], ["तालाब की", "सफाई की"], ["और उस", "के पास"]] * 3,
        [["2022 में", "655 पेड़ गिरे"], ["थे, 2023", "में 687, और"], ["2024 में", "653 गिरे थे।"]],
    ],
)
def test_columns_of_prose_are_no_table(rows):
    assert found(cells(rows, lefts=(0, 230)))[1] == []


CELL = st.sampled_from(["7", "1,204", "पटना", "नई दिल्ली   12   5", PROSE, "-"])
LINES = st.dictionaries(st.tuples(st.integers(0, 3), st.integers(1, 8)), CELL, min_size=1)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(LINES)
def test_no_word_is_lost_or_repeated(texts):
    lines = [read_line(text, 110 * x, 24 * y) for (x, y), text in texts.items()]
    words = Counter(" ".join(texts.values()).split())
    rest, tables = found(lines)
    in_tables = [cell for rows in tables for row in rows for cell in row]
    assert Counter(" ".join(rest + in_tables).split()) == words
    block = arrange_table(lines).block
    assert Counter(block.text.split()) == words
    assert len({line.id for line in block.lines}) == len(block.lines)
    assert len(set(map(len, block.rows))) == 1


@pytest.mark.parametrize("ruling", ["grid", "rows", "none"])
def test_single_digits_are_read_from_a_scan(ruling):
    pages.face()
    page = draw_table_page(ROWS, ruling, beside=True)
    assert read_tables(io.BytesIO(pages.saved(Image.fromarray(page.grey)))) == [ROWS]


def test_the_ruled_case_has_six_rows_of_four_cells():
    with shared("data/cases/table-ruled.png").open("rb") as file:
        [rows] = read_tables(file)
    assert [sum(map(bool, row)) for row in rows] == [4] * 6
