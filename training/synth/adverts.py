"""Display adverts, and the legal notices and classifieds that are set much like news."""

import random
from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from core.document import Box, Role
from training.synth import inserts
from training.synth.canvas import BODY, Canvas, inset, region
from training.synth.house import DISPLAY, House, faces, random_house
from training.synth.pictures import draw_picture
from training.synth.typeset import PARAGRAPH, Copy, Flow, Style, columns, pour, set_heading, slots
from training.synth.wording import ENGLISH

# Papers in every language carry this share of their adverts in English.
ENGLISH_SHARE = 0.35


def _copy(house: House, rng: random.Random) -> Copy:
    return Copy(rng, ENGLISH) if rng.random() < ENGLISH_SHARE else house.copy(rng)


def draw_advert(canvas: Canvas, box: Box, house: House, rng: random.Random) -> None:
    """Fill the box with a display advert: slogans of all sizes, pictures and price lists."""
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
    _fill_advert(canvas, inset(box, 10), canvas.new_item("advert"), shade, _copy(house, rng))


def _fill_advert(canvas: Canvas, box: Box, item: int, shade: int, copy: Copy) -> None:
    rng = copy.rng
    while box.height > 2.5 * BODY and box.width > 5 * BODY:
        part = box._replace(bottom=min(box.bottom, box.top + round(BODY * rng.uniform(4, 22))))
        dice, bottom = rng.random(), part.bottom
        if dice < 0.3 and part.width > 24 * BODY:
            count = rng.randint(2, min(4, part.width // (10 * BODY)))
            for column in columns(part, count, 2 * BODY):
                _fill_advert(canvas, column, item, shade, copy)
        elif dice < 0.35 and part.width > 18 * BODY:
            inserts.table(canvas, part, item, random_house(rng), copy, Role.ADVERT)
        elif dice < 0.5:
            margin = round(part.width * rng.uniform(0, 0.35))
            picture = part._replace(left=part.left + margin, right=part.right - margin)
            draw_picture(canvas, picture, rng, rng.random() < 0.6, item)
        else:
            bottom = _set_slogans(Flow.start(canvas, Role.ADVERT, item), part, shade, copy)
        box = box._replace(top=bottom + rng.randint(4, 20))


def _set_slogans(flow: Flow, box: Box, shade: int, copy: Copy) -> int:
    """Set a few lines of one size, perhaps on a panel of their own, and return the y below them."""
    rng = copy.rng
    wanted = rng.choice([0.75, 0.9, 1, 1, 1.2, 1.5, 2, 3, 4.5])
    size = min(wanted, box.width / BODY / 6, box.height / BODY / 2)
    ground = shade
    if rng.random() < 0.25:
        ground = rng.choice([rng.randint(10, 110), rng.randint(190, 255)])
        flow.canvas.fill(box, ground)
    style = Style(
        rng.choice(faces(DISPLAY)),
        round(size * BODY),
        rng.uniform(1.6, 2.6),
        rng.uniform(0.8, 1.15),
        align=rng.choice(["centre", "centre", "left"]),
        shade=inserts.WHITE if ground < 140 else rng.randint(0, 110),
    )
    bottom = box.top
    for _ in range(rng.randint(1, 7 if size < 1.6 else 2)):
        words = deque(rng.choices(copy.phrase(), k=rng.randint(2, 9)))
        words = copy.stock("pitches") if rng.random() < 0.25 else words
        bottom = set_heading(flow, words, style, box._replace(top=bottom), 1)
    return box.bottom if ground != shade else bottom


def draw_notices(canvas: Canvas, box: Box, house: House, rng: random.Random) -> None:
    """Fill the box with framed notices: one, or a patchwork of them."""
    count = house.columns_in(box.width)
    if count > 2 and rng.random() < 0.7:
        x = box.left + box.width * rng.randint(1, count - 1) // count
        parts = [box._replace(right=x - 5), box._replace(left=x + 5)]
    elif box.height > 45 * BODY and rng.random() < 0.8:
        y = box.top + round(box.height * rng.uniform(0.35, 0.65))
        parts = [box._replace(bottom=y - 5), box._replace(top=y + 5)]
    else:
        return _draw_notice(canvas, box, _copy(house, rng))
    for part in parts:
        draw_notices(canvas, part, house, rng)
    return None


def draw_classifieds(canvas: Canvas, box: Box, house: House, rng: random.Random) -> None:
    """Fill the box with narrow columns of small adverts, under the headings of their kinds."""
    item, text = canvas.new_item("advert"), replace(house.body, core=BODY - 1, indent=0)
    canvas.advert[region(box)] = 255
    heading, bar = house.small_bold(rng.uniform(1, 1.5), "centre"), rng.randint(0, 230)
    for column in columns(box, max(1, box.width // (15 * BODY)), BODY):
        while column.height > 5 * BODY:
            flow, copy = Flow.start(canvas, Role.ADVERT, item), _copy(house, rng)
            if rng.random() < 0.25:
                top = inserts.set_on_bar(flow, copy.stock("notice_titles"), heading, column, 1, bar)
            else:
                words, places = deque[str](), slots(column, text)[: rng.randint(4, 12)]
                while len(words) < 70:
                    words += list(copy.prose(1, 0))[: rng.randint(3, 12)]
                    words += copy.stock(rng.choice(["pitches", "notice_phrases", "reporters"]))
                pour(flow, words, text, places, rng, bold=2, last_word=str(rng.randrange(10**10)))
                top = column.top + max(1, len(places)) * text.pitch + 4
                canvas.draw_rule((column.left, top), (column.right, top), random.Random(1))
            column = column._replace(top=top + 4)


def _draw_notice(canvas: Canvas, box: Box, copy: Copy) -> None:
    rng, item = copy.rng, canvas.new_item("advert")
    house = random_house(rng)
    canvas.advert[region(box)] = 255
    room = inserts.panel(canvas, box, rng, "frame")
    for n in range(rng.choice([1, 1, 2, 3])):
        style = house.small_bold(rng.uniform(0.8, 1.2) if n else rng.uniform(1, 2), "centre")
        words = copy.stock("notice_phrases" if n else "notice_titles")
        flow = Flow.start(canvas, Role.ADVERT, item)
        if not n and rng.random() < 0.35:
            top = inserts.set_on_bar(flow, words, style, room, 1, rng.randint(0, 90))
        else:
            top = set_heading(flow, words, style, room, 2)
        room = room._replace(top=top + 2)
    text = replace(house.body, core=BODY - rng.choice([0, 1, 2, 2, 3]), bold=house.bold)
    signature = room._replace(top=room.bottom - rng.choice([0, 2, 3]) * text.pitch)
    room = room._replace(bottom=signature.top)
    if room.width > 24 * BODY and room.height > 18 * BODY and rng.random() < 0.45:
        top = room.top + round(room.height * rng.uniform(0.2, 0.5))
        grid = room._replace(top=top, bottom=top + round(room.height * rng.uniform(0.3, 0.45)))
        inserts.table(canvas, grid, item, replace(house, aside=text), copy, Role.ADVERT)
        places = slots(room, text, [grid])
    else:
        places = slots(room, text)
    words = deque[str]()
    while len(words) < sum(place.width for place in places) // 20:
        words += [*copy.stock("notice_phrases"), *list(copy.prose(1))[: rng.randint(3, 25)]]
        words += [PARAGRAPH] * (rng.random() < 0.15)
    flow = Flow.start(canvas, Role.ADVERT, item)
    pour(flow, words, text, places, rng, last_word=copy.wording.last_word)
    while signature.height > 2 * text.core:
        style = replace(text, face=house.bold, align="right")
        words = copy.stock(rng.choice(["reporters", "places"]))
        signature = signature._replace(top=set_heading(flow, words, style, signature, 1) + 1)
