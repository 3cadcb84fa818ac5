"""Typeset the invented front page that the README shows: `python -m training.front_page`."""

import random
from collections import deque
from dataclasses import dataclass, replace

import cv2
import numpy as np
import skimage.data
from PIL import Image

from core.document import Box, Role
from training.assets import STORIES
from training.paths import CHECKPOINTS
from training.synth.canvas import Canvas
from training.synth.fonts import Face, find
from training.synth.typeset import PARAGRAPH, Flow, Style, columns, pour, set_heading, slots

WIDTH, HEIGHT = 1840, 1890
MARGIN, GUTTER, COLUMNS = 50, 34, 5


@dataclass(frozen=True)
class Story:
    """`size` is the headline's, in body cores. `place` is a first column, a count, a top and a bottom."""

    headline: str
    size: float
    text: str
    place: tuple[int, int, int, int]
    caption: str | None = None


_STORIES = (
    Story(STORIES[0][0], 3.9, STORIES[0][3], (0, 4, 260, 690)),
    Story(
        "नया पुल आज से खुलेगा",
        2.0,
        "सोनघाट। नदी पर तीन साल में बना नया पुल मंगलवार से वाहनों के लिए खोल दिया जाएगा। इससे उस पार के 14 "
        "गांवों के किसान बीस मिनट में मंडी पहुंच सकेंगे। अभी उन्हें नाव से या लंबे रास्ते से आना पड़ता है। ¶ पुल की "
        "लंबाई 420 मीटर है और दोनों ओर पैदल चलने की जगह छोड़ी गई है। पुरानी नाव इस महीने के अंत तक चलती रहेगी। "
        "नाविकों को पुल की देखभाल का काम दिया जाएगा। बस सेवा अगले सप्ताह से शुरू होगी। पहली बस सुबह छह बजे चलेगी।",
        (4, 1, 260, 1030),
    ),
    Story(
        "पहाड़ी गांवों में पहली बार कॉफी की फसल",
        3.0,
        "देवगिरि। चार साल पहले लगाए गए कॉफी के पौधों ने इस बार पहली फसल दी है। छह गांवों के 90 परिवारों ने मिलकर "
        "लगभग 11 टन बीज तोड़े हैं। ये पौधे उन ढलानों पर लगाए गए थे जहां पहले कुछ नहीं उगता था। ¶ किसानों की समिति ने "
        "बीज सुखाने और भूनने की मशीन खरीदी है। तैयार कॉफी शहर की दुकानों में बिकने लगी है। समिति का कहना है कि हर "
        "परिवार की सालाना आय में 40 हजार रुपये तक की बढ़त होगी। ¶ बागवानी केंद्र अगले मौसम में दस और गांवों को पौधे "
        "देगा। इसके लिए आवेदन पंचायत भवन में जमा किए जा सकते हैं। किसानों को छाया देने वाले पेड़ लगाना भी सिखाया जाएगा।",
        (0, 4, 710, 1120),
        "समिति की दुकान पर नई कॉफी का पहला प्याला।",
    ),
    Story(
        "बेटियों ने जीती कबड्डी",
        2.0,
        "रामपुरा। कन्या विद्यालय की टीम ने जिला कबड्डी प्रतियोगिता जीत ली है। अंतिम मुकाबले में उसने पिछली विजेता को "
        "38 के मुकाबले 41 अंक बनाकर हराया। आधे समय तक टीम सात अंक से पीछे थी। ¶ खिलाड़ी रोज सुबह खेत के किनारे बने "
        "मैदान में अभ्यास करती हैं। गांव लौटने पर लोगों ने ढोल बजाकर उनका स्वागत किया। अब यह टीम अगले महीने राज्य "
        "स्तर पर खेलने जाएगी। पंचायत ने यात्रा का खर्च उठाने की घोषणा की है।",
        (4, 1, 1050, 1820),
    ),
    Story(STORIES[1][0], 3.2, STORIES[1][3], (0, 4, 1130, 1425)),
    Story(
        "अस्पताल में रात को भी होगी जांच",
        1.7,
        "नदीपुर। जिला अस्पताल की प्रयोगशाला अब चौबीसों घंटे खुली रहेगी। इसके लिए आठ नए कर्मचारी रखे गए हैं। अब तक "
        "रात में आने वाले मरीजों को खून की जांच के लिए सुबह तक रुकना पड़ता था। ¶ जांच की रिपोर्ट दो घंटे में मिल "
        "जाएगी और इसका कोई शुल्क नहीं लगेगा। अस्पताल में हर रात औसतन 60 मरीज आते हैं। इनमें से आधे दूर के गांवों "
        "के होते हैं। उनके साथ आने वालों के लिए परिसर में विश्राम घर भी बनाया जा रहा है। यह बरसात से पहले तैयार हो "
        "जाएगा। वहां सस्ता भोजन भी मिलेगा।",
        (0, 2, 1440, 1870),
    ),
    Story(
        "छात्रों ने साफ किया पुराना तालाब",
        1.8,
        "हरितगंज। महाविद्यालय के 200 छात्रों ने दस दिन में नगर के सबसे पुराने तालाब की सफाई कर दी। उन्होंने वहां से "
        "35 ट्रक गाद और कचरा निकाला। खुदाई में पत्थर की सीढ़ियां भी मिलीं जो वर्षों से मिट्टी में दबी थीं। ¶ नगर "
        "पालिका अब तालाब के चारों ओर पेड़ और बत्तियां लगाएगी। गंदे पानी की दो नालियों को दूसरी ओर मोड़ दिया गया "
        "है। आसपास के लोगों को उम्मीद है कि इससे उनके कुओं में भी पानी लौटेगा। छात्रों ने अगली छुट्टियों में बावड़ी "
        "की सफाई करने का निश्चय किया है।",
        (2, 2, 1440, 1850),
    ),
)


