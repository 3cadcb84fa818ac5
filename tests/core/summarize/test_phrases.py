from hypothesis import given
from hypothesis import strategies as st

from core.summarize.phrases import key_phrases
from core.summarize.story import parse_story


def test_hindi_phrases_are_whole_names_without_honorifics():
    text = (
        "पटना (भाषा)। मंत्री श्री रमेश कुमार वर्मा जी ने सोमवार को ग्राम सेतु योजना का शुभारंभ किया।"
        " श्री वर्मा ने कहा कि ग्राम सेतु योजना में दो पुल बनेंगे। डॉ. के. जी. सिन्हा ने बताया कि दो साल लगेंगे।"
    )
    phrases = key_phrases(parse_story(text, "ग्राम सेतु योजना शुरू"))
    assert {"रमेश कुमार वर्मा", "ग्राम सेतु योजना", "पटना", "के. जी. सिन्हा"} <= set(phrases)
    assert not {"श्री", "जी", "डॉ", "दो", "भाषा", "सोमवार"} & set(" ".join(phrases).split())


def test_marathi_phrases_prefer_the_form_with_no_postposition():
    text = (
        "सातारा : कोयना धरणाच्या दुरुस्तीला मंत्री श्री. रमेश पवार यांनी मंजुरी दिली. कोयना धरण साठ वर्षे जुने आहे."
    )
    assert {"कोयना धरण", "रमेश पवार"} <= set(key_phrases(parse_story(text, None, "mr")))


def test_english_phrases_are_whole_capitalised_names():
    text = (
        "Mr Ramesh Kumar Verma opened the Kosi River Bridge on Monday. Verma's office paid for it."
    )
    assert set(key_phrases(parse_story(text))[:2]) == {"Ramesh Kumar Verma", "Kosi River Bridge"}


def test_no_phrase_holds_a_misread_word_or_half_of_one():
    text = (
        "पटना। कोसी नदी पर पुल की योज ना शुरू हुई। मंत्री रमेश वर्मा और विधायक सुनीत्ता यादब ने"
        " कार्यकर्ता ओं से इसी सिलसिले में बात की।"
    )
    phrases = key_phrases(parse_story(text, "कोसी नदी पर पुल"), doubtful=["सुनीत्ता"])
    assert "रमेश वर्मा" in phrases
    assert not {"योज", "ओं", "सुनीत्ता", "इसी", "सिलसिले"} & set(" ".join(phrases).split())


PIECES = ["पुल", "की", "श्री", "है", "के.", "Rao", "'s", "7", "সেতু", " ", " ", " ", "-", "।", "(", "\n"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@given(TEXTS, TEXTS)
def test_phrases_are_few_and_distinct_and_stand_in_the_story(text, headline):
    phrases = key_phrases(parse_story(text, headline))
    assert len(set(phrases)) == len(phrases) <= 8
    printed = " ".join(f"{headline} | {text}".split())
    assert all(phrase in printed for phrase in phrases)
