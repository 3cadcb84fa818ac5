"""What stands in the way of a story's text: photographs, sidebars, quotations and tables."""

import random
from collections import deque
from dataclasses import replace

from core.document import Box, Role
from training.synth import corpus
from training.synth.canvas import BODY, Canvas, inset
from training.synth.house import House, dateline
from training.synth.pictures import draw_picture
from training.synth.typeset import Copy, Flow, columns, draw_line, pour, set_heading, slots


def captioned_picture(
    canvas: Canvas, box: Box, story: int, house: House, copy: Copy, chance: float = 0.65
) -> None:
    rng = copy.rng
    small = box.width < 13 * BODY
    style = replace(
        house.aside, align="centre" if small else rng.choice(["left", "left", "centre"])
    )
    if rng.random() < 0.3:
        style = replace(style, face=house.bold)
    elif not small and rng.random() < 0.3:
        style = replace(house.body, indent=0, bold=None)
    lines = 0 if rng.random() > chance else 1 if small else rng.choice([1, 1, 1, 2, 2, 3])
    lines = min(lines, box.height // (4 * style.pitch))
    edge = box.bottom - lines * style.pitch - (rng.randint(2, 8) if lines else 0)
    draw_picture(canvas, box._replace(bottom=edge), rng, cut_out=not lines and rng.random() < 0.15)
    if lines:
        below = Box(box.left, box.bottom - lines * style.pitch, box.right, box.bottom + 4)
        words = copy.phrase(2 if small else 90)
        pour(
            Flow.start(canvas, Role.CAPTION, story),
            words,
            style,
            slots(below, style),
            rng,
            finish=not small and rng.random() < 0.8,
        )
        if rng.random() < 0.2:
            canvas.draw_rule((box.left, box.bottom + 3), (*box[2:3], box.bottom + 3), rng)


def panel(canvas: Canvas, box: Box, rng: random.Random, kind: str) -> Box:
    """Mark off a box, and return the room inside."""
    if kind == "tint":
        canvas.fill(box, rng.choice([rng.randint(185, 240), rng.randint(225, 244)]))
    elif kind == "dark":
        canvas.fill(box, rng.randint(10, 120))
    elif kind == "rules":
        canvas.draw_rule(box[:2], (box.right, box.top), rng)
        canvas.draw_rule((box.left, box.bottom), box[2:], rng)
        return Box(box.left, box.top + 4, box.right, box.bottom - 4)
    if kind == "frame" or (kind == "tint" and rng.random() < 0.25):
        canvas.draw_frame(box, rng)
    return box if kind == "plain" else inset(box, rng.randint(4, 11))


def sidebar(canvas: Canvas, box: Box, story: int, house: House, copy: Copy) -> None:
    rng = copy.rng
    kind = rng.choices(["tint", "frame", "rules", "plain", "dark"], [5, 4, 1, 2, 0.4])[0]
    room = panel(canvas, box, rng, kind)
    shade = 250 if kind == "dark" else 15
    if kind == "plain" and rng.random() < 0.6:
        x = box.left - house.gutter // 2
        canvas.draw_rule((x, box.top), (x, box.bottom), rng)
    quotation = box.width < 14 * BODY or box.height < 9 * BODY
    if not quotation and (kind in ("plain", "rules") or rng.random() < 0.7):
        style = replace(house.heading(rng.uniform(1.0, 1.9), rng), shade=shade)
        style = replace(style, face=house.bold) if rng.random() < 0.6 else style
        lines = rng.choice([1, 2]) if room.width < 30 * BODY else 1
        if rng.random() < 0.4:
            bar = rng.choice([rng.randint(10, 120), rng.randint(10, 120), 200])
            canvas.fill(
                box._replace(bottom=room.top + (lines - 1) * style.pitch + 2 * style.core), bar
            )
            style = replace(style, shade=250 if bar < 150 else 15)
        flow = Flow.start(canvas, Role.SIDEBAR, story)
        room = room._replace(
            top=3 + set_heading(flow, copy.phrase(), style, room, lines, rng.uniform(0.5, 1))
        )
    style = replace(rng.choice([house.aside, house.aside, house.body]), shade=shade)
    if not quotation and room.width > 28 * BODY and room.height > 8 * BODY and rng.random() < 0.2:
        picture = room._replace(right=room.left + round(room.width * rng.uniform(0.3, 0.5)))
        draw_picture(canvas, picture, rng)
        room = room._replace(left=picture.right + BODY)
    if quotation:
        style = replace(
            house.small_bold(rng.uniform(1, 1.35), rng.choice(["left", "centre"])), shade=shade
        )
    listed = rng.random() < 0.3
    words = copy.prose(room.width * room.height // 500, 1.0 if listed else 0.15)
    if not listed and rng.random() < 0.12:
        words.extendleft(reversed(dateline(rng)))
    if listed:
        words = deque(
            w for word in ["\n", *words] for w in ([word, "●"] if word == "\n" else [word])
        )
        words.popleft()
    count = rng.choice([1, house.columns_in(room.width), house.columns_in(room.width)])
    places = [
        slot for column in columns(room, count, house.gutter) for slot in slots(column, style)
    ]
    pour(
        Flow.start(canvas, Role.SIDEBAR, story),
        words,
        style,
        places,
        rng,
        finish=not quotation or rng.random() < 0.4,
    )


def table(canvas: Canvas, box: Box, story: int | None, house: House, copy: Copy) -> None:
    rng = copy.rng
    room = panel(canvas, box, rng, rng.choice(["tint", "frame", "rules"]))
    style = replace(house.aside, align=rng.choice(["left", "centre"]), leading=rng.uniform(2, 2.6))
    ruled, words = rng.random() < 0.6, copy.phrase()
    for n, column in enumerate(
        columns(room, max(2, room.width // (BODY * rng.randint(7, 12))), BODY)
    ):
        flow = Flow.start(canvas, Role.TABLE, story)
        for slot in slots(column._replace(right=column.right + 6 * BODY), style):
            word = corpus.number(rng)[:6] if n and rng.random() < 0.85 else rng.choice(words)
            draw_line(flow, [word], style, slot._replace(right=column.right))
            if ruled and not n:
                y = slot.top + (style.core + style.pitch) // 2
                canvas.draw_rule((room.left, y), (room.right, y), random.Random(1))
        if ruled and n:
            canvas.draw_rule(
                (column.left - 6, room.top), (column.left - 6, room.bottom), random.Random(1)
            )
