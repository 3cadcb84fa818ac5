import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from akhbar import summarize
from core.errors import AkhbarError
from core.options import Length
from core.summarize.features import describe_sentences
from core.summarize.ranking import rank_sentences, rank_story
from core.summarize.story import parse_story
from tests.support.pages import HEADLINES, TEXTS

SENTENCES = [span.text for text in TEXTS for span in parse_story(text).spans]


@given(st.lists(st.sampled_from(SENTENCES), min_size=1, unique=True), st.integers(1, 25))
def test_a_summary_is_as_many_of_the_texts_own_sentences_as_asked_in_their_order(sentences, count):
    summary = summarize(" ".join(sentences), sentences=count)
    assert summary == [sentence for sentence in sentences if sentence in summary]
    assert len(summary) == min(count, len(sentences))


def test_the_default_is_a_quarter_and_never_nothing():
    assert len(summarize(" ".join(SENTENCES[:12]))) == 3
    assert summarize("पुल बन गया है।", ratio=0.01) == ["पुल बन गया है।"]
    assert summarize(" \n।") == []


LONG_STORY = [
    f"{' '.join(f'शब्द{n}क{m}' for m in range(words))} है।"
    for n, words in enumerate([29, 35, 24, 31] * 10)
]


def test_the_default_stops_at_a_hundred_words_but_a_given_length_is_exact():
    text = " ".join(LONG_STORY)
    assert 50 <= len(" ".join(summarize(text)).split()) <= 100
    assert len(summarize(text, ratio=0.25)) == len(summarize(text, sentences=10)) == 10


def test_a_sentence_of_over_a_hundred_words_is_passed_over_by_default():
    names = f"बैठक में {', '.join(f'सदस्य{n}' for n in range(120))} थे।"
    assert names not in summarize(" ".join([names, *SENTENCES[:3]]))


def test_a_numbered_list_does_not_open_a_summary():
    items = [f"{n}. {HEADLINES[0]} का काम {n * 7} दिन चला।" for n in (1, 2)]
    for lines in ([*items, *SENTENCES[:4]], [SENTENCES[3], *items, *SENTENCES[4:7]]):
        assert summarize("\n".join(lines), title=HEADLINES[0])[0] not in items


def test_a_briefs_default_summary_states_its_headline_even_if_that_needs_the_speaker_too():
    sentences = [
        "मंत्री रमेश वर्मा सोमवार को नदीपुर आए।",
        "उन्होंने कहा कि किसानों का दो लाख रुपये तक का कर्ज माफ होगा।",
        "सभा शाम तक चली।",
        "कई कार्यकर्ता मौजूद रहे।",
    ]
    text, title = " ".join(sentences), "किसानों का दो लाख तक का कर्ज माफ होगा"
    assert summarize(text, title=title) == sentences[:2]
    assert len(summarize(text, title=title, ratio=0.25)) == 1


def test_the_reasons_name_the_headline_when_it_decides():
    text = "सोमवार को नदीपुर में सभा हुई। सरकार ने किसानों का कर्ज माफ कर दिया। सभा शाम तक चली।"
    ranked = rank_sentences(text, "किसानों का कर्ज माफ", Length())
    assert (ranked[1].chosen, ranked[1].reasons[0]) == (True, "+headline")


def test_a_repeated_sentence_is_chosen_once():
    summary = summarize(" ".join([SENTENCES[0], *SENTENCES[:8]]), sentences=3)
    assert summary.count(SENTENCES[0]) == 1


def test_a_garbled_sentence_and_a_cut_off_one_rank_last():
    garbled = ["नगम्र", "पुस्ताकलप", "सोप्रवार"]
    first = f"{' '.join(garbled)} को पुराने अखबार सहेजने का काम पूरा हुआ।"
    text = " ".join([first, *SENTENCES[1:5], "पुस्तकालय के 48 हजार अखबारों में से"])
    ranked = rank_story(parse_story(text, HEADLINES[0]), Length(sentences=4), garbled)
    assert [sentence.chosen for sentence in ranked] == [False, True, True, True, True, False]


def test_a_summary_does_not_open_on_a_pronoun():
    text = (
        "मंत्री आए। उन्होंने नदी के नए पुल और नदी की 40 किलोमीटर नहर पर 12"
        " करोड़ रुपये देने की घोषणा की। पुल छोटा है। नहर सूखी है। नदी दूर है।"
    )
    assert not summarize(text, sentences=1)[0].startswith("उन्होंने")
    assert summarize(text, sentences=2)[0] == "मंत्री आए।"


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


def test_a_summary_leaves_out_the_dateline():
    assert summarize("पटना, 4 मार्च (भाषा)। नया पुल आज खुल गया।") == ["नया पुल आज खुल गया।"]


