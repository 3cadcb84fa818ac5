"""Pages made up as they were a century ago: narrow ruled columns, decked headlines and crossheads."""

import random
from collections import deque
from dataclasses import dataclass, replace

import cv2

from core.document import Box, Role
from training.synth.adverts import draw_notices
from training.synth.canvas import BODY, Canvas, inset
from training.synth.house import House
from training.synth.typeset import Copy, Flow, Style, columns, pour, set_heading, slots


def draw_old_columns(canvas: Canvas, box: Box, house: House, rng: random.Random) -> None:
    """Fill each column of the box with stories, one under another, that are parted by rules."""
    grid = columns(box, house.columns_in(box.width), house.gutter)
    crosshead = house.small_bold(rng.uniform(0.9, 1.1), "centre")
    crosshead = replace(crosshead, case=rng.choice(["title", "capitals", "small capitals"]))
    # The oldest papers part stories with a rule hardly longer than that between decks.
    story_rule = rng.choice([1, 1, rng.uniform(0.4, 0.7)])
    # They also let a story run from the foot of one column to the head of the next.
    run_on_chance = rng.choice([0, 0.7])
    unfinished: tuple[int, Copy] | None = None
    for column in grid:
        if column.left > box.left:
            x = column.left - house.gutter // 2
            _rule(canvas, (x, box.top), (x, box.bottom), rng.choice([1, 2]))
        while column.height > 10 * BODY:
            height = BODY * rng.choice([rng.randint(12, 30), rng.randint(30, 130)])
            is_last = column.height < height + 12 * BODY
            part = column if is_last else column._replace(bottom=column.top + height)
            if not unfinished and height < 50 * BODY and rng.random() < 0.06:
                draw_notices(canvas, inset(part, 3), house, rng)
            else:
                story, copy = unfinished or (canvas.new_item("article"), house.copy(rng))
                top = part.top if unfinished else _set_decks(canvas, part, story, house, copy)
                runs_on = is_last and rng.random() < run_on_chance
                text = _Text(Flow.start(canvas, Role.BODY, story), house, crosshead, copy)
                text.fill(part._replace(top=top), opens=not unfinished, closes=not runs_on)
                unfinished = (story, copy) if runs_on else None
            if not is_last:
                _centred_rule(canvas, part, part.bottom + 4, story_rule)
            column = column._replace(top=part.bottom + 8)


def _rule(canvas: Canvas, start: tuple[int, int], end: tuple[int, int], thickness: int) -> None:
    cv2.line(canvas.grey, start, end, 20, thickness)
    cv2.line(canvas.rule, start, end, 255, 6)


def _centred_rule(canvas: Canvas, column: Box, y: int, share: float) -> None:
    margin = round(column.width * (1 - share) / 2)
    _rule(canvas, (column.left + margin, y), (column.right - margin, y), 1)


def _set_decks(canvas: Canvas, box: Box, story: int, house: House, copy: Copy) -> int:
    """Set a headline and the decks under it, with a short rule after each. Return the y below."""
    rng, is_long = copy.rng, box.height > 45 * BODY
    size = rng.uniform(1.3, 3.2) if is_long else max(1, rng.uniform(0.7, 1.7))
    count, dash = rng.randint(2, 4) if is_long else rng.randint(1, 2), rng.uniform(0.12, 0.3)
    top = box.top
    for n in range(count):
        style = house.heading(max(1, size * rng.uniform(0.4, 0.7)) if n else size, rng)
        style = replace(style, align="centre", shade=10, accent=None, hyphenates=n % 2 == 1)
        style = replace(style, case="title" if n % 2 or size == 1 else "capitals")
        style = replace(style, squeeze=rng.uniform(0.45, 0.7)) if style.core > 2 * BODY else style
        flow = Flow.start(canvas, Role.SUBHEAD if n else Role.HEADLINE, story)
        rows = rng.randint(1, 3) if is_long or n else rng.choice([1, 1, 2])
        room = box._replace(top=top, bottom=box.top + box.height * 3 // 5)
        below = set_heading(flow, copy.phrase(), style, room, rows, rng.uniform(0.5, 1))
        if below > top + BODY and (is_long or rng.random() < 0.6):
            _centred_rule(canvas, box, below + 5, dash)
            below += 10
        top = below
    if is_long and rng.random() < house.byline_chance:
        style = replace(house.body, core=BODY - 2, align=rng.choice(["left", "centre"]))
        flow = Flow.start(canvas, Role.BYLINE, story)
        top = set_heading(flow, copy.stock("bylines"), style, box._replace(top=top), 1)
    return top


@dataclass(frozen=True)
class _Text:
    """One story's running text."""

    flow: Flow
    house: House
    crosshead: Style
    copy: Copy

    def fill(self, box: Box, opens: bool, closes: bool) -> None:
        """Fill the box with text, which a crosshead interrupts every twenty lines or so."""
        copy, style = self.copy, replace(self.house.body, bold=None, indent=1.5)
        rng, canvas, story = copy.rng, self.flow.canvas, self.flow.story
        has_dateline = opens and rng.random() < self.house.dateline_chance
        words = copy.stock("datelines") if has_dateline else deque()
        if not opens:
            words = deque(list(copy.prose(12, 0))[rng.randint(1, 8) :])
        while places := slots(box, style):
            count = rng.randint(8, 45)
            is_last = len(places) < count + 7
            places = places if is_last else places[:count]
            words += copy.prose(12 * len(places))
            flow, last_word = replace(self.flow, id=canvas.new_id()), copy.wording.last_word
            pour(flow, words, style, places, rng, finish=closes or not is_last, last_word=last_word)
            if is_last:
                return
            box, words = box._replace(top=places[-1].bottom + rng.randint(4, 10)), deque()
            flow = replace(Flow.start(canvas, Role.SUBHEAD, story), is_crosshead=True)
            top = set_heading(flow, copy.phrase(rng.randint(2, 4)), self.crosshead, box, 1)
            box = box._replace(top=top + rng.randint(0, 4))
