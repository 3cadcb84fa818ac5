import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.articles.assemble import assemble, find_blocks
from core.articles.block_features import block_features
from core.articles.neighbours import NEIGHBOURS, neighbouring_blocks
from core.articles.page_text import find_page_text
from core.document import Box, ItemKind, Page, Role
from core.evaluation.layout import score_layout
from core.labels.from_result import label_page
from core.labels.page import LabelledPage
from core.models import load_assembler
from core.recognize.page_reading import PageReading
from core.segment.layout import Layout
from tests.support import pages
from tests.support.lines import read_line
from tests.support.pages import HEADLINES, TEXTS, Sheet
from training.synth.pictures import draw_picture

NOTICE = (
    "सर्वसाधारण को सूचित किया जाता है कि खसरा नंबर 412/3 की भूमि के नामांतरण का आवेदन मिला है। "
    "किसी को आपत्ति हो तो दिनांक 28.03.2024 तक इस कार्यालय में प्रस्तुत करें। क्रमांक 118/2024"
)
PHRASES = ("नदीपुर। आज मेला लगा", "शेष पेज 4 पर", "पेज 1 से जारी", "12", "Call now", "वह घर गया है।")


def reading_of(lines, side=1200):
    blank = np.zeros((side // 4, side // 4), np.uint8)
    return PageReading(
        Page(1, side, side), tuple(lines), Layout((), blank, blank, blank), np.eye(2, 3)
    )


def stories(read):
    return [(article.headline, article.text) for article in read.articles]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(PHRASES),
            st.integers(0, 8),
            st.integers(2, 40),
            st.sampled_from([10, 24]),
        ),
        max_size=30,
        unique_by=lambda line: line[1:3],
    )
)
def test_every_word_is_in_one_block_and_no_block_has_two_owners(placed):
    lines = [read_line(text, 100 * x, 20 * y, core) for text, x, y, core in placed]
    read = assemble(reading_of(lines), load_assembler())
    words = sorted(word.text for line in lines for word in line.line.words)
    assert sorted(word.text for word in read.page.words) == words
    owned = [n for owner in (*read.articles, *read.items) for n in owner.block_ids]
    assert len(owned) == len(set(owned))
    assert set(owned) <= {block.id for block in read.page.blocks}
    assert all(article.text and 0 <= article.confidence <= 1 for article in read.articles)


def test_the_pairs_that_are_compared_grow_in_proportion_to_the_blocks():
    lines = [read_line(PHRASES[5], 200 * x, 70 * y) for x in range(20) for y in range(1, 50)]
    text, _ = find_page_text(reading_of(lines, 4000))
    blocks = find_blocks(replace(text, tables=[]), load_assembler())
    assert len(blocks) == len(lines)
    assert len(neighbouring_blocks(blocks).source) <= 2 * NEIGHBOURS * len(blocks)


def test_a_model_that_was_trained_on_other_features_is_refused(monkeypatch):
    def renamed(blocks):
        return {
            name.replace("shape_fill", "shape_new"): v for name, v in block_features(blocks).items()
        }

    monkeypatch.setattr("core.articles.networks.block_features", renamed)
    with pytest.raises(RuntimeError, match=r"\['shape_fill', 'shape_new'\]"):
        assemble(reading_of([read_line(PHRASES[0])]), load_assembler())


def test_a_framed_notice_under_a_story_is_an_advert_and_no_part_of_it():
    sheet = Sheet(1060, 800)
    sheet.heading(HEADLINES[0], (30, 20, 1030, 110))
    sheet.text(TEXTS[0], (30, 105, 1030, 400), columns=2)
    sheet.canvas.draw_frame(Box(30, 430, 600, 720), random.Random(1))
    sheet.heading("आम सूचना", (45, 440, 585, 510), size=1.5)
    sheet.text(NOTICE, (45, 505, 585, 705), indent=0)
    read = pages.read(sheet.grey)
    assert stories(read) == [(HEADLINES[0], TEXTS[0])]
    assert read.articles[0].extras == ()
    [item] = read.items
    assert (item.id, item.kind, item.text) == ("p1i1", ItemKind.ADVERT, f"आम सूचना\n{NOTICE}")


def test_a_short_headline_owns_all_the_columns_of_its_story():
    sheet = Sheet(1060, 700)
    sheet.heading(HEADLINES[0], (30, 20, 1030, 110))
    sheet.text(TEXTS[0], (30, 105, 1030, 400), columns=2)
    sheet.heading("अच्छी बारिश", (30, 420, 1030, 510), align="left")
    sheet.text(TEXTS[1], (30, 505, 1030, 670), columns=3)
    assert stories(pages.read(sheet.grey)) == [(HEADLINES[0], TEXTS[0]), ("अच्छी बारिश", TEXTS[1])]


