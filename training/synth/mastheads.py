"""Nameplates, folios, teasers and section labels."""

import random
from dataclasses import replace

from core.document import Box, Role
from training.synth import inserts
from training.synth.adverts import draw_advert
from training.synth.canvas import BODY, Canvas, inset
from training.synth.house import DISPLAY, House, faces
from training.synth.lettering import draw_lettering, draw_page_number
from training.synth.pictures import draw_picture
from training.synth.typeset import Copy, Flow, columns, draw_line, set_heading


def _flow(canvas: Canvas) -> Flow:
    return Flow.start(canvas, Role.MASTHEAD, canvas.new_item("masthead"))


def draw_masthead(canvas: Canvas, box: Box, house: House, rng: random.Random) -> int:
    """Draw a nameplate or a running head, and return the y below it."""
    copy, top = house.copy(rng), box.top
    if rng.random() < 0.55:
        top = _draw_nameplate(canvas, box, house, copy)
        if box.width > 60 * BODY and rng.random() < 0.3:
            top = _draw_teasers(canvas, box._replace(top=top), house, copy)
    strip = Box(box.left, top, box.right, top + round(BODY * rng.uniform(2.6, 5.5)))
    kind = rng.choice(["dark", "tint", "rules", "rules", "plain"])
    inserts.panel(canvas, strip, rng, kind)
    if top == box.top and strip.width > 30 * BODY and rng.random() < 0.85:
        strip = _draw_number_at_an_end(canvas, strip, house, rng)
    fields = ["folios", "folios", "papers", "sections"]
    count = min(4, max(1, strip.width // (24 * BODY)))
    for cell, field in zip(
        columns(inset(strip, 6), count, 3 * BODY), rng.sample(fields, count), strict=True
    ):
        size = rng.uniform(0.55, 1.15 if field == "folios" else strip.height / BODY / 1.9)
        style = house.small_bold(size, rng.choice(["left", "centre"]))
        style = replace(style, shade=inserts.WHITE if kind == "dark" else inserts.BLACK)
        slot = cell._replace(top=(strip.top + strip.bottom - style.core) // 2)
        draw_line(_flow(canvas), copy.stock(field), style, slot)
    return strip.bottom + rng.randint(6, 24)


def _draw_number_at_an_end(canvas: Canvas, strip: Box, house: House, rng: random.Random) -> Box:
    """Draw the page's number at one end of a running head, and return the rest of the strip."""
    style = house.heading(strip.height / BODY * rng.uniform(0.28, 0.6), rng)
    room, y = max(strip.height, 3 * style.core), (strip.top + strip.bottom) // 2
    if rng.random() < 0.5:
        draw_page_number(_flow(canvas), style, (strip.left + room // 2, y), rng)
        return strip._replace(left=strip.left + room)
    draw_page_number(_flow(canvas), style, (strip.right - room // 2, y), rng)
    return strip._replace(right=strip.right - room)


def _draw_nameplate(canvas: Canvas, box: Box, house: House, copy: Copy) -> int:
    rng = copy.rng
    size = min(rng.uniform(3, 18), box.width / BODY / 7, box.height / BODY / 9)
    face = rng.choice([rng.choice(faces(DISPLAY)), rng.choice(house.display), house.bold])
    squeeze, gap = rng.uniform(0.7, 1.35), rng.uniform(0.1, 0.8)
    style = replace(house.heading(size, rng), face=face, squeeze=squeeze, gap=gap, align="centre")
    plate = box._replace(bottom=box.top + round(2.1 * style.core))
    if box.width > 70 * BODY and size > 4.5 and rng.random() < 0.7:
        left, *_, right = columns(plate, 5, BODY)
        for ear in (left, right):
            if rng.random() < 0.4:
                draw_advert(canvas, ear, house, rng)
            else:
                _draw_teaser(canvas, ear, house, copy, 4)
        plate = plate._replace(left=left.right + BODY, right=right.left - BODY)
    elif rng.random() < 0.5:
        corner = house.small_bold(rng.uniform(0.8, 1.4), rng.choice(["left", "right"]))
        y = set_heading(_flow(canvas), copy.stock("folios"), corner, plate, 1)
        plate = plate._replace(top=y, bottom=plate.bottom + y - box.top)
    if plate.width > 6 * style.core and rng.random() < 0.3:
        emblem = plate._replace(right=plate.left + round(style.core * rng.uniform(0.8, 1.5)))
        draw_picture(canvas, inset(emblem, 3), rng, cut_out=True, story=canvas.new_item("masthead"))
        plate = plate._replace(left=emblem.right)
    words = copy.stock("papers") if rng.random() < 0.5 else copy.phrase(2)
    if (natural := sum(style.width(word) + gap * style.core for word in words)) > plate.width:
        style = replace(style, core=max(BODY, int(0.97 * style.core * plate.width / natural)))
    draw_lettering(_flow(canvas), words, style, plate, rng)
    if rng.random() < 0.35:
        motto = house.small_bold(rng.uniform(0.9, 1.6), rng.choice(["centre", "right"]))
        below = plate._replace(top=plate.bottom - 6, bottom=box.bottom)
        return set_heading(_flow(canvas), copy.phrase(rng.randint(3, 8)), motto, below, 1) + 4
    return plate.bottom + 4


def _draw_teasers(canvas: Canvas, box: Box, house: House, copy: Copy) -> int:
    row = box._replace(bottom=box.top + round(BODY * copy.rng.uniform(5.5, 7.5)))
    for cell in columns(row, copy.rng.randint(2, 3), BODY):
        _draw_teaser(canvas, cell, house, copy, 2)
    return row.bottom + 4


def _draw_teaser(canvas: Canvas, box: Box, house: House, copy: Copy, lines: int) -> None:
    """Draw a few bold lines that point at a story inside, perhaps beside a small picture."""
    rng, flow = copy.rng, _flow(canvas)
    room = inserts.panel(canvas, box, rng, rng.choice(["plain", "tint", "frame"]))
    if room.width > 16 * BODY and rng.random() < 0.6:
        picture = room._replace(right=room.left + min(room.height, room.width // 3))
        draw_picture(canvas, picture, rng, story=flow.story)
        room = room._replace(left=picture.right + 6)
    style = house.small_bold(rng.uniform(0.9, 1.4), rng.choice(["left", "centre"]))
    set_heading(flow, copy.phrase(), style, room, lines)


def draw_section_label(canvas: Canvas, box: Box, house: House, rng: random.Random) -> int:
    """Draw a label such as "In brief" at the top of the box, and return the y below it."""
    style = house.small_bold(rng.uniform(1.2, 2.3), rng.choice(["left", "centre", "centre"]))
    words = house.copy(rng).stock("sections")
    if rng.random() < 0.7:
        shade = rng.choice([rng.randint(10, 120), rng.randint(170, 220)])
        return inserts.set_on_bar(_flow(canvas), words, style, box, 1, shade) + 4
    y = set_heading(_flow(canvas), words, style, box, 1) + 3
    canvas.draw_rule((box.left, y), (box.right, y), rng)
    return y + 4


def draw_foot(canvas: Canvas, box: Box, house: House, rng: random.Random) -> int:
    """Draw a folio or the printer's imprint at the foot of the box, and return the y above it."""
    copy = house.copy(rng)
    foot = box._replace(top=box.bottom - 4 * BODY)
    if rng.random() < 0.5:
        style = house.small_bold(rng.uniform(0.8, 1.1), rng.choice(["left", "centre", "right"]))
        words = copy.stock(rng.choice(["folios", "papers"]))
        set_heading(_flow(canvas), words, style, foot._replace(top=foot.top + BODY), 1)
    else:
        canvas.draw_rule(foot[:2], (foot.right, foot.top), rng)
        style = replace(house.aside, core=BODY - 1, leading=1.7, align="centre")
        flow = Flow.start(canvas, Role.ADVERT, canvas.new_item("advert"))
        set_heading(flow, copy.stock("imprint"), style, foot._replace(top=foot.top + 2), 2)
    return foot.top - 6
