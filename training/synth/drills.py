"""Pages that are full of what real pages have only one or two of, for the page network to practise on."""

import random
from dataclasses import replace

import numpy as np
import regex

from core.document import Box, Role
from training.synth import inserts
from training.synth.canvas import BODY, Canvas
from training.synth.house import House, random_house
from training.synth.lettering import draw_page_number
from training.synth.typeset import Flow, columns, draw_line, pour, set_heading, slots

WIDTH, HEIGHT = 1100, 1000


def random_drill_page(rng: random.Random) -> Canvas:
    """Return rows of drop caps, of page numbers, and of headlines that only a thin rule parts."""
    palette = tuple((rng.randint(-60, 70), rng.randint(-60, 60)) for _ in range(4))
    canvas, top = Canvas(np.full((HEIGHT, WIDTH), 255, np.uint8), palette=palette), 10
    while top < HEIGHT - 16 * BODY:
        house = random_house(rng, rng.choice(["en", "en", "hi"]))
        draw = rng.choices([_draw_drop_caps, _draw_page_numbers, _draw_headlines], [3, 3, 1.3])[0]
        top = draw(canvas, Box(15, top, WIDTH - 15, HEIGHT), house, rng) + rng.randint(4, 20)
    return canvas


def _flow(canvas: Canvas, role: Role) -> Flow:
    return Flow.start(canvas, role, None)


def _draw_drop_caps(canvas: Canvas, box: Box, house: House, rng: random.Random) -> int:
    """Draw short paragraphs side by side, each with a cap that may be pale, thin and tightly set."""
    body, copy = house.body, house.copy(rng)
    box = box._replace(bottom=box.top + rng.randint(5, 7) * body.pitch)
    for cell in columns(box, rng.randint(4, 5), house.gutter + 4):
        places = slots(inserts.panel(canvas, cell, rng, rng.choice(["plain"] * 5 + ["tint"])), body)
        rows, words = rng.choice([2, 2, 2, 3]), copy.prose(70, 0)
        core = (rows - 1) * body.pitch + (BODY if house.is_english else rng.randint(0, BODY))
        style = replace(
            house.heading(core / BODY, rng),
            face=rng.choice([body.face, house.bold, *house.display]),
            align="left",
            case="capitals",
            tracking=0,
            squeeze=rng.uniform(0.75, 1.05),
            shade=rng.choice([10, rng.randint(56, 130), rng.randint(110, 170)]),
        )
        initial = regex.match(r"\p{L}\p{M}*", rng.choice(words))
        cap = str(rng.randint(1, 9)) if rng.random() < 0.12 or not initial else initial[0]
        if len(places) > rows:
            draw_line(_flow(canvas, Role.BODY), [cap], style, places[0], drop_cap=True)
            left = canvas.lines[-1].band.right + rng.randint(1, 7)
            places[:rows] = [slot._replace(left=left) for slot in places[:rows]]
        pour(_flow(canvas, Role.BODY), words, body, places, rng, finish=False)
    return box.bottom


def _draw_page_numbers(canvas: Canvas, box: Box, house: House, rng: random.Random) -> int:
    """Draw the ends of running heads side by side, each a number with a few words beside it."""
    box = box._replace(bottom=box.top + round(BODY * rng.uniform(3, 8)))
    for cell in columns(box, rng.randint(3, 4), rng.randint(BODY, 5 * BODY)):
        kind = rng.choice(["dark", "tint", "frame", "rules", "plain"])
        inserts.panel(canvas, cell, rng, kind)
        style = house.heading(cell.height / BODY * rng.uniform(0.25, 0.6), rng)
        room, y = max(cell.height, round(2.6 * style.core)), (cell.top + cell.bottom) // 2
        is_first = rng.random() < 0.5
        x = cell.left + room // 2 if is_first else cell.right - room // 2
        draw_page_number(_flow(canvas, Role.MASTHEAD), style, (x, y), rng)
        small = house.small_bold(rng.uniform(0.55, 1.3), "left" if is_first else "right")
        small = replace(small, shade=inserts.WHITE if kind == "dark" else inserts.BLACK)
        rest = Box(
            cell.left + room * is_first + 8,
            y - BODY // 2,
            cell.right - room * (not is_first) - 8,
            y,
        )
        if rest.width > 8 * BODY:
            draw_line(_flow(canvas, Role.MASTHEAD), list(house.copy(rng).phrase(2)), small, rest)
    return box.bottom


def _draw_headlines(canvas: Canvas, box: Box, house: House, rng: random.Random) -> int:
    """Draw headlines of one face side by side, with an upright rule in each narrow gap."""
    style = replace(house.heading(rng.uniform(1.4, 3.2), rng), align="justify")
    gap, bottom = round(style.core * rng.uniform(0.5, 1.3)), box.top
    cells = columns(box, rng.randint(2, 3), gap)
    for cell in cells:
        words = house.copy(rng).phrase()
        bottom = max(bottom, set_heading(_flow(canvas, Role.HEADLINE), words, style, cell, 2))
    for x in (cell.left - gap // 2 for cell in cells[1:]):
        canvas.draw_rule((x, box.top + style.core // 3), (x, bottom), rng)
    return bottom