def test_the_decks_of_a_headline_and_a_crosshead_start_no_new_story():
    sheet, (first, second) = Sheet(560, 1500), TEXTS[0].split("\n")[:2]
    sheet.heading(HEADLINES[0], (30, 20, 530, 240))
    for top, deck in ((190, "सुबह से लगी पाठकों की कतार"), (270, "पहले दिन दो सौ लोग सदस्य बने")):
        sheet.canvas.draw_rule((230, top), (330, top), random.Random(1))
        sheet.heading(deck, (30, top + 12, 530, top + 75), size=1.3)
    sheet.text(first, (30, 350, 530, 900))
    top = sheet.canvas.lines[-1].band.bottom + 14
    sheet.heading("हर दिन खुलेगा", (30, top, 530, top + 40), size=1)
    sheet.text(second, (30, top + 36, 530, 1480))
    [article] = pages.read(sheet.grey).articles
    assert (article.headline, article.text) == (HEADLINES[0], f"{first}\n{second}")


def test_briefs_with_only_datelines_are_stories_of_their_own():
    briefs = [
        "जयपुर। शहर की मुख्य मंडी में सोमवार को गेहूं की आवक बढ़ी। व्यापारियों के अनुसार इस सप्ताह भाव स्थिर रहेंगे।",
        "भोपाल। नगर निगम ने पुराने पुल की मरम्मत शुरू कर दी है। काम पूरा होने तक भारी वाहनों का प्रवेश बंद रहेगा।",
        "पटना। जिला खेल प्रतियोगिता में इस बार चालीस विद्यालय भाग लेंगे। विजेताओं को रविवार को पुरस्कार दिए जाएंगे।",
    ]
    sheet = Sheet(1500, 620)
    sheet.heading(HEADLINES[0], (30, 20, 1030, 110))
    sheet.text(TEXTS[0], (30, 105, 1030, 600), columns=2)
    sheet.canvas.draw_frame(Box(1060, 20, 1480, 600), random.Random(1))
    top = 40
    for brief in briefs:
        sheet.text(brief, (1075, top, 1465, 600), indent=0)
        top = sheet.canvas.lines[-1].band.bottom + 36
        sheet.canvas.draw_rule((1075, top - 14), (1465, top - 14), random.Random(1))
    found = stories(pages.read(sheet.grey))
    assert found == [(HEADLINES[0], TEXTS[0]), *((None, brief) for brief in briefs)]


def test_lettering_in_a_photograph_is_kept_but_is_no_headline():
    sheet = Sheet(1100, 560)
    sheet.heading(HEADLINES[0], (30, 20, 1070, 110))
    draw_picture(sheet.canvas, Box(387, 115, 713, 340), random.Random(3))
    sheet.grey[190:250, 430:670] = 200
    sheet.heading("नगर पुस्तकालय", (435, 195, 665, 260), size=1.4)
    sheet.text(TEXTS[0], (30, 105, 1070, 530), columns=3, obstacles=[Box(387, 105, 713, 352)])
    read = pages.read(sheet.grey)
    assert stories(read) == [(HEADLINES[0], TEXTS[0])]
    assert [
        block.text for block in read.page.blocks if block.role is Role.PICTURE and block.lines
    ] == ["नगर पुस्तकालय"]


def test_a_books_heading_at_the_foot_of_a_column_is_read_before_the_next_column():
    first, second = TEXTS[0].removeprefix("नदीपुर। ").replace("\n", " "), TEXTS[1].partition("। ")[2]
    second = second.replace("\n", " ")
    words = second.split()
    sheet = Sheet(1100, 1000)
    sheet.text(first, (90, 90, 530, 720))
    sheet.heading("2.3 वर्षा और खेती", (90, 725, 530, 780), size=1.25, align="left")
    sheet.text(" ".join(words[:20]), (90, 780, 530, 900))
    sheet.text(" ".join([*words[20:], first]), (570, 90, 1010, 990))
    read = pages.read(sheet.grey)
    assert " ".join(read.page.text.split()) == f"{first} 2.3 वर्षा और खेती {second} {first}"
    # Corrections rebuild a page from its articles, so those must hold the same order.
    assert [n for article in read.articles for n in article.block_ids] == [
        b.id for b in read.page.blocks
    ]


def test_a_page_saved_as_labels_scores_perfectly_against_itself(sample, tmp_path):
    dated = replace(label_page(sample), date=sample.page.date)
    (tmp_path / "page.json").write_bytes(dated.to_json())
    labels = LabelledPage.load(tmp_path / "page.json")
    scores = score_layout(labels, sample).scores.percentages()
    assert [item.headline for item in labels.items if item.kind == "article"] == HEADLINES
    assert (scores["articles"], scores["precision"], scores["dates"]) == (100, 100, 100)
