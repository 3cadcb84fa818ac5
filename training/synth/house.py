"""A newspaper's house style: the choices that hold across one page."""

import random
from dataclasses import dataclass, replace
from functools import cache

from training.synth.canvas import BODY
from training.synth.fonts import Face, random_face
from training.synth.typeset import Style

PLACES = (
    "जयपुर",
    "लखनऊ",
    "भोपाल",
    "नई दिल्ली",
    "पटना",
    "इंदौर",
    "शिमला",
    "रांची",
    "देहरादून",
    "रायपुर",
    "कानपुर",
    "मुंबई",
    "वाराणसी",
    "उदयपुर",
    "ग्वालियर",
    "चंडीगढ़",
    "मेरठ",
    "सागर",
    "कोटा",
    "हिसार",
)
DESKS = (
    "संवाददाता",
    "विशेष संवाददाता",
    "कार्यालय संवाददाता",
    "ब्यूरो",
    "एजेंसी",
    "नगर प्रतिनिधि",
    "समाचार सेवा",
    "सिटी रिपोर्टर",
    "न्यूज नेटवर्क",
    "भाषा",
    "निप्र",
    "वार्ता",
)


@cache
def faces(weights: tuple[float, float]) -> list[Face]:
    """A fixed stock, so that rendered words are reused from page to page."""
    rng = random.Random(str(weights))
    return [random_face(rng, weights) for _ in range(28)]


TEXT, BOLD, DISPLAY = (0.085, 0.16), (0.16, 0.26), (0.11, 0.34)


@dataclass(frozen=True)
class House:
    body: Style
    aside: Style
    bold: Face
    display: tuple[Face, ...]
    column: int
    gutter: int
    rule_chance: float
    byline_chance: float
    heading_align: str

    def heading(self, size: float, rng: random.Random) -> Style:
        return Style(
            rng.choice(self.display),
            round(size * BODY),
            rng.uniform(1.6, 2.0),
            rng.uniform(0.65, 1.0),
            rng.uniform(0.18, 0.45),
            self.heading_align,
            rng.choice([10, 10, 10, 10, 60, 110]),
        )

    def small_bold(self, size: float, align: str) -> Style:
        return replace(self.aside, face=self.bold, core=round(size * BODY), align=align)

    def columns_in(self, width: int) -> int:
        return max(1, round((width + self.gutter) / (self.column + self.gutter)))


def random_house(rng: random.Random) -> House:
    bold = rng.choice(faces(BOLD))
    body = Style(
        rng.choice(faces(TEXT)),
        BODY,
        rng.uniform(1.7, 2.3),
        rng.uniform(0.75, 1.05),
        rng.uniform(0.25, 0.5),
        "justify" if rng.random() < 0.85 else "left",
        rng.randint(0, 50),
        rng.choice([0, 1.2, 1.6, 2.2, 3]),
        bold,
    )
    aside = replace(body, align=rng.choice(["left", "justify"]), indent=0)
    if rng.random() < 0.55:
        aside = replace(
            aside,
            face=rng.choice(faces(TEXT)),
            core=BODY + rng.choice([-1, 0, 0, 1]),
            squeeze=rng.uniform(0.75, 1.0),
            leading=body.leading * rng.uniform(0.92, 1.1),
        )
    return House(
        body,
        aside,
        bold,
        tuple(rng.sample(faces(DISPLAY), 3)),
        round(BODY * rng.uniform(15, 33)),
        round(body.pitch * rng.uniform(0.45, 1.15)),
        rng.choice([0.05, 0.5, 0.9, 1]),
        rng.choice([0, 0.3, 0.8]),
        rng.choice(["centre", "left", "justify", "justify"]),
    )


def dateline(rng: random.Random) -> list[str]:
    form = rng.choice(
        [
            "{p}।",
            "{p}।",
            "{p} ।",
            "{p}'",
            "{p} ({d})।",
            "{d}, {p} :",
            "{p}, {d}।",
            "{p}:",
            "■ {d}, {p}:",
            "{p}, {n} जुलाई ({d}):",
            "{d} @ {p}.",
            "{p}, ({d})।",
        ]
    )
    return form.format(p=rng.choice(PLACES), d=rng.choice(DESKS), n=rng.randint(1, 30)).split()


def byline(rng: random.Random) -> list[str]:
    form = rng.choice(
        ["{d}", "{d}", "■ {d}, {p}", "{d} । {p}", "{p} {d}", "desk@example.com", "{n}"]
    )
    name = (
        f"{rng.choice(['राम', 'सीता', 'अजय', 'मीना'])} {rng.choice(['शर्मा', 'सिंह', 'वर्मा', 'खान'])}"
    )
    return form.format(p=rng.choice(PLACES), d=rng.choice(DESKS), n=name).split()
