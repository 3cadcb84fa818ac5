import random

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.characters import sheet
from core.errors import AkhbarError
from core.models import load_character_model
from core.options import CHARACTER_MODELS, Mode
from tests.support import pages
from tests.support.strokes import LETTERS, drawn, word
from training.characters import forms


def read(grey, model=None):
    return pages.read(np.ascontiguousarray(grey), "character", model=model).page


def on_paper(grey, margin):
    return np.pad(grey, margin, constant_values=255)


WAYS = {
    "small": lambda name: cv2.resize(drawn(name), (28, 28), interpolation=cv2.INTER_AREA),
    "with a fine pen": lambda name: drawn(name, 900, 3),
    "with a marker": lambda name: drawn(name, 400, 40),
    "in chalk": lambda name: 230 - drawn(name) // 2,
    "in faint pencil": lambda name: 190 + drawn(name) // 6,
    "lost on a page": lambda name: on_paper(drawn(name, 50, 3), ((900, 200), (100, 700))),
    "in a box": lambda name: on_paper(np.pad(on_paper(drawn(name), 25), 3), 20),
    "on a table": lambda name: np.pad(
        on_paper(drawn(name), 150), ((60, 30), (90, 10)), constant_values=50
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_character_is_read_in_any_size_margin_ink_or_polarity(way):
    assert [read(WAYS[way](name)).text for name in LETTERS] == list(LETTERS)


def test_a_character_has_its_box_a_confidence_and_alternatives():
    [found] = read(on_paper(drawn("ग"), ((300, 50), (200, 50)))).words
    assert np.abs(np.subtract(found.box, (212, 317, 308, 408))).max() <= 5
    chances = [found.confidence, *(choice.confidence for choice in found.alternatives)]
    assert len(chances) >= 4
    assert chances == sorted(chances, reverse=True)
    assert 0.8 < sum(chances) <= 1.002


def scribble():
    points = np.random.default_rng(1).integers(10, 190, (25, 2), np.int32)
    return cv2.polylines(np.full((200, 200), 255, np.uint8), [points], False, 0, 4)


@pytest.mark.parametrize(
    ("grey", "code"),
    [
        (scribble(), "unknown_character"),
        (cv2.circle(np.full((90, 90), 255, np.uint8), (45, 45), 25, 0, -1), "unknown_character"),
        (np.random.default_rng(1).integers(235, 245, (300, 300), np.uint8), "blank"),
        (np.zeros((1, 1), np.uint8), "blank"),
    ],
)
def test_what_is_no_character_gives_no_text_and_says_why(grey, code):
    page = read(grey)
    assert (page.text, page.notice.code) == ("", code)


@pytest.mark.parametrize("ruling", forms.RULINGS)
def test_a_photographed_form_is_read_row_by_row(ruling):
    rows, rng = ["गपतटन", "टनगपत", "पतनगट"], random.Random(ruling)
    ink = forms.sheet([[drawn(name) for name in row] for row in rows], ruling, rng)
    assert read(forms.photograph(ink, rng)).text == "\n".join(map(" ".join, rows))


def test_an_unknown_character_keeps_its_place_in_a_row():
    cells = [drawn("ग", 180, 8), scribble(), drawn("त", 180, 8)]
    assert read(np.hstack([on_paper(cell, 50) for cell in cells])).text == "ग \ufffd त"


def test_a_vowel_sign_that_stands_apart_stays_with_its_letter():
    grey = on_paper(drawn("ग"), 50)
    cv2.circle(grey, (130, 42), 6, 0, -1)
    assert read(grey).text == "गं"


@given(
    st.integers(1, 6), st.integers(1, 9), st.floats(-0.08, 0.08), st.randoms(use_true_random=False)
)
def test_rows_hold_every_box_once_and_in_order_whatever_the_skew(down, across, slope, rng):
    places = [(y, x) for y in range(down) for x in range(across)]
    rng.shuffle(places)
    corners = np.array([(100 * x, 100 * (y + slope * x) + rng.uniform(-8, 8)) for y, x in places])
    found = sheet.rows(np.hstack([corners, corners + 55]))
    assert [[places[n] for n in row] for row in found] == [
        [(y, x) for x in range(across)] for y in range(down)
    ]


@given(st.integers(1, 200), st.integers(1, 200), st.integers(0, 99), st.floats(0, 1))
def test_any_image_gets_boxes_within_it_or_a_notice(height, width, seed, share):
    dark = np.random.default_rng(seed).random((height, width)) < share**3
    page = read(np.where(dark, 0, 255).astype(np.uint8))
    assert bool(page.text) != bool(page.notice)
    assert all(w.box.right <= width and w.box.bottom <= height for w in page.words)


@pytest.mark.parametrize(
    ("name", "known"),
    list(zip(CHARACTER_MODELS, ["क्षि", "ক্ষ", "Q", "ஆ", "౩", "૭", "੪"], strict=True)),
)
def test_each_shipped_model_loads_with_its_classes(name, known):
    assert known in load_character_model(name).svm.labels


def test_the_model_decides_the_script():
    ring = cv2.ellipse(np.full((120, 120), 255, np.uint8), (60, 60), (38, 42), 0, 0, 360, 0, 7)
    assert [read(ring, name).text for name in ("devanagari", "bangla", "gujarati")] == [*"०০૦"]


@pytest.mark.parametrize(
    ("layout", "model"), [("page", "bangla"), ("character", "print"), ("character", "/etc/a.npz")]
)
def test_a_model_must_suit_the_layout_and_is_no_path_unless_allowed(layout, model):
    with pytest.raises(AkhbarError, match="the model must be one of"):
        Mode.of(layout, model)


def test_handwritten_words_are_read_as_a_line_and_as_a_page():
    gap = np.full((140, 60), 255, np.uint8)
    line = np.hstack([word("पतन"), gap, word("गगन"), gap, word("तट")])
    assert pages.read(line, "line", model="handwriting").page.text == "पतन गगन तट"
    page = on_paper(np.vstack([on_paper(line, 50)] * 3), 150)
    [article] = pages.read(page, model="handwriting").articles
    assert article.text == " ".join(["पतन गगन तट"] * 3)
