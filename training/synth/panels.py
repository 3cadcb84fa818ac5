"""Panels among the stories that are no stories: the weather, teasers and cartoons."""

import random
from collections import deque
from dataclasses import replace

import cv2

from core.document import Box, Role
from training.synth import inserts
from training.synth.canvas import BODY, Canvas, inset
from training.synth.house import House
from training.synth.mastheads import draw_section_label
from training.synth.pictures import draw_picture
from training.synth.typeset import Flow, columns, pour, set_heading, slots


def _open(canvas: Canvas, box: Box, house: House, rng: random.Random) -> Box:
    room = inserts.panel(canvas, box, rng, rng.choice(["tint", "frame", "rules"]))
    return room._replace(top=draw_section_label(canvas, room, house, rng))


def draw_weather(canvas: Canvas, box: Box, house: House, rng: random.Random) -> None:
    """Fill the box with a label, a line or two of forecast, and figures beside small pictures."""
    room, item, copy = _open(canvas, box, house, rng), canvas.new_item("masthead"), house.copy(rng)
    places = slots(room, house.aside)[: rng.randint(0, 4)]
    flow = Flow.start(canvas, Role.MASTHEAD, item)
    pour(flow, copy.prose(60), house.aside, places, rng, last_word=copy.wording.last_word)
    room = room._replace(top=room.top + len(places) * house.aside.pitch + 4)
    figures = replace(house.heading(rng.uniform(1, 2.4), rng), align="left")
    for cell in columns(room, max(1, room.width // (14 * BODY)), BODY):
        while cell.height > 7 * BODY:
            icon = cell._replace(right=cell.left + 4 * BODY, bottom=cell.top + 4 * BODY)
            draw_picture(canvas, icon, rng, True, item)
            beside, flow = cell._replace(left=icon.right + 6), replace(flow, id=canvas.new_id())
            top = set_heading(flow, copy.stock("places"), house.aside, beside, 1)
            reading = deque([f"{rng.uniform(5, 45):.1f}"])
            top = set_heading(flow, reading, figures, beside._replace(top=top), 1)
            cell = cell._replace(top=max(top, icon.bottom) + 8)


def draw_teasers(canvas: Canvas, box: Box, house: House, rng: random.Random) -> None:
    """Fill the box with a label and a few bold lines about each of some stories on other pages."""
    room = _open(canvas, box, house, rng)
    style = house.small_bold(rng.uniform(1, 1.6), rng.choice(["left", "centre"]))
    pointer = replace(house.aside, align="right")
    for cell in columns(room, house.columns_in(room.width), house.gutter):
        while cell.height > 7 * BODY:
            copy = house.copy(rng)
            flow = Flow.start(canvas, Role.MASTHEAD, canvas.new_item("masthead"))
            if cell.height > 20 * BODY and rng.random() < 0.4:
                picture = cell._replace(bottom=cell.top + 9 * BODY)
                draw_picture(canvas, picture, rng, story=flow.story)
                cell = cell._replace(top=picture.bottom + 2)
            top = set_heading(flow, copy.phrase(), style, cell, rng.randint(2, 3), 0.7)
            page = deque(list(copy.stock("jumps_to"))[-3:])
            top = set_heading(flow, page, pointer, cell._replace(top=top), 1) + 4
            canvas.draw_rule((cell.left, top), (cell.right, top), random.Random(1))
            cell = cell._replace(top=top + 4)


def draw_cartoon(canvas: Canvas, box: Box, house: House, rng: random.Random) -> None:
    """Fill the box with a line drawing that has a speech bubble."""
    room, item = _open(canvas, box, house, rng), canvas.new_item("photo")
    if min(room.width, room.height) < 12 * BODY:
        return
    for _ in range(rng.randint(15, 60)):
        x = rng.randint(room.left + 3 * BODY, room.right - 3 * BODY)
        y = rng.randint(room.top + 3 * BODY, room.bottom - 3 * BODY)
        axes, turn = (rng.randint(3, 3 * BODY), rng.randint(3, 3 * BODY)), rng.uniform(0, 180)
        stroke = rng.choice([1, 2, 2, 3, -1])
        cv2.ellipse(canvas.grey, (x, y), axes, turn, 0, rng.randint(90, 360), y % 160, stroke)
    canvas.picture[room.top : room.bottom, room.left : room.right] = 255
    canvas.pictures.append((room, item))
    width = min(room.width, rng.randint(12, 20) * BODY)
    left = rng.randint(room.left, room.right - width)
    bubble = Box(left, room.top, left + width, room.top + 10 * BODY)
    oval = ((left + width / 2, room.top + 5 * BODY), (width, 10 * BODY), 0)
    cv2.ellipse(canvas.grey, oval, 255, -1)
    cv2.ellipse(canvas.grey, oval, 20, 2)
    style = replace(house.small_bold(rng.uniform(0.9, 1.3), "centre"), case="capitals")
    flow = Flow.start(canvas, Role.PICTURE, item)
    set_heading(flow, house.copy(rng).phrase(), style, inset(bubble, 2 * BODY), 3)
