"""One story in a rectangle: its headings, its inserts, and its text flowing round them."""

import random
from collections import deque
from dataclasses import dataclass, field, replace

import regex

from core.document import Box, Role
from training.synth import inserts
from training.synth.canvas import BODY, Canvas, inset
from training.synth.house import House, byline, dateline
from training.synth.typeset import Copy, Flow, columns, draw_line, pour, set_heading, slots

JUMPS = ("शेष पेज {} पर", "शेष पृष्ठ {} पर", "(शेष पेज {} पर)", "शेष {} पेज पर जारी...", "● पेज {}")


def draw_story(
    canvas: Canvas, box: Box, house: House, rng: random.Random, titled: bool = True
) -> None:
    if rng.random() < 0.14:
        box = inserts.panel(canvas, box, rng, rng.choice(["tint", "frame"]))
    count = house.columns_in(box.width)
    if count > 1 and rng.random() < 0.25:
        count -= 1
    story = _Story(
        canvas, box, house, Copy(rng), canvas.new_id(), columns(box, count, house.gutter)
    )
    if titled:
        story.set_headings()
    elif box.height > 20 * BODY and rng.random() < 0.6:
        story.lead_with_picture()
    story.place_inserts(titled)
    story.set_text(titled)


@dataclass
class _Story:
    canvas: Canvas
    room: Box
    house: House
    copy: Copy
    id: int
    grid: list[Box]
    obstacles: list[Box] = field(default_factory=list)

    @property
    def rng(self) -> random.Random:
        return self.copy.rng

    def flow(self, role: Role) -> Flow:
        return Flow.start(self.canvas, role, self.id)

    def span(self, first: int, count: int, top: int, bottom: int) -> Box:
        return Box(self.grid[first].left, top, self.grid[first + count - 1].right, bottom)

    def claim(self, box: Box) -> bool:
        """Reserve a box if it is free."""
        wide = inset(box, -4)
        if (
            box.top < self.room.top
            or box.bottom > self.room.bottom
            or any(
                o.left < wide.right
                and o.right > wide.left
                and o.top < wide.bottom
                and o.bottom > wide.top
                for o in self.obstacles
            )
        ):
            return False
        self.obstacles.append(box)
        return True

    def lead_with_picture(self, caption_chance: float = 0) -> None:
        area = self.room
        picture = area._replace(bottom=area.top + round(area.height * self.rng.uniform(0.3, 0.5)))
        inserts.captioned_picture(
            self.canvas, picture, self.id, self.house, self.copy, caption_chance
        )
        self.room = area._replace(top=picture.bottom + 6)

    def set_headings(self) -> None:
        rng, house, area = self.rng, self.house, self.room
        count, tall = len(self.grid), area.height / BODY
        if tall > 45 and rng.random() < 0.08:
            self.lead_with_picture(0.65)
            area, tall = self.room, self.room.height / BODY
        elif count > 2 and tall > 22 and rng.random() < 0.22:
            # A photograph beside the headline, with text running on beneath it.
            narrow = rng.randint(1, count // 2)
            picture = self.span(
                count - narrow,
                narrow,
                area.top,
                area.top + round(area.height * min(1, rng.uniform(0.45, 1.4))),
            )
            self.claim(picture)
            inserts.captioned_picture(self.canvas, picture, self.id, house, self.copy)
            area = area._replace(right=picture.left - house.gutter)
        wide = area.width / BODY
        size = min(6, max(1.35, min(wide**0.5 * rng.uniform(0.25, 0.5), tall / rng.uniform(9, 13))))
        lines = (
            1
            if tall < 16
            else rng.choice(
                [1, 2, 2, 3] if wide / size < 20 else [1, 1, 2] if wide / size < 32 else [1]
            )
        )
        for role, chance in ((Role.SUBHEAD, 0.17), (Role.HEADLINE, 1), (Role.SUBHEAD, 0.25)):
            if role is Role.SUBHEAD and (size < 1.5 or rng.random() > chance):
                continue
            minor = role is Role.SUBHEAD
            style = house.heading(
                max(1.1, size * rng.uniform(0.38, 0.85 if size < 2.6 else 0.7)) if minor else size,
                rng,
            )
            rows = rng.choice([1, 1, 1, 2]) if minor else lines
            if rng.random() < (0.15 if minor else 0.07):
                bar = area._replace(bottom=area.top + (rows - 1) * style.pitch + 2 * style.core)
                self.canvas.fill(bar, rng.randint(0, 120))
                style = replace(style, shade=250, align="centre")
            fill = rng.uniform(0.3, 1) if minor and rng.random() < 0.4 else 1
            if not minor and rng.random() < 0.2:
                fill = rng.uniform(0.6, 1)
            words = self.copy.phrase()
            words.extendleft(["●"] if minor and rng.random() < 0.2 else [])
            padded = (
                area._replace(left=area.left + 5, right=area.right - 5)
                if style.shade > 170
                else area
            )
            top = set_heading(self.flow(role), words, style, padded, rows, fill)
            area = area._replace(top=top + rng.randint(0, 10))
            if minor and rng.random() < 0.15:
                self.canvas.draw_rule((area.left, area.top - 1), (area.right, area.top - 1), rng)
        self.room = self.room._replace(top=area.top + rng.randint(0, 8))

    def place_inserts(self, titled: bool) -> None:
        rng, room, count = self.rng, self.room, len(self.grid)
        if count > 2 and room.height > 42 * BODY and rng.random() < 0.25:
            self._nest_story()
        for draw, chance in (
            (inserts.captioned_picture, 0.2 + 0.35 * titled),
            (inserts.sidebar, 0.45 * titled),
            (inserts.sidebar, 0.2 * titled),
            (inserts.table, 0.04 * titled),
        ):
            if (
                room.height < 10 * BODY
                or rng.random() > chance
                or (count == 1 and rng.random() < 0.55)
            ):
                continue
            for _ in range(4):
                box = self._insert_box(draw is inserts.captioned_picture)
                if self.claim(box):
                    draw(self.canvas, box, self.id, self.house, self.copy)
                    break
        for _ in range(2):
            column = rng.choice(self.grid)
            if rng.random() < 0.2 and column.width > 17 * BODY and room.height > 15 * BODY:
                self._wrap_round(column)

    def _insert_box(self, is_picture: bool) -> Box:
        rng, room, count = self.rng, self.room, len(self.grid)
        wide = rng.randint(1, max(1, count - 1) if is_picture else min(2, max(1, count - 1)))
        first = rng.choice([count - wide, rng.randint(min(1, count - wide), count - wide)])
        if is_picture and rng.random() < 0.2:
            wide = rng.choice([wide, count])
            first = 0
        height = round(room.height * rng.uniform(0.3, 0.75))
        if wide < count and (first or is_picture) and rng.random() < (0.15 if is_picture else 0.45):
            height = room.height
        elif is_picture:
            height = min(height, round(wide * self.grid[0].width * 1.3))
        top = rng.choices(
            [room.top, room.bottom - height, rng.randint(room.top, room.bottom - height)],
            [6, 1, 2] if is_picture else [3, 4, 2],
        )[0]
        return self.span(first, wide, top, top + height)

    def _wrap_round(self, column: Box) -> None:
        rng = self.rng
        width, height = (
            round(column.width * rng.uniform(0.38, 0.58)),
            round(BODY * rng.uniform(8, 14)),
        )
        lefts = [column.left, column.right - width]
        if column is not self.grid[-1] and rng.random() < 0.3:
            width = round(width * 1.7)
            lefts = [column.right + (self.house.gutter - width) // 2]
        left, top = rng.choice(lefts), rng.randint(self.room.top, self.room.bottom - height)
        if self.claim(box := Box(left, top, left + width, top + height)):
            draw = rng.choice([inserts.captioned_picture] * 2 + [inserts.sidebar])
            draw(self.canvas, box, self.id, self.house, self.copy)

    def _nest_story(self) -> None:
        """Another story in the lower corner, which leaves this one L-shaped."""
        rng, count = self.rng, len(self.grid)
        wide = rng.randint(2, count - 1) if rng.random() < 0.8 else 1
        top = self.room.top + round(self.room.height * rng.uniform(0.3, 0.55))
        if self.claim(
            box := self.span(rng.choice([count - wide] * 4 + [0]), wide, top, self.room.bottom)
        ):
            if rng.random() < self.house.rule_chance:
                self.canvas.draw_rule(box[:2], (box.right, box.top), rng)
            draw_story(self.canvas, box._replace(top=top + 6), self.house, rng)

    def set_text(self, titled: bool) -> None:
        rng, house, style = self.rng, self.house, self.house.body
        if rng.random() < 0.08:
            style = house.aside
        places = [
            slot
            for column in self.grid
            for slot in slots(column._replace(top=self.room.top), style, self.obstacles)
        ]
        signed = titled and len(places) > 8 and rng.random() < house.byline_chance
        if signed:
            slot = places.pop(0)
            signature = house.small_bold(rng.uniform(0.85, 1.05), rng.choice(["left", "centre"]))
            signature = replace(signature, face=style.face) if rng.random() < 0.25 else signature
            draw_line(self.flow(Role.BYLINE), byline(rng), signature, slot)
            if rng.random() < 0.7:
                slot = places.pop(0)
                if rng.random() < 0.5:
                    self.canvas.draw_rule(
                        (slot.left, slot.top + 2), (slot.right, slot.top + 2), rng
                    )
        opening = dateline(rng) if rng.random() < (0.35 if signed else 0.85) else []
        words = deque(opening) + self.copy.prose(sum(slot.width for slot in places) // 22 + 20)
        flow = self.flow(Role.BODY)
        if len(places) > 6 and rng.random() < 0.12 and not opening:
            self._drop_cap(flow, words, places)
        jumps = len(places) > 8 and rng.random() < 0.1
        if jumps:
            jump = rng.choice(JUMPS).format(rng.randint(2, 14)).split()
            draw_line(self.flow(Role.JUMP), jump, house.small_bold(1, "right"), places.pop())
        breaks = [
            self._crosshead(places) for _ in range(2) if len(places) > 25 and rng.random() < 0.13
        ]
        bold = len(opening) or rng.choice([0, 1, 2])
        bold *= rng.random() < 0.8
        # The text before a crosshead ends its sentence, and the text after it starts a new one.
        for slot in [slot for slot in places if slot in breaks]:
            end = places.index(slot)
            pour(flow, words, style, places[:end], rng, bold=bold)
            words, places, bold = self.copy.prose(len(words)), places[end:], 0
        pour(flow, words, style, places, rng, bold=bold, finish=not jumps and rng.random() < 0.95)
        if rng.random() < 0.06 and not self.obstacles:
            for column in self.grid[1:]:
                x = column.left - house.gutter // 2
                self.canvas.draw_rule((x, self.room.top), (x, self.room.bottom), random.Random(1))

    def _drop_cap(self, flow: Flow, words: deque[str], places: list[Box]) -> None:
        rows, first = self.rng.choice([2, 2, 3]), places[0]
        match = regex.fullmatch(r"((?:\p{Devanagari}्)*\p{Devanagari}\p{M}*)(\p{L}.*)", words[0])
        core = (rows - 1) * self.house.body.pitch + self.rng.randint(0, BODY)
        style = replace(self.house.heading(core / BODY, self.rng), align="left")
        if (
            not match
            or places[rows].top <= first.top
            or style.width(match[1]) > first.width - 8 * BODY
        ):
            return
        words[0] = match[2]
        draw_line(
            flow,
            [match[1]],
            style,
            first._replace(top=first.top + self.rng.randint(0, 5)),
            drop_cap=True,
        )
        left = first.left + round(style.width(match[1])) + self.rng.randint(4, 9)
        places[:rows] = [slot._replace(left=left) for slot in places[:rows]]

    def _crosshead(self, places: list[Box]) -> Box | None:
        """Take some places for a small heading, and return the place after it."""
        rng = self.rng
        n, lines = rng.randint(8, len(places) - 8), rng.choice([1, 1, 2])
        slot, after = places[n], places[n + lines + 1]
        height = (lines + 1) * self.house.body.pitch
        if after.top - slot.top != height or (after.left, after.right) != (slot.left, slot.right):
            return None
        del places[n : n + lines + 1]
        style = self.house.small_bold(rng.uniform(1.1, 1.5), rng.choice(["left", "centre"]))
        box = slot._replace(top=slot.top - rng.randint(0, 4), bottom=after.top)
        words = self.copy.phrase()
        set_heading(self.flow(Role.SUBHEAD), words, style, box, lines, rng.uniform(0.5, 1))
        return after
