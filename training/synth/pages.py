"""Newspaper pages and clippings with exact truth for lines, roles, order and articles."""

import random
from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from core.document import Box, Role
from training.synth import inserts
from training.synth.canvas import BODY, Canvas, inset
from training.synth.furniture import draw_advert, draw_masthead
from training.synth.house import House, random_house
from training.synth.stories import draw_story
from training.synth.typeset import Copy, Flow, pour, set_heading, slots


@dataclass(frozen=True)
class TrueArticle:
    headline: str
    text: str


def random_page(rng: random.Random, size: tuple[int, int] | None = None) -> Canvas:
    """A page, a clipping or a book's page. `size` asks for a page of (columns, lines)."""
    house = random_house(rng)
    kind = "page" if size else rng.choices(["page", "clipping", "book"], [5, 4, 1.2])[0]
    count = rng.randint(4, 7) if kind == "page" else rng.randint(1, 4) if kind == "clipping" else 2
    count, lines = size or (
        count,
        count * rng.randint(11, 17) if kind == "page" else rng.randint(20, 55),
    )
    margin = rng.choice([6, 15, 30, 60])
    width, height = count * (house.column + house.gutter), lines * house.body.pitch
    canvas = Canvas(np.full((height + 2 * margin, width + 2 * margin), 255, np.uint8))
    box = Box(margin, margin, margin + width, margin + height)
    if (
        kind != "book"
        and count > 1
        and lines > 30
        and rng.random() < (0.85 if kind == "page" else 0.4)
    ):
        box = box._replace(top=draw_masthead(canvas, box, house, rng))
    if kind == "page":
        _divide(canvas, box, house, rng)
    elif kind == "clipping":
        draw_story(canvas, box, house, rng)
    else:
        _book_page(canvas, box, house, rng)
    return canvas


def _book_page(canvas: Canvas, box: Box, house: House, rng: random.Random) -> None:
    """One column of prose or verse, loosely set, perhaps under a page number and a title."""
    story, copy = canvas.new_id(), Copy(rng)
    style = replace(
        house.body,
        face=rng.choice([house.body.face, house.bold]),
        leading=rng.uniform(1.9, 3.2),
        gap=rng.uniform(0.4, 1.3),
    )
    for role, words, chance in (
        (Role.MASTHEAD, deque([str(rng.randint(1, 400))]), 0.6),
        (Role.HEADLINE, copy.phrase(rng.randint(2, 5)), 0.5),
    ):
        if rng.random() < chance:
            heading = replace(
                style,
                core=round(BODY * rng.uniform(1, 1.4)),
                align=rng.choice(["left", "centre", "centre"]),
            )
            flow = Flow.start(canvas, role, story if role is Role.HEADLINE else None)
            box = box._replace(top=set_heading(flow, words, heading, box, 1) + rng.randint(10, 40))
    places = slots(box, style)[: rng.choice([5, 8, 99, 99])]
    flow, words = Flow.start(canvas, Role.BODY, story), copy.prose(900, rng.choice([0.2, 0.6]))
    if rng.random() < 0.35:
        style = replace(style, align=rng.choice(["left", "justify"]), indent=0)
        places = [
            slot._replace(
                right=slot.right - round(rng.uniform(0, 0.3) * slot.width * (style.align == "left"))
            )
            for slot in places
        ]
    # Gaps between stanzas and paragraphs.
    pour(flow, words, style, [slot for slot in places if rng.random() > 0.05], rng)


def _divide(canvas: Canvas, box: Box, house: House, rng: random.Random) -> None:
    count, tall = house.columns_in(box.width), box.height / BODY
    if tall < 110 and box.width * box.height < 0.3 * canvas.grey.size and rng.random() < 0.09:
        return draw_advert(canvas, box, house, rng)
    is_package = count > 2 and 55 < tall < 140 and rng.random() < 0.06
    if is_package:
        # A banner over a package of stories, which each have their own headline.
        flow, style = (
            Flow.start(canvas, Role.SUBHEAD, None),
            house.heading(rng.uniform(3.5, 6), rng),
        )
        box = box._replace(top=set_heading(flow, Copy(rng).phrase(), style, box, 1) + 8)
    too_tall = not is_package and tall > rng.uniform(45, 100) * (0.75 if count == 1 else 1)
    too_wide = is_package or count > rng.choice([1, 2, 3, 3, 4, 5, 6])
    ruled = rng.random() < house.rule_chance
    if too_tall and not (too_wide and rng.random() < 0.45):
        y = box.top + round(box.height * rng.uniform(0.3, 0.7))
        gap = rng.randint(4, 12)
        if ruled:
            canvas.draw_rule((box.left, y), (box.right, y), rng)
        parts = [box._replace(bottom=y - gap), box._replace(top=y + gap)]
    elif too_wide:
        x = (
            box.left
            + round((box.width + house.gutter) * rng.randint(1, count - 1) / count)
            - house.gutter // 2
        )
        gap = house.gutter // 2 + rng.choice([0, 1, 4])
        if ruled:
            canvas.draw_rule((x, box.top), (x, box.bottom), rng)
        parts = [box._replace(right=x - gap), box._replace(left=x + gap)]
    elif count <= 2 and tall < 45 and rng.random() < 0.25:
        if not ruled and rng.random() < 0.6:
            box = inserts.panel(canvas, inset(box, 1), rng, "rules")
        return draw_story(canvas, box, house, rng, titled=False)
    else:
        return draw_story(canvas, box, house, rng)
    for part in parts:
        _divide(canvas, part, house, rng)
    return None


def true_articles(canvas: Canvas) -> list[TrueArticle]:
    stories: dict[int | None, dict[Role, str]] = {}
    for line in canvas.lines:
        texts = stories.setdefault(line.story, {})
        texts[line.role] = texts.get(line.role, "") + line.text + ("" if line.drop_cap else " ")
    return [
        TrueArticle(texts.get(Role.HEADLINE, "").strip(), texts[Role.BODY].strip())
        for texts in stories.values()
        if Role.BODY in texts
    ]
