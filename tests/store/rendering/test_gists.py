from store.rendering.gists import shortened

SENTENCE = "नगर में आज सुबह से तेज़ बारिश हुई।"


def test_a_short_text_stays_whole():
    assert shortened("बारिश हुई") == "बारिश हुई"


def test_a_long_text_ends_with_its_last_sentence_that_fits():
    assert shortened(" ".join([SENTENCE] * 9)) == " ".join([SENTENCE] * 7)


def test_an_endless_sentence_is_cut_after_sixty_words():
    assert shortened(SENTENCE + " और" * 90) == SENTENCE + " और" * 52 + "…"
