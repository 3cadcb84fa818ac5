"""What stands in the way of a story's text: photographs, sidebars, quotations and tables."""

import random
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from core.document import Box, Role
from training.synth import corpus
from training.synth.canvas import BODY, Canvas, inset
from training.synth.house import House
from training.synth.pictures import draw_picture
from training.synth.typeset import (
    PARAGRAPH,
    Copy,
    Flow,
    Style,
    columns,
    draw_line,
    pour,
    set_heading,
    slots,
    take_line,
)

# Type is white on a panel, and black otherwise.
WHITE, BLACK = 250, 15
BULLETS = "●●■•►◆"


def captioned_picture(
    canvas: Canvas, box: Box, story: int, house: House, copy: Copy, chance: float = 0.45
) -> None:
    """Fill the box with a photograph, which has a caption with this chance."""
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
    lines = min(lines + 2 * (chance == 1), box.height // (3 * style.pitch))
    edge = box.bottom - lines * style.pitch - (rng.randint(2, 8) if lines else 0)
    picture = box._replace(bottom=edge)
    draw_picture(canvas, picture, rng, not lines and rng.random() < 0.15, story)
    if min(picture.width, picture.height) > 12 * BODY and rng.random() < 0.3:
        _draw_signboard(canvas, picture, story, house, copy)
    if lines:
        below = Box(box.left, box.bottom - lines * style.pitch, box.right, box.bottom + 4)
        pour(
            Flow.start(canvas, Role.CAPTION, story),
            copy.phrase(2 if small else 90),
            style,
            slots(below, style),
            rng,
            finish=not small and rng.random() < 0.8,
            last_word=copy.wording.last_word,
        )
        if rng.random() < 0.2:
            canvas.draw_rule((box.left, box.bottom + 3), (box.right, box.bottom + 3), rng)


def _draw_signboard(canvas: Canvas, picture: Box, story: int, house: House, copy: Copy) -> None:
    """Put lettering into a photograph, as a banner behind a speaker has."""
    rng = copy.rng
    style = replace(house.heading(rng.uniform(0.8, 2.4), rng), shade=rng.choice([WHITE, BLACK]))
    left = rng.randint(picture.left + 4, picture.left + picture.width // 2)
    top = rng.randint(picture.top + 4, picture.bottom - 3 * style.pitch + style.core)
    board = Box(left, top, rng.randint(left + 5 * BODY, picture.right), top + 2 * style.pitch)
    ground = rng.randint(30, 120) if style.shade == WHITE else rng.randint(140, 230)
    canvas.grey[board.top : board.bottom, board.left : board.right] = ground
    flow = Flow.start(canvas, Role.PICTURE, story)
    set_heading(flow, copy.phrase(), style, board, rng.randint(1, 2))


def diagram(canvas: Canvas, box: Box, story: int, house: House, copy: Copy) -> None:
    """Fill the box with a drawing that has labels beside it, and a caption."""
    rng, style = copy.rng, replace(house.aside, core=BODY - 1, align="left")
    drawing = box._replace(right=box.left + box.width * 2 // 3, bottom=box.bottom - 3 * BODY)
    draw_picture(canvas, drawing, rng, True, story)
    for top in range(drawing.top + BODY, drawing.bottom - 2 * BODY, rng.randint(4, 8) * BODY):
        canvas.draw_rule(
            (drawing.right - 2 * BODY, top + BODY),
            (drawing.right + 4, top + BODY),
            random.Random(1),
        )
        label = Box(drawing.right + 8, top, box.right, top + 4 * BODY)
        set_heading(Flow.start(canvas, Role.PICTURE, story), copy.phrase(2), style, label, 2)
    below = box._replace(top=drawing.bottom + 4)
    set_heading(Flow.start(canvas, Role.CAPTION, story), copy.phrase(6), style, below, 1)


def panel(canvas: Canvas, box: Box, rng: random.Random, kind: str) -> Box:
    """Mark off a box with a tint, a frame or rules, and return the room inside."""
    if kind == "tint":
        canvas.fill(box, rng.choice([rng.randint(185, 240), rng.randint(225, 248)]))
    elif kind == "dark":
        canvas.fill(box, rng.randint(10, 120))
    elif kind == "rules":
        canvas.draw_rule(box[:2], (box.right, box.top), rng)
        canvas.draw_rule((box.left, box.bottom), box[2:], rng)
        return Box(box.left, box.top + 4, box.right, box.bottom - 4)
    if kind == "frame" or (kind == "tint" and rng.random() < 0.25):
        canvas.draw_frame(box, rng)
    return box if kind == "plain" else inset(box, rng.randint(4, 11))


def set_on_bar(
    flow: Flow, words: deque[str], style: Style, box: Box, lines: int, shade: int
) -> int:
    """Set a heading on a bar of this shade across the top of the box, and return the y below it."""
    bar = box._replace(bottom=box.top + (lines - 1) * style.pitch + 2 * style.core)
    flow.canvas.fill(bar, shade)
    style = replace(style, shade=WHITE if shade < 150 else BLACK)
    set_heading(flow, words, style, bar._replace(left=bar.left + 5, right=bar.right - 5), lines)
    return bar.bottom


def sidebar(canvas: Canvas, box: Box, story: int, house: House, copy: Copy) -> None:
    """Fill the box with a headed piece that has no dateline, a list of points or a quotation."""
    rng = copy.rng
    kind = rng.choices(["tint", "frame", "rules", "plain", "dark"], [4, 3, 1.5, 4, 0.3])[0]
    room = panel(canvas, box, rng, kind)
    shade = WHITE if kind == "dark" else BLACK
    if kind == "plain" and rng.random() < 0.6:
        x = box.left - house.gutter // 2
        canvas.draw_rule((x, box.top), (x, box.bottom), rng)
    is_quotation, corner = box.width < 12 * BODY or box.height < 7 * BODY, list[Box]()
    if not is_quotation and (kind in ("plain", "rules") or rng.random() < 0.7):
        style = replace(house.heading(rng.uniform(1.0, 2.1), rng), shade=shade)
        style = replace(style, face=house.bold) if rng.random() < 0.6 else style
        lines = rng.choice([1, 2, 2, 3]) if room.width < 30 * BODY else 1
        flow = Flow.start(canvas, Role.SIDEBAR, story)
        bar = rng.choice([rng.randint(10, 120), rng.randint(10, 120), 200])
        if room.width > 28 * BODY and room.height > 9 * BODY and rng.random() < 0.2:
            # The text runs round a heading in the corner.
            tab, top = room._replace(right=room.left + room.width * 2 // 5), room.top
            corner = [tab._replace(bottom=set_on_bar(flow, copy.phrase(), style, tab, 2, bar))]
        elif rng.random() < 0.3:
            top = set_on_bar(flow, copy.phrase(), style, room, lines, bar)
        else:
            top = set_heading(flow, copy.phrase(), style, room, lines, rng.uniform(0.5, 1))
        room = room._replace(top=top + 3)
    style = replace(rng.choice([house.aside, house.aside, house.body]), shade=shade)
    if (
        not (is_quotation or corner)
        and room.width > 28 * BODY
        and room.height > 8 * BODY
        and rng.random() < 0.2
    ):
        picture = room._replace(right=room.left + round(room.width * rng.uniform(0.3, 0.5)))
        draw_picture(canvas, picture, rng, story=story)
        room = room._replace(left=picture.right + BODY)
    if is_quotation:
        style = house.small_bold(rng.uniform(1, 1.35), rng.choice(["left", "centre"]))
        style = replace(style, shade=shade)
    is_list = rng.random() < 0.25
    words = copy.prose(room.width * room.height // 500, 1.0 if is_list else 0.15)
    count = rng.choice([1, house.columns_in(room.width), house.columns_in(room.width)])
    grid = columns(room, count, house.gutter)
    pour(
        Flow.start(canvas, Role.SIDEBAR, story),
        with_bullets(list(words), rng.choice(BULLETS)) if is_list else words,
        style,
        [slot for column in grid for slot in slots(column, style, corner)],
        rng,
        finish=not is_quotation or rng.random() < 0.4,
        last_word=copy.wording.last_word,
    )


def with_bullets(words: Sequence[str], bullet: str) -> deque[str]:
    """Return the words with a bullet at the start of each paragraph."""
    bulleted = deque([bullet])
    for word in words:
        bulleted += [word, bullet] if word == PARAGRAPH else [word]
    return bulleted


def table(
    canvas: Canvas, box: Box, story: int, house: House, copy: Copy, role: Role = Role.TABLE
) -> None:
    """Fill the box with a column of words and columns of numbers, ruled or not."""
    rng = copy.rng
    room = panel(canvas, box, rng, rng.choice(["tint", "frame", "rules"]))
    if room.height > 12 * BODY and rng.random() < 0.5:
        title = house.small_bold(rng.uniform(1, 1.6), "centre")
        top = set_heading(Flow.start(canvas, role, story), copy.phrase(4), title, room, 1)
        room = room._replace(top=top + 4)
    style = replace(house.aside, align=rng.choice(["left", "centre"]), leading=rng.uniform(2, 2.6))
    is_ruled, words = rng.random() < 0.6, copy.phrase()
    if rng.random() < 0.25:
        return _list_with_leaders(Flow.start(canvas, role, story), room, style, copy)
    count = max(2, room.width // (BODY * rng.randint(5, 12)))
    for n, column in enumerate(columns(room, count, BODY)):
        flow = Flow.start(canvas, role, story)
        digits = rng.choice([1, 2, 6, 6])
        for slot in slots(column._replace(right=column.right + 6 * BODY), style):
            word = corpus.number(rng)[:digits] if n and rng.random() < 0.85 else rng.choice(words)
            draw_line(flow, [word], style, slot._replace(right=column.right))
            if is_ruled and not n:
                y = slot.top + (style.core + style.pitch) // 2
                canvas.draw_rule((room.left, y), (room.right, y), random.Random(1))
        if is_ruled and n:
            x = column.left - 6
            canvas.draw_rule((x, room.top), (x, room.bottom), random.Random(1))
    return None


def _list_with_leaders(flow: Flow, room: Box, style: Style, copy: Copy) -> None:
    """Set names on the left and numbers on the right, with a row of dots between each pair."""
    rng, step = copy.rng, copy.rng.randint(4, 10)
    words, numbers = copy.phrase(), Flow.start(flow.canvas, flow.role, flow.story)
    rows = []
    for slot in slots(room, style):
        name = take_line(deque(rng.choices(words, k=rng.randint(1, 3))), style, slot.width / 2)
        draw_line(flow, name, replace(style, align="left"), slot)
        rows.append((slot, flow.canvas.lines[-1].band.right if name else slot.left))
    for slot, left in rows:
        number = corpus.number(rng)[:5]
        draw_line(numbers, [number], replace(style, align="right"), slot)
        for x in range(left + 4, slot.right - round(style.width(number)) - 4, step):
            flow.canvas.grey[slot.bottom - 2 : slot.bottom, x : x + 2] = style.shade