def front_page() -> np.ndarray:
    """Return the page in grey."""
    bold = Face(find("NotoSerifDevanagari-Bold.ttf")[0], find("NotoSerif-CondensedBold.ttf")[0])
    plain = Face(find("NotoSerifDevanagari-Regular.ttf")[0], find("NotoSerif-Condensed.ttf")[0])
    body, rng = Style(plain, 18, 2.05, 1, 0.4, indent=1.5), random.Random(1)
    canvas = Canvas(np.full((HEIGHT, WIDTH), 250, np.uint8))
    page = Box(MARGIN, 30, WIDTH - MARGIN, HEIGHT)
    grid = columns(page, COLUMNS, GUTTER)

    def heading(text: str, size: float, role: Role, box: Box) -> Box:
        style = replace(body, face=bold, core=round(size * body.core), align="centre")
        lines = 1 if box.width > 2 * grid[0].width else 2
        bottom = set_heading(Flow.start(canvas, role, None), deque(text.split()), style, box, lines)
        return box._replace(top=bottom + 14)

    under_name = heading("नमूना समाचार", 4.6, Role.MASTHEAD, page)
    heading("नदीपुर, मंगलवार, 12 मार्च 2024", 0.95, Role.MASTHEAD, under_name)
    for story in _STORIES:
        first, count, top, bottom = story.place
        box = Box(grid[first].left, top + 14, grid[first + count - 1].right, bottom)
        cv2.line(canvas.grey, (box.left, top), (box.right, top), (60,), 2)
        box = heading(story.headline, story.size, Role.HEADLINE, box)
        areas = columns(box, count, GUTTER)
        if story.caption:
            picture = areas.pop()._replace(bottom=box.bottom - 90)
            _paste_photograph(canvas.grey, picture)
            under = picture._replace(top=picture.bottom + 8, bottom=box.bottom)
            heading(story.caption, 0.9, Role.CAPTION, under)
        words = deque(story.text.replace("¶", PARAGRAPH).split(" "))
        places = [slot for area in areas for slot in slots(area, body)]
        pour(Flow.start(canvas, Role.BODY, None), words, body, places, rng, finish=False)
        assert not words, f"no room for {words}"
    return canvas.grey


def _paste_photograph(grey: np.ndarray, box: Box) -> None:
    """Paste scikit-image's cup of coffee, by Rachel Michetti (CC0)."""
    photograph = cv2.cvtColor(skimage.data.coffee(), cv2.COLOR_RGB2GRAY)
    size = (box.width, box.height)
    grey[box.top : box.bottom, box.left : box.right] = cv2.resize(photograph, size)


if __name__ == "__main__":
    CHECKPOINTS.mkdir(exist_ok=True)
    Image.fromarray(front_page()).save(CHECKPOINTS / "front-page.png")
