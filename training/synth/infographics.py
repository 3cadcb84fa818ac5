"""The large figures and explainers that big dailies hang on a story, often with no frame."""

import random
from dataclasses import dataclass, replace

from core.document import Box, Role
from training.synth import inserts
from training.synth.canvas import BODY, Canvas
from training.synth.house import House
from training.synth.pictures import draw_picture
from training.synth.typeset import Copy, Flow, Style, columns, draw_line, pour, set_heading, slots


def figure(canvas: Canvas, box: Box, story: int, house: House, copy: Copy) -> None:
    """Fill the box with large coloured numbers, each with a few words about it."""
    cells = _Cells.styled(canvas, story, house, copy)
    room = inserts.panel(canvas, box, copy.rng, copy.rng.choice(["plain", "tint", "rules"]))
    cells.fill(room, ["figure"])


def draw_infographic(canvas: Canvas, box: Box, story: int, house: House, copy: Copy) -> None:
    """Fill the box with a patchwork of figures, headed paragraphs, points and pictures."""
    rng, cells = copy.rng, _Cells.styled(canvas, story, house, copy)
    room = inserts.panel(canvas, box, rng, rng.choice(["plain", "plain", "tint", "frame", "rules"]))
    if rng.random() < 0.6:
        style = house.heading(min(rng.uniform(1.2, 2.6), room.height / BODY / 7), rng)
        words, fill = copy.phrase(), rng.uniform(0.5, 1)
        if rng.random() < 0.4:
            top = inserts.set_on_bar(cells.flow(), words, style, room, 1, rng.randint(0, 230))
        else:
            top = set_heading(cells.flow(), words, style, room, 1, fill)
        room = room._replace(top=top + 4)
    mixed = ["figure", "headed", "headed", "points", "picture", "quotation"]
    cells.fill(room, rng.choice([mixed, mixed, ["headed"], ["figure"], ["quotation"], ["step"]]))


@dataclass(frozen=True)
class _Cells:
    """The cells of one infographic, which share their styles."""

    canvas: Canvas
    story: int
    house: House
    copy: Copy
    number: Style
    heading: Style
    text: Style

    @classmethod
    def styled(cls, canvas: Canvas, story: int, house: House, copy: Copy) -> "_Cells":
        rng, colour = copy.rng, copy.rng.randint(56, 150)
        number = replace(house.heading(rng.uniform(2, 5), rng), shade=colour, align="left")
        heading = house.small_bold(rng.uniform(1, 1.8), rng.choice(["left", "left", "centre"]))
        heading = replace(heading, shade=rng.choice([inserts.BLACK, colour]))
        text = replace(rng.choice([house.aside, house.aside, house.body]), indent=0)
        return cls(canvas, story, house, copy, number, heading, text)

    def flow(self) -> Flow:
        return Flow.start(self.canvas, Role.SIDEBAR, self.story)

    def fill(self, room: Box, kinds: list[str]) -> None:
        rng = self.copy.rng
        count = max(1, self.house.columns_in(room.width) + rng.choice([-1, 0, 0, 1]))
        count, is_ruled = min(count, max(1, room.width // (11 * BODY))), rng.random() < 0.5
        for column in columns(room, count, self.house.gutter + 2):
            if is_ruled and column.left > room.left:
                x = column.left - self.house.gutter // 2
                self.canvas.draw_rule((x, room.top), (x, room.bottom), random.Random(1))
            while column.height > 6 * BODY:
                kind = rng.choice(kinds)
                height = BODY * (rng.randint(8, 13) if kind == "figure" else rng.randint(12, 30))
                is_last = column.height < height + 8 * BODY
                cell = column if is_last else column._replace(bottom=column.top + height)
                self._draw(kind, cell)
                column = column._replace(top=cell.bottom + rng.randint(6, 14))
                if is_ruled and not is_last:
                    y = cell.bottom + 3
                    self.canvas.draw_rule((cell.left, y), (cell.right, y), random.Random(1))

    def _draw(self, kind: str, cell: Box) -> None:
        rng, copy = self.copy.rng, self.copy
        words, obstacles, bold = copy.prose(cell.width * cell.height // 400, 0.1), [], 0
        if kind == "picture":
            return inserts.captioned_picture(self.canvas, cell, self.story, self.house, copy)
        if kind == "step":
            drawing = cell._replace(bottom=cell.top + cell.height // 2)
            draw_picture(self.canvas, drawing, rng, True, self.story)
            cell, bold = cell._replace(top=drawing.bottom + 4), 1
        elif kind == "figure":
            obstacles = [self._draw_number(cell)]
        elif kind == "points":
            words = inserts.with_bullets(list(copy.prose(len(words), 1)), rng.choice("●■►"))
        elif kind == "quotation":
            side = min(cell.width // 3, cell.height, 8 * BODY)
            obstacles = [cell._replace(right=cell.left + side, bottom=cell.top + side)]
            draw_picture(self.canvas, obstacles[0], rng, rng.random() < 0.5, self.story)
            bold = rng.randint(0, 3)
        else:
            rows, fill = rng.choice([1, 2, 2]), rng.uniform(0.5, 1)
            top = set_heading(self.flow(), copy.phrase(), self.heading, cell, rows, fill)
            cell = cell._replace(top=top + 2)
        places = slots(cell, self.text, obstacles)[: 5 if kind == "figure" else None]
        last_word = copy.wording.last_word
        return pour(self.flow(), words, self.text, places, rng, bold=bold, last_word=last_word)

    def _draw_number(self, cell: Box) -> Box:
        """Draw a large number in the cell's top left corner, and return the room that it takes."""
        rng, style = self.copy.rng, self.number
        style = replace(style, core=min(style.core, cell.height // 3))
        text = rng.choice(
            [f"{rng.randint(100, 99999):,}", f"{rng.randint(1, 99)}%", str(rng.randint(1, 99))]
        )
        right = min(cell.right, cell.left + round(style.width(text)) + 10)
        box = cell._replace(right=right, bottom=cell.top + round(1.4 * style.core))
        if rng.random() < 0.3:
            self.canvas.fill(box, style.shade)
            style = replace(style, shade=inserts.WHITE)
        slot = box._replace(left=box.left + 4, top=box.top + style.core // 5)
        draw_line(self.flow(), [text], style, slot)
        return box if rng.random() < 0.5 else box._replace(right=cell.right)
