import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.articles.cues import JUMP, named_page
from core.articles.dates import paper_date
from core.articles.order import reading_order
from core.articles.paragraphs import breaks_word
from core.articles.stacks import chains
from core.document import Band, Block, Box, Line, Role, Word, running_text
from core.models import load_language
from core.options import Length
from core.pipeline import summarize
from core.review.highlights import hit_boxes, sentence_boxes

BOX = Box(0, 0, 9, 9)


def line(text, **flags):
    return Line(
        "l", BOX, tuple(Word("w", word, BOX, 1) for word in text.split()), Band((), 1), **flags
    )


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("लखनऊ, शनिवार, 13 जुलाई 2024", "2024-07-13"),
        ("१५ अगस्त, १९४७", "1947-08-15"),
        ("22.09.2023 मूल्य 2 रुपये", "2023-09-22"),
        ("सोमवार, 13 जुलाई 2024", None),
        ("31 फरवरी 2024", None),
        ("5 मार्च 2080", None),
    ],
)
def test_the_mastheads_date_is_taken_only_if_it_can_be_right(text, date):
    assert paper_date([Block("b", Role.MASTHEAD, BOX, (line(text),))], 1000) == date


@pytest.mark.parametrize(
    ("text", "page"),
    [("शेष पेज 9 पर", 9), ("(शेष पृष्ठ दो पर)", 2), ("शेष 5 पेज पर जारी...", 5), ("कहा है। • पेज ७", 7)],
)
def test_a_jump_line_names_its_page(text, page):
    assert named_page(JUMP.search(text)) == page


def test_a_page_number_in_a_sentence_is_no_jump():
    assert JUMP.search("यह बात रिपोर्ट के पेज 9 पर") is None


@pytest.mark.parametrize(
    ("end", "start", "text"),
    [("सर-", "कार", "सरकार"), ("धीरे-", "धीरे", "धीरे-धीरे"), ("माता-", "पिता", "माता-पिता")],
)
def test_a_line_end_hyphen_stays_only_in_a_compound(end, start, text):
    assert (
        running_text([line(end, hyphenated=breaks_word(end, start, load_language())), line(start)])
        == text
    )


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7), st.floats(0, 1)), min_size=1))
def test_chains_hold_every_item_once(links):
    firsts, seconds, scores = map(np.array, zip(*links, strict=True))
    assert sorted(
        item for chain in chains(8, firsts, seconds, scores, 0.3) for item in chain
    ) == list(range(8))


@given(st.lists(st.tuples(*[st.integers(0, 20)] * 4), min_size=1, max_size=12))
def test_reading_order_holds_every_box_once(boxes):
    corners = np.array([(x, y, x + w + 1, y + h + 1) for x, y, w, h in boxes])
    assert sorted(reading_order(corners)) == list(range(len(boxes)))


def test_sentences_and_hits_are_found_on_the_scan(sample):
    article = summarize(sample.articles, Length())[1]
    words = [
        word
        for block in sample.page.blocks
        if block.id in article.block_ids[1:]
        for one in block.lines
        for word in one.words
    ]
    places = sentence_boxes(sample.page, article)
    assert (places[0][0].left, places[-1][-1].right) == (words[1].box.left, words[-1].box.right)
    assert hit_boxes(sample.page, "talab") == [word.box for word in words if word.text == "तालाब"]
