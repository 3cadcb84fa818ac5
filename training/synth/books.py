"""Pages of books and magazines, whose one text runs down whole columns, past its headings."""

import random
from collections import deque
from dataclasses import replace

from core.document import Box, Role
from training.synth import inserts
from training.synth.canvas import BODY, Canvas
from training.synth.house import House
from training.synth.typeset import Copy, Flow, Style, columns, pour, set_heading, slots


def draw_book_page(canvas: Canvas, box: Box, house: House, rng: random.Random) -> None:
    """Fill the box with one or two columns of prose or verse, loosely set."""
    canvas.is_book = True
    story, copy = canvas.new_item("article"), house.copy(rng)
    count = rng.choice([1, 2, 2]) if box.width > 44 * BODY and box.height > 25 * BODY else 1
    style = replace(
        house.body,
        face=rng.choice([house.body.face, house.body.face, house.bold]),
        leading=rng.uniform(1.9, 3.2 if count == 1 else 2.6),
        gap=rng.uniform(0.35, 1.3 if count == 1 else 0.6),
    )
    if box.height > 25 * BODY:
        box = _draw_running_head(canvas, box, style, copy)
    if box.height > 14 * BODY and rng.random() < 0.35:
        title = replace(house.heading(rng.uniform(1.1, 2.4), rng), align="centre")
        flow = Flow.start(canvas, Role.HEADLINE, story)
        top = set_heading(flow, copy.phrase(rng.randint(1, 5)), title, box, 1)
        box = box._replace(top=top + rng.randint(10, 50))
    elif box.height > 50 * BODY and rng.random() < 0.2:
        across = box._replace(bottom=box.top + round(box.height * rng.uniform(0.2, 0.35)))
        rng.choice([inserts.sidebar, inserts.captioned_picture])(canvas, across, story, house, copy)
        box = box._replace(top=across.bottom + BODY)
    if count == 1 and rng.random() < 0.3:
        return _set_verse(Flow.start(canvas, Role.BODY, story), box, style, copy)
    words = copy.prose(1200, rng.choice([0.2, 0.5]))
    interruption_chance = rng.choice([0, 0.6, 0.9])
    for column in columns(box, count, house.gutter + 6):
        while column.height > style.pitch:
            is_interrupted = column.height > 16 * BODY and rng.random() < interruption_chance
            rows = rng.choice([0, 3, 5, 8, 12]) if is_interrupted else None
            places = slots(column, style)[:rows]
            flow = Flow.start(canvas, Role.BODY, story)
            finish = is_interrupted and rng.random() < 0.8
            pour(flow, words, style, places, rng, finish=finish, last_word=copy.wording.last_word)
            if not is_interrupted:
                break
            column = column._replace(top=column.top + len(places) * style.pitch + 6)
            column = column._replace(top=_interrupt(canvas, column, story, house, copy) + 6)
            words = copy.prose(600) if finish else words
    return None


def _draw_running_head(canvas: Canvas, box: Box, style: Style, copy: Copy) -> Box:
    """Draw the page's number and the book's title at the top or foot, and return the room left."""
    rng, is_at_foot = copy.rng, copy.rng.random() < 0.4
    if rng.random() < 0.25:
        return box
    strip = box._replace(top=box.bottom - 2 * BODY) if is_at_foot else box
    texts = [copy.phrase(rng.randint(1, 3)), deque([str(rng.randint(1, 400))])]
    for words, align in zip(texts, rng.sample(["left", "centre", "right"], 2), strict=True):
        flow = Flow.start(canvas, Role.MASTHEAD, canvas.new_item("masthead"))
        set_heading(flow, words, replace(style, align=align), strip, 1)
    gap = rng.randint(3 * BODY, 5 * BODY)
    return box._replace(bottom=box.bottom - gap) if is_at_foot else box._replace(top=box.top + gap)


def _interrupt(canvas: Canvas, column: Box, story: int, house: House, copy: Copy) -> int:
    """Draw a heading, a figure or a box at the top of the column, and return the y below it."""
    rng, dice = copy.rng, copy.rng.random()
    if dice < 0.5 or column.height < 12 * BODY:
        style = house.small_bold(rng.uniform(1, 1.5), rng.choice(["left", "left", "centre"]))
        style = replace(style, shade=rng.choice([inserts.BLACK, rng.randint(56, 130)]))
        words = copy.phrase(rng.randint(1, 9))
        words.extendleft([f"{rng.randint(1, 9)}.{rng.randint(1, 9)}"] * (rng.random() < 0.5))
        flow = replace(Flow.start(canvas, Role.SUBHEAD, story), is_crosshead=True)
        return set_heading(flow, words, style, column._replace(top=column.top + 6), 2)
    box = column._replace(bottom=min(column.bottom, column.top + rng.randint(8, 26) * BODY))
    if dice < 0.63:
        inserts.diagram(canvas, box, story, house, copy)
    elif dice < 0.77:
        inserts.captioned_picture(canvas, box, story, house, copy, 0.9)
    else:
        inserts.sidebar(canvas, box, story, house, copy)
    return box.bottom + 6


def _set_verse(flow: Flow, box: Box, style: Style, copy: Copy) -> None:
    """Set ragged lines, with gaps between stanzas."""
    rng = copy.rng
    style = replace(style, align="left", indent=0)
    places = [
        slot._replace(right=slot.right - round(rng.uniform(0, 0.4) * slot.width))
        for slot in slots(box, style)
        if rng.random() > 0.12
    ]
    pour(flow, copy.prose(900, 0.6), style, places, rng, last_word=copy.wording.last_word)
