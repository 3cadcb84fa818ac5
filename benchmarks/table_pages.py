"""Clippings with a table beside or under running text, whose true cells are known."""

import random
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from training.assets import STORIES
from training.synth import fonts

FONTS = (
    "NotoSerifDevanagari-Regular.ttf",
    "NotoSansDevanagari-Regular.ttf",
    "AnnapurnaSIL-Regular.ttf",
)
RULINGS = ("grid", "rows", "none")
# With the ruling "dots", the first column is this many pixels wider, and leaders fill the gap.
LEADERS_LENGTH = 380
SIZE = 24
PROSE_PITCH = 34
PROSE_WIDTH = 380
MARGIN = 30

NAMES = "गेहूं,चना,सरसों,पटना,जयपुर,नई दिल्ली,उत्तर प्रदेश,केरल,रमेश यादव,सीता देवी,भारत,जापान,हरी मिर्च,आलू"
HEADINGS = "नाम,कुल,भाव,अंक,जीते,हारे,वर्ष,संख्या,दर,स्थान"


@dataclass(frozen=True)
class TablePage:
    grey: np.ndarray
    rows: list[list[str]]
    ruling: str


def random_table_page(rng: random.Random) -> TablePage:
    """Return a table of 4 to 9 rows and 2 to 5 columns, with prose above it and perhaps beside it."""
    rows = _random_rows(rng)
    return draw_table_page(
        rows,
        rng.choice(RULINGS),
        font=rng.choice(FONTS),
        padding=rng.choice((10, 16, 30, 50)),
        pitch=rng.choice((PROSE_PITCH, 40, 48)),
        alignment=rng.choice((0, 0.5, 1)),
        beside=rng.random() < 0.5,
    )


def draw_table_page(
    rows: list[list[str]],
    ruling: str,
    font: str = FONTS[0],
    padding: int = 30,
    pitch: int = 44,
    alignment: float = 0,
    beside: bool = False,
) -> TablePage:
    """Draw a table. `alignment` runs from 0, for left, to 1, and the first column is always left."""
    face = ImageFont.truetype(fonts.find(font)[0].path, SIZE)
    widths = [max(map(face.getlength, column)) + 2 * padding for column in zip(*rows, strict=True)]
    widths[0] += LEADERS_LENGTH * (ruling == "dots")
    edges = np.cumsum([MARGIN + beside * (PROSE_WIDTH + MARGIN), *widths]).tolist()
    top = MARGIN + 6 * PROSE_PITCH
    bottom = top + pitch * len(rows)
    image = Image.new("L", (int(max(edges[-1], 2 * PROSE_WIDTH + 60)) + MARGIN, bottom + 50), 255)
    draw = ImageDraw.Draw(image)
    words = " ".join(story[3] for story in STORIES).replace("¶", "").split()
    _draw_prose(draw, face, words, MARGIN, (bottom - MARGIN) // PROSE_PITCH if beside else 5)
    _draw_prose(draw, face, words, 2 * MARGIN + PROSE_WIDTH, 5)
    for n, row in enumerate(rows):
        for m, cell in enumerate(row):
            spare = widths[m] - 2 * padding - face.getlength(cell)
            place = (
                edges[m] + padding + spare * alignment * (m > 0),
                top + n * pitch + pitch / 2 + 8,
            )
            if ruling == "dots" and m == 0:
                cell += " " + "." * int(spare / face.getlength("."))
            draw.text(place, cell, 0, face, anchor="ls")
    for y in range(top, bottom + 1, pitch) if ruling in ("grid", "rows") else ():
        draw.line((edges[0], y, edges[-1], y), 0)
    for x in edges if ruling == "grid" else ():
        draw.line((x, top, x, bottom), 0)
    return TablePage(np.asarray(image), rows, ruling)


def _draw_prose(
    draw: ImageDraw.ImageDraw, face: ImageFont.FreeTypeFont, words: list[str], left: int, lines: int
) -> None:
    """Draw justified lines, and remove their words from the list."""
    for n in range(lines):
        line = [words.pop(0)]
        while face.getlength(" ".join([*line, words[0]])) < PROSE_WIDTH:
            line.append(words.pop(0))
        gap = (PROSE_WIDTH - sum(map(face.getlength, line))) / (len(line) - 1)
        x = float(left)
        for word in line:
            draw.text((x, MARGIN + 25 + n * PROSE_PITCH), word, 0, face, anchor="ls")
            x += face.getlength(word) + gap


def _random_rows(rng: random.Random) -> list[list[str]]:
    count = rng.randint(3, 8)
    kinds = [
        "name",
        *rng.choices(("digit", "digit", "number", "amount", "name"), k=rng.randint(1, 3)),
    ]
    if rng.random() < 0.3:
        kinds.insert(0, "serial")
    cells = {
        "name": lambda _: rng.choice(NAMES.split(",")),
        "serial": lambda n: str(n + 1),
        "digit": lambda _: str(rng.randint(0, 9)),
        "number": lambda _: str(rng.randint(1, 10 ** rng.randint(1, 3))),
        "amount": lambda _: f"{rng.randint(1000, 99999):,}",
    }
    body = [[cells[kind](n) for kind in kinds] for n in range(count)]
    return [rng.sample(HEADINGS.split(","), len(kinds)), *body]
