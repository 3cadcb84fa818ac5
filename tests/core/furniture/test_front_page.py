"""A front page is told from inner pages, clippings under a pasted nameplate, and collages."""

from dataclasses import replace

import pytest

from core.files.citing import cited_headers
from core.files.reading import read_files
from core.furniture.front_page import is_front_page
from core.furniture.origins import Given
from core.options import Length, Mode
from tests.support.archive import front_page, page
from tests.support.layouts import block
from tests.support.needs import shared


def test_a_nameplate_and_an_issue_line_over_two_stories_make_a_front_page():
    assert is_front_page(front_page())


@pytest.mark.parametrize(("stories", "headline_width"), [(1, 600), (4, 1150)])
def test_a_full_sheet_needs_many_stories_only_under_a_banner(stories, headline_width):
    sheet = {"height": 2400, "nameplate": (100, 1000, 100)}
    assert is_front_page(front_page(stories, headline_width=headline_width, **sheet))


@pytest.mark.parametrize(
    "clipping",
    [
        {"stories": 1},
        {"words": 12},
        {"nameplate": (50, 1100, 100)},
        {"headline_width": 1150},
        {"nameplate": (0, 500, 50)},
        {"nameplate": (350, 500, 20)},
        {"stories": 1, "height": 1300},
        {"height": 2400, "nameplate": (100, 1000, 100), "headline_width": 1150},
    ],
)
def test_a_clipping_under_a_pasted_nameplate_is_no_front_page(clipping):
    assert not is_front_page(front_page(**clipping))


@pytest.mark.parametrize(
    "inner",
    [
        {"nameplate": (0, 250, 100)},
        {"nameplate": (350, 500, 45)},
        {"details": "नदीपुर, 13 मार्च 2024"},
        {"details": "खेल पेज 5 व्यापार पेज 7"},
    ],
)
def test_an_inner_page_with_the_papers_name_is_no_front_page(inner):
    sheet = {"height": 2400, "nameplate": (100, 1000, 100)}
    assert not is_front_page(front_page(**sheet | inner))


def test_clippings_one_under_another_are_no_front_page():
    read = front_page(height=2400, nameplate=(100, 1000, 100))
    blocks = (*read.page.blocks, block("second", "caption", 0, 1300, "वर्ष 3 अंक 9"))
    assert not is_front_page(replace(read, page=replace(read.page, blocks=blocks)))


def test_a_blank_page_is_no_front_page():
    assert not is_front_page(page(1))


def test_a_front_page_that_is_read_with_no_server_is_cited_as_page_1():
    [file] = read_files([shared("data/cases/edition-am.png")], Mode(), Length(), workers=1)
    assert cited_headers(file.headers, Given())[1].label == "1"
