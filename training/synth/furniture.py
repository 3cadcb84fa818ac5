"""The parts of a page that are not news: the masthead and adverts."""

import random
from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from core.document import Box, Role
from training.synth import corpus, inserts
from training.synth.canvas import BODY, Canvas, inset, region
from training.synth.house import DISPLAY, PLACES, House, faces, random_house
from training.synth.pictures import draw_picture
from training.synth.typeset import Copy, Flow, Style, columns, draw_line, set_heading

NAMES = ("दैनिक सवेरा", "नगर दर्पण", "लोक वाणी", "जनपथ", "प्रभात", "अपना शहर", "देश विदेश", "खेल")
PITCHES = (
    "संपर्क करें",
    "मो. 90000 00000",
    "विशेष छूट",
    "आज ही आएं",
    "उपलब्ध",
    "ऑफर",
    "Call 0000000000",
    "www.example.com",
    "प्रवेश प्रारंभ",
    "हार्दिक शुभकामनाएं",
    "मात्र ₹499",
    "सुविधाएं",
)


def draw_masthead(canvas: Canvas, box: Box, house: House, rng: random.Random) -> int:
    """Draw a nameplate or a running head, and return the y below it."""
    top = box.top
    if rng.random() < 0.6:
        size = min(rng.uniform(3, 11), box.width / BODY / 8)
        style = replace(house.heading(size, rng), face=rng.choice(faces(DISPLAY)), align="centre")
        plate = box._replace(bottom=top + round(2.1 * style.core))
        if box.width > 80 * BODY and size > 5 and rng.random() < 0.5:
            left, *_, right = columns(plate, 5, BODY)
            draw_advert(canvas, left, house, rng)
            draw_advert(canvas, right, house, rng)
            plate = plate._replace(left=left.right + BODY, right=right.left - BODY)
        elif rng.random() < 0.5:
            corner = replace(house.small_bold(rng.uniform(0.8, 1.4), rng.choice(["left", "right"])))
            y = set_heading(
                Flow.start(canvas, Role.MASTHEAD, None), Copy(rng).phrase(4), corner, plate, 1
            )
            plate = plate._replace(top=y, bottom=plate.bottom + y - top)
        set_heading(
            Flow.start(canvas, Role.MASTHEAD, None),
            deque(rng.choice(NAMES).split()),
            style,
            plate,
            1,
        )
        top = plate.bottom + 4
    strip = Box(box.left, top, box.right, top + round(BODY * rng.uniform(2.6, 4)))
    kind = rng.choice(["dark", "tint", "rules", "rules"])
    inserts.panel(canvas, strip, rng, kind)
    date = f"{rng.choice(PLACES)}, शनिवार, {rng.randint(1, 28)} मार्च {rng.randint(1950, 2030)}"
    texts = [
        date,
        rng.choice(NAMES),
        f"वर्ष {rng.randint(1, 70)} अंक {rng.randint(1, 300)} पृष्ठ 12",
        "www.example.com",
    ]
    count = min(4, max(1, strip.width // (24 * BODY)))
    for cell, text in zip(
        columns(inset(strip, 6), count, 3 * BODY), rng.sample(texts, count), strict=True
    ):
        size = rng.uniform(1, 1.9) if text in NAMES else rng.uniform(0.8, 1.15)
        style = replace(
            house.small_bold(size, rng.choice(["left", "centre"])),
            shade=250 if kind == "dark" else 15,
        )
        slot = cell._replace(top=(strip.top + strip.bottom - style.core) // 2)
        draw_line(Flow.start(canvas, Role.MASTHEAD, None), text.split(), style, slot)
    return strip.bottom + rng.randint(6, 24)


def draw_advert(canvas: Canvas, box: Box, house: House, rng: random.Random) -> None:
    shade = rng.choice(
        [255, 255, rng.randint(170, 245), rng.randint(170, 245), rng.randint(20, 110)]
    )
    canvas.fill(box, shade)
    area = canvas.grey[region(box)]
    if rng.random() < 0.5:
        wash = np.array([[shade + rng.randint(-35, 35) for _ in range(3)] for _ in range(3)])
        area[:] = cv2.resize(wash.clip(0, 255).astype(np.uint8), area.shape[::-1])
    if shade == 255 or rng.random() < 0.5:
        cv2.rectangle(canvas.grey, box[:2], box[2:], rng.randint(0, 90), rng.randint(1, 5))
    canvas.advert[region(box)] = 255
    _fill_advert(canvas, inset(box, 10), shade, Copy(rng), english=rng.random() < 0.35)


def _fill_advert(canvas: Canvas, box: Box, shade: int, copy: Copy, english: bool) -> None:
    rng = copy.rng
    while box.height > 2.5 * BODY and box.width > 5 * BODY:
        part = box._replace(bottom=min(box.bottom, box.top + round(BODY * rng.uniform(4, 22))))
        dice = rng.random()
        if dice < 0.35 and part.width > 24 * BODY:
            for column in columns(
                part, rng.randint(2, min(4, part.width // (10 * BODY))), 2 * BODY
            ):
                _fill_advert(canvas, column, shade, copy, english)
            bottom = part.bottom
        elif dice < 0.42 and part.width > 18 * BODY:
            first = len(canvas.lines)
            inserts.table(canvas, part, None, random_house(rng), copy)
            canvas.lines[first:] = [
                replace(line, role=Role.ADVERT) for line in canvas.lines[first:]
            ]
            bottom = part.bottom
        elif dice < 0.54:
            margin = round(part.width * rng.uniform(0, 0.35))
            draw_picture(
                canvas,
                part._replace(left=part.left + margin, right=part.right - margin),
                rng,
                rng.random() < 0.6,
            )
            bottom = part.bottom
        else:
            size = min(
                rng.choice([0.75, 0.9, 1, 1, 1.2, 1.5, 2, 3, 4.5]),
                part.width / BODY / 6,
                part.height / BODY / 2,
            )
            style = Style(
                rng.choice(faces(DISPLAY)),
                round(size * BODY),
                rng.uniform(1.6, 2.6),
                rng.uniform(0.8, 1.15),
                align=rng.choice(["centre", "centre", "left"]),
            )
            ground = shade
            if rng.random() < 0.25:
                ground = rng.choice([rng.randint(10, 110), rng.randint(190, 255)])
                canvas.fill(part, ground)
            style = replace(style, shade=250 if ground < 140 else rng.randint(0, 90))
            flow, bottom = Flow.start(canvas, Role.ADVERT, None), part.top
            for _ in range(rng.randint(1, 7 if size < 1.6 else 2)):
                words = (
                    [corpus.latin_word(rng) for _ in range(9)]
                    if english
                    else rng.sample(list(copy.phrase()) * 9, 9)
                )
                words = (
                    rng.choice(PITCHES).split()
                    if rng.random() < 0.25
                    else words[: rng.randint(2, 14)]
                )
                bottom = set_heading(flow, deque(words), style, part._replace(top=bottom), 1)
            bottom = part.bottom if ground != shade else bottom
        box = box._replace(top=bottom + rng.randint(4, 20))
