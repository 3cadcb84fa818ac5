"""The HTML of a line on the desk.

A page has thousands of words and is sent anew after each change, which a template would make
slow.
"""

import json

import regex
from markupsafe import Markup, escape

from core.document import Box, Line, Word
from core.recognize.confidence import DOUBTFUL

_DIGIT = regex.compile(r"\d")


def line_html(line: Line) -> Markup:
    """Return a paragraph with a span for each word. An empty line gets one span to click on."""
    words = " ".join(map(_word_html, line.words))
    words = words or f'<span class="word empty-line" {_box_attribute(line.box)}></span>'
    return Markup(f'<p class="line" id="{escape(line.id)}" {_box_attribute(line.box)}>{words}</p>')


def _box_attribute(box: Box) -> str:
    return f'data-boxes="{box.left},{box.top},{box.right},{box.bottom}"'


def _word_html(word: Word) -> str:
    classes = "word corrected" if word.corrected else "word"
    if word.confidence < DOUBTFUL:
        classes += " doubtful figure" if _DIGIT.search(word.text) else " doubtful"
    attributes = f'id="{escape(word.id)}" class="{classes}" {_box_attribute(word.box)}'
    if word.alternatives:
        texts = json.dumps([choice.text for choice in word.alternatives], ensure_ascii=False)
        attributes += f' data-alternatives="{escape(texts)}"'
    return f"<span {attributes}>{escape(word.text)}</span>"
