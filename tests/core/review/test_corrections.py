from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.document import Role
from core.errors import AkhbarError
from core.review.corrections import (
    Merge,
    MoveArticle,
    MoveBlock,
    SetLine,
    SetRole,
    SetWord,
    Split,
    corrected,
)
from core.review.rereading import reread
from core.review.retyping import retyped
from tests.support.pages import HEADLINES, TEXTS


def body(read, n):
    return [
        block
        for block in read.page.blocks
        if block.role is Role.BODY and block.id in read.articles[n].block_ids
    ]


def test_a_corrected_word_keeps_its_id_and_box(sample):
    word = body(sample, 0)[0].lines[0].words[1]
    read = corrected(sample, [SetWord(word.id, "ज़िला")])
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


def test_merging_keeps_one_headline_and_an_unbroken_text(sample):
    read = corrected(sample, [Merge(*(article.id for article in sample.articles))])
    [article] = read.articles
    assert (article.headline, article.text, article.extras) == (
        HEADLINES[0],
        "\n".join(TEXTS),
        (HEADLINES[1],),
    )
    assert article.text in read.page.text


def test_splitting_in_the_middle_of_a_block_makes_two_articles(sample):
    start = next(
        line
        for block in body(sample, 0)
        for line in block.lines
        if line.text.startswith("परियोजना")
    )
    first, rest = TEXTS[0].split("\n", 1)
    assert [article.text for article in corrected(sample, [Split(start.id)]).articles] == [
        first,
        rest,
        TEXTS[1],
    ]


def test_reordering_articles_reorders_the_pages_text(sample):
    text = corrected(sample, [MoveArticle(sample.articles[1].id, 0)]).page.text
    assert text.index(HEADLINES[1]) < text.index(HEADLINES[0])


def test_a_block_marked_as_an_advert_leaves_its_article(sample):
    read = corrected(sample, [SetRole(body(sample, 1)[-1].id, Role.ADVERT)])
    assert read.articles[1].block_ids == sample.articles[1].block_ids[:-1]


@given(st.data())
def test_no_series_of_layout_corrections_loses_or_doubles_a_line(sample, data):
    changes, read = [], sample
    for _ in range(6):
        blocks, lines = (
            st.sampled_from([node.id for node in nodes])
            for nodes in (read.page.blocks, read.page.lines)
        )
        articles, position = (
            st.sampled_from([a.id for a in read.articles] or ["none"]),
            st.integers(-1, 9),
        )
        change = data.draw(
            st.builds(Merge, articles, articles)
            | st.builds(Split, lines)
            | st.builds(SetRole, blocks, st.sampled_from(Role))
            | st.builds(MoveArticle, articles, position)
            | st.builds(MoveBlock, blocks, st.none() | articles, position)
        )
        try:
            read = corrected(sample, [*changes, change])
        except AkhbarError:
            continue
        changes.append(change)
    assert sorted(line.id for line in read.page.lines) == sorted(
        line.id for line in sample.page.lines
    )
    assert len({article.id for article in read.articles}) == len(read.articles)


def test_a_correction_of_something_absent_is_refused(sample):
    with pytest.raises(AkhbarError, match="no such word"):
        corrected(sample, [SetWord("p9l9w9", "x")])


def test_a_new_reading_changes_only_lines_that_nobody_corrected(sample):
    first, second = body(sample, 0)[0].lines[:2]
    new = corrected(sample, [SetLine(first.id, "नया एक"), SetLine(second.id, "नया दो")])
    renamed = tuple(
        replace(b, id="x" + b.id, lines=tuple(replace(n, id="x" + n.id) for n in b.lines))
        for b in new.page.blocks
    )
    merged = reread(sample, replace(new, page=replace(new.page, blocks=renamed)), keep=[first.id])
    assert [(line.id, line.text) for line in body(merged, 0)[0].lines[:2]] == [
        (first.id, first.text),
        (second.id, "नया दो"),
    ]
