from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.furniture.jump_lines import split_off_jumps
from core.furniture.pointers import find_pointer
from tests.support.lines import read_line

POINTERS = [
    ("शेष पेज 9 पर", "onward", 9),
    ("(शेष पृष्ठ दो पर)", "onward", 2),
    ("शेष 5 पेज पर जारी...", "onward", 5),
    ("शेष/ पेज 1 2 पर", "onward", 12),
    ("शेष पृष्ठ ७ कॉलम ३ पर", "onward", 7),
    ("बाकी पेज 8 पर", "onward", 8),
    ("शेष अंतिम पृष्ठ पर", "onward", "last"),
    ("शेष अगले पेज", "onward", "next"),
    ("शेष पेज ठ पर", "onward", None),
    ("-पढ़ें पेज 15", "onward", 15),
    ("देखें अंदर", "onward", None),
    ("(पान २ वर)", "onward", 2),
    ("पान ४ पाहा", "onward", 4),
    ("उर्वरित वृत्त पान ६ वर", "onward", 6),
    ("Continued on page 4", "onward", 4),
    ("CONTD. ON P12", "onward", 12),
    ("Turn to Page 2", "onward", 2),
    ("संबंधित खबरें पेज 3 पर", "related", 3),
    ("पेज 6 भी देखें", "related", 6),
    ("पेज 1 से जारी.../ आगरा", "back", 1),
    ("पृष्ठ 1 का शेष", "back", 1),
    ("पेज । से जारी", "back", 1),
    ("पेज। से जारी", "back", 1),
    ("पृष्ठ | का शेष", "back", 1),
    ("(पान । वरून)", "back", 1),
    ("शेष पेज ।2 पर", "onward", 12),
    ("शेष पेज ।। पर", "onward", 11),
    ("Continued from page l", "back", 1),
    ("(प्रथम पृष्ठ का शेष)", "back", 1),
    ("पेज एक के शेष", "back", 1),
    ("पिछले पृष्ठ से आगे", "back", "previous"),
    ("(पान १ वरून)", "back", 1),
    ("पहिल्या पानावरून", "back", 1),
    ("Continued from page 1", "back", 1),
    ("From the front page", "back", 1),
]


def split(*lines):
    text, jumps = split_off_jumps([read_line(line, y=20 * n) for n, line in enumerate(lines, 1)])
    return [read.line.text for read in text], [jump.block.text for jump in jumps]


@pytest.mark.parametrize(("text", "direction", "page"), POINTERS)
def test_a_pointer_gives_its_direction_and_page(text, direction, page):
    pointer = find_pointer(text)
    assert (pointer.direction, pointer.page) == (direction, page)
    assert text[pointer.start : pointer.end] == text


@pytest.mark.parametrize(
    "text",
    [
        "यह बात रिपोर्ट के पेज 9 पर",
        "पुलिस ने 60 पेज का आरोपपत्र",
        "पेज 4 से लेकर अंत तक",
        "आयोग द्वारा जारी 12 पेज",
        "किताब के शेष 20 पेज",
        "बाकी तीन पन्ने",
        "यह है रिपोर्ट का शेष पेज।",
        "उसने खोला पहला पेज। से",
        "शेष 28 में से 23",
        "विशेष पेज 2 पर",
        "वर्ष 9 अंक 40 मूल्य 2 रुपये. पृष्ठ 8",
        "• पृष्ठ 8",
        "ऐसा लिखा है। (पृष्ठ 45)",
        "अहवालाच्या पान २ वर",
        "the risks are listed on page 42",
        "From page 3 of the report it",
    ],
)
def test_a_page_number_in_prose_or_a_masthead_is_no_pointer(text):
    assert find_pointer(text) is None


@pytest.mark.parametrize(
    ("lines", "text", "pointer"),
    [
        (["मंत्री ने कहा कि शेष पेज 2 पर"], ["मंत्री ने कहा कि"], "शेष पेज 2 पर"),
        (["ऐसा कहा है। • पेज ७"], ["ऐसा कहा है।"], "• पेज ७"),
        (["पाऊस झाला.(पान २ वर)"], ["पाऊस झाला."], "(पान २ वर)"),
        (["(पान १ वरून) असे ते म्हणाले"], ["असे ते म्हणाले"], "(पान १ वरून)"),
        (["नई सड़क (पृष्ठ 1 का शेष)"], ["नई सड़क"], "(पृष्ठ 1 का शेष)"),
        (["काम शुरू होगा (शेष", "पृष्ठ 2 पर)"], ["काम शुरू होगा"], "(शेष पृष्ठ 2 पर)"),
        (["काम शुरू होगा शेष पेज", "2 पर"], ["काम शुरू होगा"], "शेष पेज 2 पर"),
        (["काम शुरू होगा।", "पेज 2"], ["काम शुरू होगा।"], "पेज 2"),
        (["पेज 1 का शेष", "नई सड़क..."], ["नई सड़क..."], "पेज 1 का शेष"),
    ],
)
def test_a_pointer_is_split_off_the_text(lines, text, pointer):
    assert split(*lines) == (text, [pointer])


def test_the_parts_of_a_split_line_keep_their_own_places():
    [text], [jump] = split_off_jumps([read_line("मंत्री ने कहा कि शेष पेज 2 पर")])
    [pointer] = jump.lines
    assert (text.track.right, pointer.track.left) == pytest.approx((80, 85))
    assert (text.line.band.points[-1][0], pointer.line.band.points[0][0]) == (80, 85)
    assert text.line.id != pointer.line.id


def test_a_pointer_inside_a_word_that_cannot_be_cut_stays_in_its_line():
    read = read_line("the minister announced.P2")
    words = tuple(replace(word, characters=()) for word in read.line.words)
    read = replace(read, line=replace(read.line, words=words))
    assert find_pointer(read.line.text).page == 2
    text, jumps = split_off_jumps([read])
    assert ([left.line for left in text], jumps) == ([read.line], [])


PIECES = st.sampled_from([text for text, _, _ in POINTERS] + ["कहा है।", "शेष", "पेज", "2 पर", "("])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.lists(PIECES, min_size=1, max_size=3).map(" ".join), max_size=4))
def test_splitting_loses_no_letter(lines):
    text, pointers = split(*lines)
    assert sorted("".join(text + pointers).replace(" ", "")) == sorted(
        "".join(lines).replace(" ", "")
    )
