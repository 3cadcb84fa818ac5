import pytest

from core.document import Article
from core.search.query import parse_query
from core.search.relevance import Standing, relevance_of

FILLER = "बैठक में कई विषयों पर चर्चा हुई और सब ने अपनी राय रखी। " * 10


def judged(query, headline="बैठक हुई", text=FILLER, kind="story", **fields):
    article = Article("a", 1, (), headline, text, **fields)
    return relevance_of([article], kind, parse_query(query))


def test_a_headline_outranks_repeats_which_outrank_a_passing_mention():
    headed = judged("अस्पताल", "नया अस्पताल खुला", f"अस्पताल खुला। {FILLER}")
    text = f"अस्पताल खुला। {FILLER} अस्पतालों में भीड़ है। अस्पताल बड़ा है।"
    repeated = judged("अस्पताल", text=text, keywords=("नया अस्पताल",))
    passing = judged("अस्पताल", text=f"{FILLER} घायल को अस्पताल भेजा गया।")
    assert [one.standing for one in (headed, repeated, passing)] == ["main", "main", "mention"]
    assert headed.score > repeated.score > passing.score >= 0


def test_one_match_among_the_first_words_is_a_mention():
    assert judged("अस्पताल", text=f"अस्पताल के पास सभा हुई। {FILLER}").standing == Standing.MENTION


def test_every_word_that_is_needed_counts_and_any_spelling_will_do():
    text = f"{FILLER} आंदोलन की बात भी उठी।"
    assert judged("किसान आंदोलन", "किसान मेला लगा", text).standing == Standing.MENTION
    assert judged("किसान OR आंदोलन", "किसान मेला लगा", text).standing == Standing.MAIN
    assert judged("(रेल पुल) OR (किसान मेला)", "किसान मेला लगा", text).standing == Standing.MAIN


@pytest.mark.parametrize(
    "fields",
    [
        {"kind": "advert"},
        {"text": "नए वार्ड में तीस बिस्तर होंगे।", "jump": "पेज 5"},
        {"text": "नए वार्ड में तीस बिस्तर होंगे। विस्तृत खबर पेज 5 पर"},
    ],
)
def test_adverts_and_teasers_are_no_news(fields):
    found = judged("अस्पताल", "नया अस्पताल खुला", **fields)
    assert (found.standing, found.score < 0) == (Standing.NOT_NEWS, True)


def test_stray_text_is_a_mention_that_follows_all_news():
    found = judged("अस्पताल", "नया अस्पताल खुला", kind="other")
    assert (found.standing, found.score < 0) == (Standing.MENTION, True)


def test_a_brief_and_the_opening_of_a_continued_story_are_news():
    assert judged("अस्पताल", "नया अस्पताल खुला", "तीस बिस्तर होंगे।").standing == Standing.MAIN
    assert judged("अस्पताल", "नया अस्पताल खुला", jump="शेष पेज 5 पर").standing == Standing.MAIN


def test_all_news_is_about_a_query_with_no_words():
    assert [judged("", kind=kind).standing for kind in ("story", "advert")] == ["main", "not_news"]
