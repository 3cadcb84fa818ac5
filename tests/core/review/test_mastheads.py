"""A page's details follow a reviewer's corrections to its masthead, and no others."""

from dataclasses import replace

import pytest

from core.document import PageHeader
from core.review.actions import AssignRole, plan
from core.review.corrections import SetLine, SetWord, derive_page
from core.review.rereading import keep_corrections
from tests.support.layouts import block, page_of

PRINTED = PageHeader(1, "नव सवेरा", "1998-11-03", "आगरा", "3")
BLOCKS = [
    block("name", "masthead", 300, 0, "नव सवेरा", size=40),
    block("folio", "masthead", 0, 100, "आगरा, मंगलवार 3 नवंबर 1998", width=600),
    block("number", "masthead", 900, 100, "3", width=20),
]
STORY = [
    block("head", "headline", 0, 140, "नव सवेरा का 15 अगस्त 1947 का अंक"),
    block("text", "body", 0, 170, *["आगरा में 3 नवंबर 1998 को मेला"] * 4),
]


def page(header, blocks=BLOCKS):
    read = page_of(STORY, loose=blocks)
    details = {name: getattr(header, name) for name in ("title", "date", "edition", "label")}
    return replace(read, page=replace(read.page, **details))


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (SetWord("name1w2", "संध्या"), {"title": "नव संध्या"}),
        (SetLine("name1", "दैनिक नव सवेरा"), {"title": "दैनिक नव सवेरा"}),
        (SetLine("name1", ""), {"title": None}),
        (SetWord("folio1w3", "8"), {"date": "1998-11-08"}),
        (SetWord("folio1w1", "पटना,"), {"edition": "पटना"}),
        (SetWord("number1w1", "८"), {"label": "8"}),
        (SetWord("folio1w2", "मंगल"), {}),
        (SetLine("head1", "नव संध्या का 16 अगस्त 1947 का अंक"), {}),
        (SetLine("text1", "पटना में 4 नवंबर 1998 को मेला"), {}),
    ],
)
def test_only_the_detail_that_was_retyped_changes(change, expected):
    assert derive_page(page(PRINTED), [change]).page.header == replace(PRINTED, **expected)


def test_a_masthead_that_the_machine_could_not_read_gives_what_is_typed():
    garbled = [
        block("name", "masthead", 300, 0, "ॐक्ष", size=40),
        block("folio", "body", 0, 100, "3 नबर 19"),
    ]
    changes = [SetLine("name1", "नव सवेरा"), SetLine("folio1", "3 नवंबर 1998")]
    derived = derive_page(page(PageHeader(1), garbled), changes)
    assert derived.page.header == PageHeader(1, "नव सवेरा", "1998-11-03")


def test_blocks_that_are_marked_as_masthead_give_the_details_that_are_lacking():
    read = page(PageHeader(1), [replace(one, role=STORY[0].role) for one in BLOCKS[:2]])
    marked = plan(read, AssignRole(("name", "folio"), BLOCKS[0].role), 1)
    assert derive_page(read, [marked]).page.header == PageHeader(1, "नव सवेरा", "1998-11-03")


def test_a_corrected_folio_outlasts_a_new_reading_that_cannot_read_it():
    folio = [block("folio", "masthead", 0, 100, "नव सवेरा आगरा 3", width=600)]
    changes = [SetLine("folio1", "नव संध्या आगरा 8")]
    old, new = page(PRINTED, folio), page(PageHeader(1, date="1998-11-04"), folio)
    derived = derive_page(keep_corrections(old, new, changes), changes)
    assert derived.page.header == PageHeader(1, "नव संध्या", "1998-11-04", None, "8")
