from dataclasses import replace

import pytest

from core.document import Article
from core.options import Length
from core.summarize.stories import summarize_story, without_summary

DATELINE = "नई दिल्ली, 14 सितंबर (विशेष संवाददाता)। "
SENTENCES = [
    "नया पुल आज खोल दिया गया।",
    "जिले के दस गांवों को अब शहर जाने में आधा समय लगेगा।",
    "निर्माण पर कुल बारह करोड़ रुपये खर्च हुए हैं।",
    "समारोह में कई ग्रामीण भी मौजूद थे।",
]
ARTICLE = Article("a", 1, (), "नया पुल खुला", DATELINE + " ".join(SENTENCES))


def summary_with(choices, text=ARTICLE.text):
    return summarize_story([replace(ARTICLE, text=text, choices=choices)], Length()).summary


def test_the_dateline_becomes_fields_and_stays_in_the_text():
    story = summarize_story([ARTICLE], Length())
    assert (story.place, story.agency) == ("नई दिल्ली", "विशेष संवाददाता")
    assert story.summary == (SENTENCES[0],)
    assert without_summary(story) == ARTICLE


def test_a_byline_gives_what_the_dateline_lacks():
    extras = ("बेहतर स्वास्थ्य सेवा", "गांधी नगर", "नगर संवाददाता, पटना")
    story = summarize_story([Article("a", 1, (), text=SENTENCES[0], extras=extras)], Length())
    assert (story.place, story.agency) == ("पटना", "नगर संवाददाता")


def test_a_sentence_cut_by_a_jump_is_whole_in_the_summary():
    parts = [Article("a", 1, (), text="नया पुल खोल दिया"), Article("b", 2, (), text="गया।")]
    assert summarize_story(parts, Length()).summary == ("नया पुल खोल दिया गया।",)


@pytest.mark.parametrize("stored", [SENTENCES[0], DATELINE + SENTENCES[0]])
def test_a_choice_holds_whether_or_not_it_was_stored_with_the_dateline(stored):
    assert summary_with(((stored, False), (SENTENCES[3], True))) == (SENTENCES[3],)


def test_a_choice_of_the_dateline_alone_changes_nothing():
    assert summary_with(((DATELINE.strip(), False),)) == (SENTENCES[0],)


def test_a_choice_follows_its_sentence_through_a_correction():
    assert SENTENCES[3] in summary_with(((SENTENCES[3].replace("कई", "कइ"), True),))


def test_a_choice_of_a_whole_unmarked_story_covers_all_its_sentences():
    text = " ".join(SENTENCES).replace("।", "")
    assert " ".join(summary_with(((text, True),), text)) == text
    assert summary_with(((text, False),), text) == ()


def test_a_choice_of_half_a_sentence_covers_the_whole():
    assert SENTENCES[1] in summary_with((("जिले के दस गांवों को", True),))


def test_a_story_with_no_text_has_no_summary():
    story = summarize_story([Article("a", 1, (), choices=(("पुल", True),))], Length())
    assert (story.summary, story.keywords, story.place) == ((), (), None)


SIDEBAR = "पुल की लंबाई नौ सौ मीटर है।\nनया पुल चार साल में बना है।\n"


def test_a_sidebar_above_the_dateline_does_not_open_the_summary():
    story = summarize_story([replace(ARTICLE, text=SIDEBAR + ARTICLE.text)], Length())
    assert story.summary[0] == SENTENCES[0]
    assert [sentence.text for sentence in story.sentences] == SIDEBAR.splitlines() + SENTENCES
    assert story.place == "नई दिल्ली"


def test_a_choice_stored_with_a_dateline_under_a_sidebar_holds():
    summary = summary_with(((DATELINE + SENTENCES[0], False),), SIDEBAR + ARTICLE.text)
    assert SENTENCES[0] not in summary


def test_a_list_of_places_has_no_dateline():
    rows = ["पटना : बारह नए मरीज मिले हैं।", "आरा : सात नए मरीज मिले हैं।", "छपरा : कोई नहीं मिला है।"]
    text = "\n".join(["राज्य में जांच हुई है।", *rows])
    story = summarize_story([Article("a", 1, (), text=text)], Length())
    assert [sentence.text for sentence in story.sentences][1:] == rows
    assert story.place is None


@pytest.mark.parametrize(
    ("before", "after", "place", "agency"),
    [
        ("लखीमपुर खीरी। ", "", "लखीमपुर खीरी", None),
        ("लखख नऊऊ। ", "", None, None),
        ("रमेश वर्मा, पटना\n", "", "पटना", None),
        ("पटना। ", " -एजेंसी", "पटना", "एजेंसी"),
        ("नगर संवाददाता\nपटना। ", "", "पटना", "नगर संवाददाता"),
        ("नईदुनिया, इंदौर। ", "", "इंदौर", None),
    ],
)
def test_datelines_and_credits_are_not_offered_as_sentences(before, after, place, agency):
    story = summarize_story([replace(ARTICLE, text=before + " ".join(SENTENCES) + after)], Length())
    assert [sentence.text for sentence in story.sentences] == SENTENCES
    assert (story.place, story.agency) == (place, agency)
    assert "नईदुनिया" not in story.keywords
