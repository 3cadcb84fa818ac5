import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.models import load_language
from core.recognize.align import align
from core.recognize.decode import decode
from core.script.printed import BLANK, CLASS_OF


def decoded(*places):
    """Each place is a shape, or the SVM's options for it."""
    options = [place if isinstance(place, dict) else {place: 1.0} for place in places]
    frames = [
        (2 * n, [(CLASS_OF[shape], p) for shape, p in one.items()]) for n, one in enumerate(options)
    ]
    return " ".join(span.readings[0].text for span in decode([frames], load_language())[0])


def test_the_language_model_chooses_between_close_alternatives():
    assert decoded({"म": 0.6, "भ": 0.4}, *"ारत") == "भारत"


def test_it_restores_a_mark_that_the_svm_nearly_saw():
    assert decoded(*"नही", {BLANK: 0.7, "ं": 0.3}) == "नहीं"


def test_it_leaves_a_clear_misprint_alone():
    assert decoded({"म": 0.996, "भ": 0.004}, *"ारतीय") == "मारतीय"


def test_it_has_no_taste_in_digits():
    assert decoded(*"19", {"8": 0.55, "4": 0.45}, "7") == "1987"


@given(st.lists(st.integers(1, 4), max_size=6), st.integers(0, 10**6))
def test_an_alignment_spells_its_text(classes, seed):
    path = align(np.log(np.random.default_rng(seed).dirichlet(np.ones(5), 13)), classes).tolist()
    assert [
        shape for n, shape in enumerate(path) if shape and (not n or shape != path[n - 1])
    ] == classes


def test_text_too_long_for_its_frames_has_no_alignment():
    assert align(np.zeros((2, 3)), [1, 1]) is None