def test_a_text_that_is_only_a_dateline_is_its_own_summary():
    assert summarize("पटना (भाषा)।") == ["पटना (भाषा)।"]


def test_a_story_with_no_dandas_is_not_its_own_summary():
    text = " ".join(SENTENCES[:8]).replace("।", "")
    assert 0 < len(" ".join(summarize(text))) < len(text) / 2


@pytest.mark.parametrize(
    "junk",
    [
        "शेष पेज 4 पर",
        "पुस्तकालय में अखबार सहेजे...",
        "पुस्तकालय 1952 48 310 22 7।",
        "अखबार\tसंख्या",
        "बड़ी राहत।",
        "गया।",
        "पु स् त का ल य के अखबार ाक गए।",
    ],
)
def test_table_rows_page_pointers_and_broken_words_are_left_out(junk):
    text = "\n".join([junk, *SENTENCES[:3]])
    assert summarize(text, title=HEADLINES[0], ratio=0.99) == SENTENCES[:3]


@pytest.mark.parametrize("above", ["पेज 1 से जारी", "बड़ी राहत।", "• पुस्तकालय में अखबार सहेजे गए।"])
def test_what_stands_above_the_first_sentence_does_not_change_the_ranking(above):
    text = " ".join(SENTENCES[:8])
    alone, below = (
        rank_story(parse_story(own, HEADLINES[0]), Length(sentences=3), phrases=["पुस्तकालय"])
        for own in (text, f"{above}\n{text}")
    )
    assert [sentence.rank for sentence in below] == [9, *(sentence.rank for sentence in alone)]


def test_the_words_of_a_misread_speaker_are_not_given_to_another():
    sentences = [
        "मंत्री रमेश वर्मा ने कहा कि पुल तैयार है।",
        "विधायक सीाम याादव ने बताया कि सड़क अधूरी है।",
        "उन्होंने कहा कि ठेकेदार भाग गया।",
        "उन्होंने कहा कि मजदूरों को वेतन नहीं मिला।",
    ]
    text = " ".join(sentences)
    assert summarize(text, ratio=0.5) == sentences[:1]
    assert summarize(text, sentences=3) == sentences[:3]


def test_a_key_phrase_counts_for_the_sentence_that_brings_it_in():
    story = parse_story("नया पुल खुल गया। सेतु निगम ने इसे बनाया था। सेतु निगम को इनाम मिलेगा।")
    features = describe_sentences([story], [["सेतु निगम"]], [1])
    brings_in = features.values[:, features.names.index("keywords.phrases_covered_first")]
    assert brings_in.tolist() == [0, 1, 0]


@given(
    st.lists(
        st.lists(st.sampled_from([*SENTENCES, "वह है।"]), min_size=1, max_size=6),
        min_size=2,
        max_size=4,
    )
)
@settings(max_examples=25, derandomize=True, deadline=None)
def test_a_story_has_the_same_features_alone_as_among_others(texts):
    headlines = [HEADLINES[0], None, HEADLINES[1], "के"]
    stories = list(map(parse_story, map(" ".join, texts), headlines))
    phrases = [story.sentences[0].content[:n] for n, story in enumerate(stories)]
    together = describe_sentences(stories, phrases, [2] * len(stories)).values
    alone = [
        describe_sentences([s], [p], [2]).values for s, p in zip(stories, phrases, strict=True)
    ]
    assert np.allclose(together, np.vstack(alone), atol=1e-4)


def test_a_doubtful_word_that_recurs_does_not_cost_the_lead():
    story = parse_story(TEXTS[0], HEADLINES[0])
    assert rank_story(story, Length(), garbled=["पुस्तकालय", "है।", "के"]) == rank_story(
        story, Length()
    )


@pytest.mark.parametrize(
    "sentences",
    [
        ["नवा पूल सोमवारी सुरू.", "डॉ. पवार यांनी त्याचे उद्घाटन केले.", "दहा गावांना त्याचा लाभ होणार आहे."],
        ["The bridge opened on Monday.", "Dr. Rao cut the ribbon.", "Ten villages will gain."],
        ["সেতুটি সোমবার খুলেছে।", "ড. রহমান এসেছেন।", "দশটি গ্রাম উপকৃত হবে।"],
        ["નવો પુલ સોમવારે ખુલ્યો.", "ડૉ. પટેલ ત્યાં આવ્યા હતા.", "દસ ગામોને લાભ થશે."],
    ],
)
def test_plain_text_is_split_by_the_rules_of_its_own_language(sentences):
    ranked = rank_sentences(" ".join(sentences), None, Length())
    assert [sentence.text for sentence in ranked] == sentences
    assert sum(sentence.chosen for sentence in ranked) == 1
