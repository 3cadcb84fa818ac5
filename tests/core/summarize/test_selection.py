import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.summarize.references import find_supports
from core.summarize.selection import choose_sentences
from core.summarize.story import parse_story

# In each, sentence 2 names the speaker of sentences 3 and 4, and sentence 0 names someone else.
STORIES = {
    "hi": (
        "मंत्री रमेश वर्मा ने कहा कि पुल तैयार है। काम दो साल चला था।"
        " विधायक सीमा यादव ने बताया कि सड़क अधूरी है। उन्होंने कहा कि ठेकेदार भाग गया।"
        " हम कल धरना देंगे। नदी में पानी कम है।"
    ),
    "mr": (
        "मंत्री रमेश पवार यांनी पूल तयार असल्याचे सांगितले. काम दोन वर्षे चालले."
        " आमदार सीमा जाधव यांनी रस्ता अपूर्ण असल्याचे सांगितले. ठेकेदार पळाला, असे त्यांनी सांगितले."
        " आम्ही उद्या आंदोलन करू. नदीत पाणी कमी आहे."
    ),
    "en": (
        "Minister Ramesh Verma said the bridge was ready. Work took two years."
        " Seema Yadav, the local MLA, said the road was unfinished. The builder has fled, she said."
        " We will protest tomorrow. The river is low."
    ),
}


def choose(text, language, scores, wanted):
    story = parse_story(text, None, language)
    supports, unfit = find_supports(story), [False] * len(scores)
    chosen = choose_sentences(story, scores, supports, unfit, wanted)
    assert len(set(chosen)) == len(chosen) == wanted
    return set(chosen)


@pytest.mark.parametrize("language", STORIES)
@given(st.lists(st.floats(-3, 3), min_size=6, max_size=6), st.integers(1, 6))
def test_a_quotation_never_comes_without_its_speaker(language, scores, wanted):
    chosen = choose(STORIES[language], language, scores, wanted)
    assert 2 in chosen or not chosen & {3, 4}


def test_a_strong_quotation_brings_its_speaker_in():
    assert choose(STORIES["hi"], "hi", [3, 0, -1, 2, -2, 0], 3) == {0, 2, 3}


def test_another_sentence_takes_the_place_of_a_quotation_whose_speaker_does_not_fit():
    assert choose(STORIES["hi"], "hi", [3, 0, -1, 2, -2, 0.5], 2) == {0, 5}


def test_any_naming_of_the_same_speaker_will_do():
    text = (
        "मंत्री रमेश वर्मा ने कहा कि पुल तैयार है। वर्मा ने बताया कि काम लंबा चला। उन्होंने कहा कि नहर भी बनेगी।"
    )
    assert choose(text, "hi", [3, 0, 2], 2) == {0, 2}


def test_a_consequence_needs_the_sentence_before_it():
    text = "पुल खुल गया है। नदी में बाढ़ आई। इससे फसल डूब गई। सड़क अधूरी है।"
    assert choose(text, "hi", [3, 0, 2, 1], 2) == {0, 3}


def test_someone_who_is_only_mentioned_is_not_the_speaker():
    text = "वर्मा के आने के बाद यादव ने कहा कि पुल तैयार है। वर्मा ने कहा कि देर हुई। मैं नहर भी बनवाऊंगा।"
    assert choose(text, "hi", [3, 0, 2], 2) == {0, 1}
