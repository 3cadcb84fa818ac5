"""What the words of a line say about its place on the page."""

from collections.abc import Sequence

import numpy as np
import regex

from core.recognize.language import EDGE, LanguageModel, tokens

SENTENCE_END = regex.compile(r"[।॥?!][\s'\")]*(?:\([^()]{2,20}\))?$")
# A place, an agency or both, closed by a mark, and no verb.
DATELINE = regex.compile(
    r"^(?!.{0,40}?(?:है|हैं|था|थी|थे|गया|गई|गए|गा|ेंगे|ेगी|किया|दिया|कहा|हुआ|हुई|रहे)[।:])\W{0,2}"
    r"(?:\p{Devanagari}{3,}'|(?:\S+ ){0,2}?\S+?[।:]|(?:\S+ ){0,6}?\S+\) ?[।:.]"
    r"|(?:\S+ ){1,3}@|(?:\S+ ){0,2}\S+, (?:\S+ ){0,2}?\S+?[।:])"
)
# Datelines often lose their mark, a thin bar, so the place's name has to tell.
_CITIES = """
दिल्ली लखनऊ भोपाल पटना इंदौर शिमला रांची देहरादून मुंबई वाराणसी ग्वालियर मेरठ सागर कोटा हिसार आगरा
प्रयागराज बरेली मथुरा झांसी अयोध्या नोएडा गुरुग्राम रोहतक करनाल पानीपत अंबाला पंचकूला जालंधर लुधियाना
अमृतसर जम्मू अजमेर बीकानेर अलवर सीकर भीलवाड़ा उज्जैन रतलाम रीवा सतना मंदसौर भिलाई दुर्ग दरभंगा बोकारो
हरिद्वार हल्द्वानी नैनीताल मंडी धर्मशाला कोलकाता चेन्नई बेंगलुरु पुणे गुवाहाटी वाशिंगटन लंदन
"""
PLACE = regex.compile(
    rf"^\W{{0,3}}(?:नई |नयी )?(?:{'|'.join(_CITIES.split())}|"
    rf"\p{{L}}\S+?(?:पुर|ाबाद|गढ़|नगर|गंज|पुरी))(?![\p{{L}}\p{{M}}])"
    r"(?! (?:में|के|की|का|से|को|ने|और|व|तक|पर|स्थित|जिले)(?: |$))"
)
BYLINE = regex.compile(
    r"संवाददाता|संवाद|ब्यूरो|एजेंसी|प्रतिनिधि|रिपोर्टर|न्यूज|न्यूज़|समाचार सेवा|नेटवर्क|पीटीआई|\bभाषा\b|\bवार्ता\b|निप्र|@"
)
MASTHEAD = regex.compile(
    r"(?:सोम|मंगल|बुध|गुरु|गुरू|शुक्र|शनि|रवि)वार.{0,4}\d|\d,? \p{Devanagari}+,? \d{4}"
    r"|वर्ष\W{1,3}\d|अंक\W{1,3}\d|पृष्ठ\W{1,3}\d|मूल्य|www|RNI"
)
SELLING = regex.compile(
    r"\d{5} ?\d{5}|संपर्क|सम्पर्क|छूट|उपलब्ध|ऑफर|शुभकामना|सुविधा|मात्र|\bमो\.|www|(?i:call|ltd|offer)"
)
_PAGE = r"(?:पेज|पृष्ठ|पेज नं\.?|पृ\.)"
_NUMBER = r"(?P<page>\d{1,2}|एक|दो|तीन|चार|पांच|पाँच|छह|सात|आठ|नौ|दस|अंतिम|प्रथम)"
JUMP = regex.compile(
    rf"(?:^|(?<=[ ।]))[\p{{P}}\p{{S}} ]*?(?:(?:शेष|देखें|जारी)\W{{0,3}}(?:{_PAGE}\W{{0,3}}{_NUMBER}"
    rf"|{_NUMBER} ?{_PAGE}|अंदर)(?: ?पर)?(?: जारी| देखें)?"
    rf"|(?:^|•|(?<=।))\W{{0,3}}{_PAGE}\W{{0,3}}{_NUMBER}(?: ?पर)?(?: जारी| भी देखें| देखें)?)\W*$"
)
CONTINUATION = regex.compile(
    rf"(?:{_PAGE}\W{{0,3}}{_NUMBER}|{_NUMBER} {_PAGE}) (?:का शेष|के शेष|से आगे|से जारी)"
)
_NUMBER_WORDS = {"प्रथम": 1, "पाँच": 5} | {
    word: n
    for n, word in enumerate(["एक", "दो", "तीन", "चार", "पांच", "छह", "सात", "आठ", "नौ", "दस"], 1)
}
_LATIN, _DIGIT = regex.compile("[A-Za-z]"), regex.compile(r"\d")
_RARE = -9.0


def named_page(match: regex.Match[str]) -> int | None:
    word = match["page"] or ""
    return int(word) if word.isdigit() else _NUMBER_WORDS.get(word)


def line_cues(texts: Sequence[str]) -> dict[str, np.ndarray]:
    patterns = {
        "ends": SENTENCE_END,
        "dateline": DATELINE,
        "place": PLACE,
        "byline": BYLINE,
        "masthead": MASTHEAD,
        "selling": SELLING,
    }
    cues = {
        name: [bool(pattern.search(text)) for text in texts] for name, pattern in patterns.items()
    }
    counts: dict[str, Sequence[float]] = {
        "bullet": [text[0] in "•*" for text in texts],
        "dandas": [text.count("।") for text in texts],
        "words": [text.count(" ") + 1 for text in texts],
        "latin": [len(_LATIN.findall(text)) / len(text) for text in texts],
        "digits": [len(_DIGIT.findall(text)) / len(text) for text in texts],
    }
    return {name: np.array(values, float) for name, values in (cues | counts).items()}


def edge_words(texts: Sequence[str]) -> tuple[list[str], list[str]]:
    """The first and the last token of each line."""
    split = [text.split() for text in texts]
    return [(*tokens(words[0]), "")[0] for words in split], [
        ("", *tokens(words[-1]))[-1] for words in split
    ]


def affinity(language: LanguageModel, lasts: Sequence[str], firsts: Sequence[str]) -> np.ndarray:
    """How much likelier each first word is for following its last word, in nats."""
    if not len(lasts):
        return np.zeros(0)
    return np.clip(language.following(lasts, firsts) - language.alone(firsts), -4, 5)


def opens_sentence(language: LanguageModel, firsts: Sequence[str]) -> np.ndarray:
    opening = language.following([EDGE] * len(firsts), firsts) - language.alone(firsts)
    return np.clip(opening, -4, 3)


def rare_words(language: LanguageModel, text: str) -> set[str]:
    found = list({token for word in text.split() for token in tokens(word) if len(token) > 2})
    return {
        word[:6] for word, log in zip(found, language.frequency(found), strict=True) if log < _RARE
    }
