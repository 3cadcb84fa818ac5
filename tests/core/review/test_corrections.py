from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.document import Notice, Page, ReadPage, Role
from core.errors import AkhbarError
from core.review.corrections import (
    AddLine,
    MoveArticle,
    SetLine,
    SetWord,
    derive_page,
)
from core.review.rereading import reread
from core.review.retyping import retyped
from tests.support.layouts import block
from tests.support.pages import HEADLINES, TEXTS


def body(read, n):
    return [
        block
        for block in read.page.blocks
        if block.role is Role.BODY and block.id in read.articles[n].block_ids
    ]


def test_a_corrected_word_keeps_its_id_and_box(sample):
    word = body(sample, 0)[0].lines[0].words[1]
    read = derive_page(sample, [SetWord(word.id, "ज़िला")])
    after = body(read, 0)[0].lines[0].words[1]
    assert (after.id, after.box, after.text, after.corrected) == (word.id, word.box, "ज़िला", True)
    assert read.articles[0].text == TEXTS[0].replace("नगर", "ज़िला", 1)


@given(st.lists(st.sampled_from(["नदीपुर।", "नगर", "पुस्तकालय", "ने", "नया", "शब्द"]), max_size=12))
def test_a_retyped_line_has_that_text_distinct_ids_and_boxes_within_the_line(sample, words):
    line = body(sample, 0)[0].lines[0]
    after = retyped(line, " ".join(words), "c1")
    assert [word.text for word in after.words] == words
    assert len({word.id for word in after.words}) == len(words)
    assert all(
        line.box.left - 1 <= word.box.left < word.box.right <= line.box.right + 1
        for word in after.words
    )


def test_reordering_articles_reorders_the_pages_text(sample):
    text = derive_page(sample, [MoveArticle(sample.articles[1].id, 0)]).page.text
    assert text.index(HEADLINES[1]) < text.index(HEADLINES[0])


def test_a_correction_of_something_absent_is_refused(sample):
    with pytest.raises(AkhbarError, match="no such word"):
        derive_page(sample, [SetWord("p9l9w9", "x")])


def test_a_new_reading_changes_only_lines_that_nobody_corrected(sample):
    first, second = body(sample, 0)[0].lines[:2]
    new = derive_page(sample, [SetLine(first.id, "नया एक"), SetLine(second.id, "नया दो")])
    renamed = tuple(
        replace(b, id="x" + b.id, lines=tuple(replace(n, id="x" + n.id) for n in b.lines))
        for b in new.page.blocks
    )
    merged = reread(sample, replace(new, page=replace(new.page, blocks=renamed)), keep=[first.id])
    assert [(line.id, line.text) for line in body(merged, 0)[0].lines[:2]] == [
        (first.id, first.text),
        (second.id, "नया दो"),
    ]


def test_a_page_on_which_a_reviewer_found_text_is_no_longer_blank():
    [line] = block("text", "body", 0, 0, "छूटी पंक्ति").lines
    blank = ReadPage(Page(1, 500, 500, notice=Notice("blank", "The page is blank.")))
    added = AddLine(line.box, line.band, (("छूटी", line.box, 0.9),))
    assert derive_page(blank, [added]).page.notice is None
