"""Build the package's two generated files: `python -m training.assets`."""

import random
from collections import deque
from dataclasses import replace

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image

from core.document import Box, Role
from training.paths import ROOT
from training.synth.canvas import Canvas
from training.synth.fonts import Face, find
from training.synth.typeset import PARAGRAPH, Flow, Style, columns, pour, set_heading, slots

# Invented stories, each a headline, its size in body cores, a number of columns and a text.
STORIES = (
    (
        "पुराने अखबारों को मिला नया घर",
        3.0,
        3,
        "नदीपुर। नगर पुस्तकालय ने 1952 से अब तक के 48 हजार अखबारों को सहेजने का काम सोमवार को पूरा कर लिया। "
        "पाठक अब किसी भी दिन का अंक कंप्यूटर पर खोज कर पढ़ सकेंगे। पुस्तकालय के तहखाने में रखे ये अखबार सीलन और "
        "दीमक से खराब हो रहे थे। ¶ परियोजना में 12 कर्मचारियों और 30 विद्यार्थियों ने दो साल तक काम किया। हर पन्ने "
        "को पहले साफ किया गया और फिर उसकी तस्वीर ली गई। फटे हुए पन्नों की मरम्मत हाथ के बने कागज से की गई। इस काम "
        "पर कुल 18 लाख रुपये खर्च हुए। ¶ पुस्तकालय समिति के अनुसार सबसे अधिक मांग पुराने चुनाव परिणामों और बाढ़ "
        "की खबरों की है। शोध करने वाले छात्र दूसरे जिलों से भी यहां आने लगे हैं। समिति अगले वर्ष पत्रिकाओं को भी "
        "इस संग्रह में जोड़ेगी। वाचनालय सुबह नौ बजे से शाम सात बजे तक खुला रहेगा।",
    ),
    (
        "अच्छी बारिश से किसानों के चेहरे खिले",
        2.4,
        3,
        "हरितगंज। जिले में तीन दिन से हो रही बारिश ने धान की सूखती फसल को नया जीवन दिया है। मौसम केंद्र ने इस "
        "दौरान 86 मिलीमीटर पानी दर्ज किया। गांवों के तालाब भर गए हैं और नहरों में भी पानी आ गया है। ¶ कृषि विभाग "
        "ने किसानों को खेतों की मेड़ मजबूत करने की सलाह दी है। विभाग को इस बार पिछले साल से अधिक उपज की उम्मीद है। "
        "मंडी में सब्जियों के दाम भी घटने लगे हैं। अगले सप्ताह मौसम साफ रहने का अनुमान है।",
    ),
)


def sample_page() -> None:
    """Typeset STORIES as the sample page that the portal and the tests use."""
    latin = find("NotoSerif-Condensed.ttf")[0]
    bold = Face(find("NotoSerifDevanagari-Bold.ttf")[0], find("NotoSerif-CondensedBold.ttf")[0])
    body = Style(
        Face(find("NotoSerifDevanagari-Regular.ttf")[0], latin),
        18,
        2.05,
        1,
        0.4,
        indent=1.5,
        bold=bold,
    )
    canvas, rng = Canvas(np.full((1210, 1220), 250, np.uint8)), random.Random(1)
    box = Box(50, 30, 1170, 1200)

    def heading(text: str, size: float, role: Role) -> Box:
        style = replace(body, face=bold, core=round(size * body.core), align="centre")
        return box._replace(
            top=14 + set_heading(Flow.start(canvas, role, None), deque(text.split()), style, box, 1)
        )

    box = heading("नमूना समाचार", 4.2, Role.MASTHEAD)
    canvas.draw_rule(box[:2], (box.right, box.top), random.Random(1))
    box = box._replace(top=box.top + 8)
    box = heading("नदीपुर, मंगलवार, 12 मार्च 2024", 0.95, Role.MASTHEAD)
    for (headline, size, count, text), rows in zip(STORIES, (9, 5), strict=True):
        canvas.draw_rule(box[:2], (box.right, box.top), random.Random(1))
        box = box._replace(top=box.top + 16)
        box = heading(headline, size, Role.HEADLINE)
        area = box._replace(bottom=box.top + rows * body.pitch + 4)
        words = deque(text.replace("¶", PARAGRAPH).split(" "))
        places = [slot for column in columns(area, count, 36) for slot in slots(column, body)]
        pour(
            Flow.start(canvas, Role.BODY, None),
            words,
            replace(body, bold=None),
            places,
            rng,
            finish=False,
        )
        assert not words, f"no room for {words}"
        box = box._replace(top=area.bottom + 24)
    Image.fromarray(canvas.grey[: box.top + 10]).quantize(16).save(
        ROOT / "web/static/sample.png", optimize=True
    )


def glyphless_font() -> None:
    """Build the font of one empty glyph in which exported PDFs hide their text."""
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder([".notdef", "blank"])
    builder.setupCharacterMap({32: "blank"})
    builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in (".notdef", "blank")})
    builder.setupHorizontalMetrics({".notdef": (500, 0), "blank": (500, 0)})
    builder.setupHorizontalHeader(ascent=750, descent=-250)
    builder.setupNameTable({"familyName": "Glyphless", "styleName": "Regular"})
    builder.setupPost()
    builder.save(ROOT / "core/export/glyphless.ttf")


if __name__ == "__main__":
    sample_page()
    glyphless_font()
