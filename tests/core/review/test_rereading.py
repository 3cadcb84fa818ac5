"""A new reading whose lines are cut differently neither doubles nor loses a corrected page's words."""

import pytest

from core.review.corrections import AddLine, SetWord, derive_page
from core.review.rereading import keep_corrections
from tests.support.layouts import block, page_of

HEAD = block("head", "headline", 0, 0, "नया पुल")
WHOLE = block("text", "body", 0, 60, "पुल कल सुबह यहां खुला।", width=500)
START = block("text", "body", 0, 60, "पुल कल सुबह यहां", width=400)
END = block("end", "body", 400, 60, "खुला।", width=100)


def words_after_rereading(old, new, *changes):
    changes = [SetWord("head1w1", "बड़ा"), *changes]
    machine = keep_corrections(page_of([HEAD, *old]), page_of([HEAD, *new]), changes)
    return derive_page(machine, changes).articles[0].text.split()


@pytest.mark.parametrize(("old", "new"), [([START, END], [WHOLE]), ([WHOLE], [START, END])])
def test_lines_that_are_now_joined_or_parted_keep_each_word_once(old, new):
    assert words_after_rereading(old, new) == WHOLE.text.split()


def test_words_that_a_reviewer_added_and_the_engine_now_finds_stand_once():
    [line] = END.lines
    added = AddLine(line.box, line.band, (("खुला।", line.box, 0.9),), "text", 1)
    assert words_after_rereading([START], [WHOLE], added) == WHOLE.text.split()


def test_a_word_that_was_missed_and_is_now_found_is_taken():
    assert words_after_rereading([START], [WHOLE]) == WHOLE.text.split()
