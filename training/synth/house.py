"""A newspaper's house style: the choices that hold across one page."""

import random
from dataclasses import dataclass, replace
from functools import cache

from training.synth.canvas import BODY
from training.synth.fonts import Face, random_face
from training.synth.typeset import Copy, Style
from training.synth.wording import WORDINGS, Wording

LANGUAGE_SHARES = {"hi": 0.68, "mr": 0.16, "en": 0.16}


@cache
def faces(weights: tuple[float, float]) -> list[Face]:
    """Return a fixed stock of faces, so that rendered words are reused from page to page."""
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
    wording: Wording
    # Editorial and feature pages print no datelines.
    dateline_chance: float
    # How busy stories are: it multiplies the chance of each subhead, sidebar and boxed story.
    ornament: float
    # Some pages hold mostly the ends of stories from other pages, and some mostly short headlines.
    continued_chance: float
    short_headline_chance: float

    def copy(self, rng: random.Random) -> Copy:
        """Return the text of a new story."""
        return Copy(rng, self.wording)

    def heading(self, size: float, rng: random.Random) -> Style:
        """Return a display style that is `size` times as large as the body text."""
        return Style(
            rng.choice(self.display),
            round(size * BODY),
            rng.uniform(1.6, 2.0),
            rng.uniform(0.65, 1.0),
            rng.uniform(0.18, 0.45),
            self.heading_align,
            rng.choice([10, 10, 10, 10, rng.randint(56, 130)]),
        )

    def small_bold(self, size: float, align: str) -> Style:
        return replace(self.aside, face=self.bold, core=round(size * BODY), align=align)

    def columns_in(self, width: int) -> int:
        return max(1, round((width + self.gutter) / (self.column + self.gutter)))


def random_house(rng: random.Random, language: str | None = None) -> House:
    """Return a house style for a language, or for any."""
    language = language or rng.choices(list(LANGUAGE_SHARES), list(LANGUAGE_SHARES.values()))[0]
    bold = rng.choice(faces(BOLD))
    body = Style(
        rng.choice(faces(TEXT)),
        BODY,
        rng.uniform(1.7, 2.3),
        rng.uniform(0.75, 1.05),
        rng.uniform(0.25, 0.5),
        "justify" if rng.random() < 0.85 else "left",
        rng.randint(0, 44),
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
        round(BODY * rng.uniform(15, 31)),
        round(body.pitch * rng.uniform(0.45, 1.15)),
        rng.choice([0.05, 0.5, 0.9, 1]),
        rng.choice([0, 0.3, 0.8]),
        rng.choice(["centre", "left", "justify", "centre"]),
        WORDINGS[language],
        rng.choice([0.1, 0.8, 0.95, 0.95, 0.95]),
        rng.choice([0.25, 0.6, 1.2, 1.8]),
        rng.choices([0, 0.1, 0.7], [8, 1.3, 0.7])[0],
        rng.choice([0.1, 0.1, 0.25, 0.8]),
    )
