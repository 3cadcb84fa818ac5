"""Short stories in a strip across the page, or down a column with or without headlines."""

import random
from collections import deque
from dataclasses import replace

from core.document import Box, Role
from training.synth import inserts
from training.synth.canvas import BODY, Canvas
from training.synth.house import House
from training.synth.mastheads import draw_section_label
from training.synth.pictures import draw_picture
from training.synth.stories import draw_story
from training.synth.typeset import Flow, columns, pour, set_heading, slots


def draw_strip(canvas: Canvas, box: Box, house: House, rng: random.Random) -> int:
    """Draw a row of boxed briefs across the top of the box, and return the y below it."""
    strip = box._replace(bottom=box.top + rng.randint(11, 22) * BODY)
    kind = rng.choice(["frame", "tint", "plain", "rules"])
    heading = house.heading(rng.uniform(1.1, 1.8), rng)
    style, rows = rng.choice([house.body, house.aside]), rng.choice([1, 1, 2])
    count = max(2, round(house.columns_in(box.width) / rng.uniform(1, 2.2)))
    has_datelines = rng.random() < 0.7
    for cell in columns(strip, count, house.gutter):
        story, copy = canvas.new_item("article"), house.copy(rng)
        room = inserts.panel(canvas, cell, rng, kind)
        if kind == "plain" and cell.left > box.left:
            x = cell.left - house.gutter // 2
            canvas.draw_rule((x, cell.top), (x, cell.bottom), random.Random(1))
        if room.width > 24 * BODY and rng.random() < 0.5:
            picture = room._replace(left=room.right - min(room.height, room.width // 3))
            draw_picture(canvas, picture, rng, rng.random() < 0.3, story)
            room = room._replace(right=picture.left - 8)
        flow = Flow.start(canvas, Role.HEADLINE, story)
        room = room._replace(top=set_heading(flow, copy.phrase(), heading, room, rows))
        opening = copy.stock("datelines") if has_datelines else deque()
        grid = columns(room, 1 + (room.width > 36 * BODY), house.gutter)
        places = [slot for column in grid for slot in slots(column, style)]
        flow, words = Flow.start(canvas, Role.BODY, story), opening + copy.prose(200, 0)
        pour(flow, words, style, places, rng, bold=len(opening), last_word=copy.wording.last_word)
    if rng.random() < 0.6:
        canvas.draw_rule((box.left, strip.bottom + 5), (box.right, strip.bottom + 5), rng)
    return strip.bottom + rng.randint(10, 20)


def _open_column(canvas: Canvas, box: Box, house: House, rng: random.Random) -> Box:
    """Draw a column's panel and label, and return the room for its briefs."""
    room = inserts.panel(canvas, box, rng, rng.choice(["plain", "tint", "frame"]))
    if rng.random() < 0.75:
        return room._replace(top=draw_section_label(canvas, room, house, rng))
    return room


def draw_headed(canvas: Canvas, box: Box, house: House, rng: random.Random) -> None:
    """Fill a column with short stories whose headlines are small and alike."""
    room = _open_column(canvas, box, house, rng)
    plain = replace(house, body=rng.choice([house.body, house.aside]), ornament=0)
    plain = replace(plain, infographic_chance=0, byline_chance=house.byline_chance / 4)
    heading, is_ruled = house.heading(rng.uniform(1.05, 1.7), rng), rng.random() < 0.4
    while room.height > 12 * BODY:
        height = rng.randint(12, 38) * BODY
        bottom = room.bottom if room.height < height + 14 * BODY else room.top + height
        draw_story(canvas, room._replace(bottom=bottom), plain, rng, heading=heading)
        if is_ruled:
            canvas.draw_rule((room.left, bottom + 2), (room.right, bottom + 2), random.Random(1))
        room = room._replace(top=bottom + 5)


def draw_run_in(canvas: Canvas, box: Box, house: House, rng: random.Random) -> None:
    """Fill a column with briefs that have no headlines: a bullet, dateline or bold words open each."""
    room = _open_column(canvas, box, house, rng)
    style = replace(rng.choice([house.body, house.aside]), indent=0)
    style = replace(style, accent=rng.choice([None, rng.randint(56, 130)]))
    opener = rng.choice(["bullet", "dateline", "dateline", "lead-in", "lead-in"])
    bullet = [rng.choice(inserts.BULLETS)] * (opener == "bullet" or rng.random() < 0.3)
    is_ruled = rng.random() < 0.5
    gap = rng.randint(8, 20) if is_ruled else rng.choice([0, 6, 12, style.pitch])
    while len(places := slots(room, style)) > 2:
        count = rng.randint(4, 14)
        places = places if len(places) < count + 4 else places[:count]
        copy = house.copy(rng)
        opening = copy.stock("datelines") if opener == "dateline" else deque()
        if opener == "lead-in":
            opening = copy.phrase(rng.randint(2, 5)) + deque([":"] * (rng.random() < 0.6))
        opening.extendleft(bullet)
        flow = Flow.start(canvas, Role.BODY, canvas.new_item("article"))
        words = opening + copy.prose(160, 0)
        pour(flow, words, style, places, rng, bold=len(opening), last_word=copy.wording.last_word)
        room = room._replace(top=room.top + len(places) * style.pitch + gap)
        if is_ruled:
            y = room.top - gap // 2
            canvas.draw_rule((room.left, y), (room.right, y), random.Random(1))
