import numpy as np
import pytest

from core.script.sentences import split_sentences
from tests.support import pages
from training.synth.fonts import CORE, HEIGHT

LINES = [
    "01/06/2024 से 11 जिलों में 1,115",
    "सन् १९४७ में 1234 5678 9012",
    "आवेदन (Registration) से पहले BJP ने कहा।",
    "दुःख अतः ॥ ६५ ॥",
    "समय: 10:30",
    "ज़िला फ़ैसला सड़क",
    "गङ्गा पङ्कज ॐ डॉक्टर ऋषि ₹500",
    "धर्मस्य निर्माण आर्थिक स्थिति राष्ट्रीय कर्मियों आम",
    "दिल्ली सन् श्रीमान्",
    # Misprints and names that a language model would like to correct.
    "सरकर ने विदयालय में झुनझुनवाला से कहा",
]


def rendered(text, font):
    face, gap = pages.face(font), np.zeros((HEIGHT, CORE // 2), np.uint8)
    return 255 - np.hstack(
        [gap, *(part for word in text.split() for part in (face.render(word), gap))]
    )


@pytest.mark.parametrize("font", pages.FONTS)
@pytest.mark.parametrize("text", LINES)
def test_a_clean_line_is_read_exactly(text, font):
    assert pages.read(rendered(text, font), "line").page.text == text


@pytest.mark.parametrize("font", pages.FONTS)
@pytest.mark.parametrize(
    ("text", "count"), [("वह आया | वह गया |", 2), ("डॉ. राम 3.5 लाख रु. लाए।", 1)]
)
def test_sentence_ends_survive_recognition(text, count, font):
    assert len(split_sentences(pages.read(rendered(text, font), "line").page.text)) == count


def test_a_line_in_white_on_black_is_read():
    assert (
        pages.read(255 - rendered("नया पुल खुला", pages.FONTS[0]), "line").page.text == "नया पुल खुला"
    )
