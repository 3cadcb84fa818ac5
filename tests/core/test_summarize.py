import pytest
from hypothesis import given
from hypothesis import strategies as st

from akhbar import summarize
from core.document import Article
from core.errors import AkhbarError
from core.options import Length
from core.script.sentences import split_sentences
from core.summarize.ranking import keywords, rank_sentences
from core.summarize.stories import summarize_story
from tests.support.pages import HEADLINES, TEXTS

SENTENCES = [span.text for text in TEXTS for span in split_sentences(text)]


@given(st.lists(st.sampled_from(SENTENCES), min_size=1, unique=True), st.integers(1, 25))
def test_a_summary_is_as_many_of_the_texts_own_sentences_as_asked_in_their_order(sentences, count):
    summary = summarize(" ".join(sentences), sentences=count)
    assert summary == [sentence for sentence in sentences if sentence in summary]
    assert len(summary) == min(count, len(sentences))


def test_the_default_is_a_quarter_and_never_nothing():
    assert len(summarize(" ".join(SENTENCES[:12]))) == 3
    assert summarize("पुल बन गया है।", ratio=0.01) == ["पुल बन गया है।"]
    assert summarize(" \n।") == []


def test_a_repeated_sentence_is_chosen_once():
    summary = summarize(" ".join([SENTENCES[0], *SENTENCES[:8]]), sentences=3)
    assert summary.count(SENTENCES[0]) == 1


def test_a_garbled_sentence_and_a_cut_off_one_rank_last():
    text = " ".join([*SENTENCES[:5], "पुस्तकालय के 48 हजार अखबारों में से"])
    ranked = rank_sentences(
        text, HEADLINES[0], Length(sentences=4), garbled=["नगर", "सहेजने", "सोमवार", "पूरा", "1952"]
    )
    assert [sentence.chosen for sentence in ranked] == [False, True, True, True, True, False]


def test_a_summary_does_not_open_on_a_pronoun():
    text = (
        "मंत्री आए। उन्होंने नदी के नए पुल और नदी की 40 किलोमीटर नहर पर 12"
        " करोड़ रुपये देने की घोषणा की। पुल छोटा है। नहर सूखी है। नदी दूर है।"
    )
    assert summarize(text, sentences=1) == ["मंत्री आए।"]


def test_keywords_are_the_storys_recurring_words():
    assert {"अखबारों", "पुस्तकालय"} <= set(keywords(TEXTS[0], HEADLINES[0])[:4])


def test_a_sentence_cut_by_a_jump_is_whole_in_the_summary():
    parts = [
        Article("a", 1, (), text="नया पुल सोमवार को"),
        Article("b", 2, (), text="खोल दिया गया।"),
    ]
    assert summarize_story(parts, Length()).summary == ("नया पुल सोमवार को खोल दिया गया।",)


@pytest.mark.parametrize(
    "length",
    [
        {"ratio": 0},
        {"ratio": 1.5},
        {"ratio": float("nan")},
        {"sentences": 0},
        {"ratio": 0.5, "sentences": 2},
    ],
)
def test_an_impossible_length_is_refused(length):
    with pytest.raises(AkhbarError):
        summarize("पुल बन गया है।", **length)
