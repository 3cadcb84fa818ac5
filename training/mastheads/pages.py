"""Made-up front pages, inner pages, book pages and clippings, as lines with no image."""

import datetime
import random
from dataclasses import dataclass

from core.furniture.masthead import Masthead
from core.furniture.names import without_prefix
from core.recognize.reader import ReadLine
from training.mastheads.papers import Paper
from training.mastheads.sheet import ADVANCE, Sheet, length_of
from training.mastheads.wording import ENGLISH, HINDI, MARATHI

ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"]
COLUMN = 24


@dataclass(frozen=True)
class MadeUpPage:
    """A page's lines, what its masthead prints, and the name of the paper even if it is not printed."""

    lines: list[ReadLine]
    printed: Masthead
    paper: str
    # The names that an archive has, which may or may not include the paper's.
    archived: tuple[str, ...]


def made_up_page(seed: int) -> MadeUpPage:
    """Return the page that this seed gives."""
    rng = random.Random(seed)
    wording = rng.choices([HINDI, MARATHI, ENGLISH], [6, 1.5, 2.5])[0]
    paper = Paper.drawn(wording, rng)
    maker = _Maker(paper, rng)
    layouts = [maker.front_page, maker.inner_page, maker.section_front, maker.clipping, maker.book]
    rng.choices(layouts, [27, 37, 11, 20, 5])[0]()
    archived = [Paper.drawn(wording, rng).name for _ in range(rng.choice([0, 0, 0, 6]))]
    archived += [paper.name] * (bool(archived) and rng.random() < 0.7)
    printed = Masthead(maker.title, maker.date, None, maker.label)
    return MadeUpPage(maker.sheet.lines, printed, paper.name, tuple(archived))


class _Maker:
    """Sets one page. Lengths are in core heights of running text."""

    def __init__(self, paper: Paper, rng: random.Random) -> None:
        self.paper, self.wording, self.rng = paper, paper.wording, rng
        is_whole = rng.random() < 0.65
        self.sheet = Sheet(rng.uniform(120, 200) if is_whole else rng.uniform(50, 120), rng)
        self.day = datetime.date(1900, 1, 1) + datetime.timedelta(rng.randrange(46_000))
        self.in_capitals = paper.name.isascii() and rng.random() < 0.6
        self.title: str | None = None
        self.date: str | None = None
        self.label: str | None = None

    def front_page(self) -> None:
        """Set a nameplate, with the date and the issue's details in a row or in a side panel."""
        rng, wording = self.rng, self.wording
        y = self._teasers(2) if self._chance(0.2) else self._edge()
        details = [wording.pick("details", rng) for _ in range(rng.choice([0, 1, 2, 3, 3, 4, 4]))]
        details += self._some(descriptions=0.3, editions=0.3, other_calendar=0.15)
        details += [self.paper.address(rng)] * self._chance(0.35)
        where = rng.choices(["over", "under", "side"], [2, 6, 2.5])[0]
        row = [*details, *([self._date()] if self._chance(0.94) else [])]
        if where == "over":
            self._row(row, y)
            y += rng.uniform(2, 4)
        bottom = self._nameplate(y, rng.uniform(0.4, 0.6 if where == "side" else 0.92))
        if where == "side":
            self._panel(rng.sample(row, len(row)), rng.choice([0, 1]), y)
        elif self._chance(0.5):
            self._ear(0, y)
        if self._chance(0.4):
            self._ear(rng.choice([1, 1, 0]), y)
        y = max(bottom, y + 2 * len(row) * (where == "side"))
        if where == "under":
            y = self._teasers(y) if self._chance(0.2) else y + rng.uniform(0, 5)
            self._row(row, y + 1)
            y += 3
        self._stories(self._teasers(y + 2) if self._chance(0.35) else y + 2)

    def inner_page(self) -> None:
        """Set a folio: the name, the date, a section's label and the number, in one of many orders."""
        rng, sheet = self.rng, self.sheet
        at_foot = self._chance(0.06)
        y = self._edge() + 1
        if at_foot:
            self._stories(2)
            y = sheet.bottom + rng.uniform(3, 6)
        side = rng.choice([0, 1])
        slots = _Slots(sheet, y, rng)
        number = self._number() if self._chance(0.9) else ""
        date = self._date() if self._chance(0.93) else ""
        name = self._name() if self._chance(0.9) else ""
        label = self._cased(self.paper.label(rng)) if self._chance(0.85) else ""
        small, logo = rng.uniform(0.85, 1.9), rng.uniform(1.2, 4)
        style = rng.choices(["apart", "one line", "stacked", "centred"], [11, 3, 4, 1.5])[0]
        date_side = rng.choice([side, side, 1 - side, 0.5])
        if number and style == "one line" and self._chance(0.5):
            date, date_side = f"{date} {number}" if side else f"{number} {date}", side
        elif number and label and self._chance(0.08):
            slots.add(f"{label} {number}" if side else f"{number} {label}", side, logo, 0.05)
            label = ""
        elif number:
            slots.add(number, 0.5 if self._chance(0.12) else side, rng.uniform(1, 4.2), 0.05)
        if style == "one line" and date_side != 0.5 and not date[:2].strip().isdecimal():
            slots.add(
                f"{name}{rng.choice([',', ' |', '।', ' •', ''])} {date}", date_side, small, 0.1
            )
        elif style in ("stacked", "one line"):
            is_logo = self._chance(0.5)
            upper = (
                name if is_logo or not name else f"{name}, {self._cased(self.wording.town(rng))}"
            )
            slots.add_stack([(upper, logo if is_logo else small), (date, small)], date_side)
        else:
            name_side = 0.5 if style == "centred" else rng.choice([1 - side, 1 - side, side])
            if name and self._chance(0.16):
                after = rng.choice([self.wording.pick("descriptions", rng), self.wording.town(rng)])
                name += f" {self._cased(after)}"
            parts = [(name, name_side, logo, 0.25), (date, date_side, small, 0.06)]
            for part in rng.sample(parts, 2):
                slots.add(*part)
            if name and not name.isascii() and self._chance(0.12):
                slots.add(self.paper.in_latin(rng).upper(), name_side, small, 0.1)
        label_side = rng.choice([0, 1]) if style == "centred" or self._chance(0.3) else 0.5
        slots.add(label, label_side, rng.uniform(1.1, 4.2), 0.1)
        if self._chance(0.06):
            slots.add(self.wording.passage(rng, 2), rng.choice([0.5, 1]), small, 0.1)
        if self._chance(0.3):
            slots.add(self.paper.address(rng), rng.choice([0, 0.5, 1]), small, 0.1)
        if not at_foot:
            self._stories(y + rng.uniform(3, 5))

    def section_front(self) -> None:
        """Set a section's or a supplement's nameplate, with the paper's own name small or absent."""
        rng, sheet = self.rng, self.sheet
        y, size, place = self._edge(), rng.uniform(3.5, 9), rng.choice([0.5, 0.5, 0.5, 0.1, 0.3])
        label = self._cased(self.paper.label(rng))
        size = min(size, 0.6 * sheet.width / length_of(label, 1))
        sheet.put_logo(label, place, y + size + 1, size, 0.15)
        date = self._date() if self._chance(0.92) else ""
        name = self._name() if self._chance(0.88) else ""
        bottom = y + 2 * size + 2
        row = _Slots(sheet, rng.choice([y - 1, bottom, bottom]), rng)
        if self._chance(0.6):
            number = _Slots(sheet, y + size, rng) if self._chance(0.5) else row
            number.add(self._number(), rng.choice([0, 1]), rng.uniform(1.3, 4.5), 0.05)
        date_side = rng.choice([0, 0.5, 1])
        if self._chance(0.35):
            row.add(f"{name}, {date}".strip(", "), date_side, rng.uniform(0.9, 1.2), 0.12)
        else:
            row.add(date, date_side, rng.uniform(0.9, 1.4), 0.06)
            if self._chance(0.65):
                row.add(name, rng.choice([0, 1, date_side]), rng.uniform(1.4, 3), 0.22)
            else:
                sheet.put(
                    name, place + rng.uniform(-0.1, 0.15), y - 0.5, rng.uniform(1.4, 2.6), 0.2
                )
        if self._chance(0.35):
            row.add(self.paper.address(rng), rng.choice([0, 1]), 1.1, 0.1)
        for side in (0, 1):
            if self._chance(0.4) and abs(place - side) > 0.4:
                self._ear(side, y + 1)
        self._stories(self._teasers(bottom + 3) if self._chance(0.35) else bottom + 3)

    def clipping(self) -> None:
        """Set stories with no masthead, under what may be mistaken for one."""
        rng, sheet, wording = self.rng, self.sheet, self.wording
        sheet.width = rng.uniform(28, 130)
        y, dice = 2.0, rng.random()
        other = wording.date(self.day, rng, "event_dates")
        short = wording.date(self.day, rng, "event_dates")
        short = short if self._chance(0.8) else " ".join(short.split()[-2:])
        if dice < 0.25:
            heading = rng.choice([self.paper.label(rng), wording.passage(rng, rng.randint(1, 3))])
            size = min(rng.uniform(1.3, 9), sheet.width / length_of(heading, 1))
            sheet.put(heading, rng.choice([0, 0.5]), y + size, size)
            y += 2 * size
        elif dice < 0.4:
            words = wording.passage(rng, rng.randint(1, 4))
            size = rng.uniform(1.3, 5)
            heading = rng.choice([f"{words} {short}", f"{short} : {words}", f"{words} {other}"])
            sheet.put(heading, rng.choice([0, 0.5]), y + size, size)
            y += 2 * size
        elif dice < 0.54:
            y = self._advert(y, other)
        elif dice < 0.58:
            sheet.put(f"{wording.pick('announcements', rng)} {short}", rng.choice([0, 1]), y)
            y += 2
        elif dice < 0.62:
            # A story's date may stand apart, under its headline.
            size = rng.uniform(2, 4.5)
            sheet.put(wording.passage(rng, rng.randint(4, 7)), 0, y + size, size)
            y += 2 * size + rng.uniform(1, 4)
            sheet.put(f"{wording.town(rng)}, {short}", 0, y)
            y += rng.uniform(1, 7)
        elif dice < 0.65:
            y = self._table(y)
        elif dice < 0.71:
            # Someone has pasted the paper's name over the story.
            y = self._nameplate(y, rng.uniform(0.35, 0.8))
        self._stories(y + 1, short if self._chance(0.3) else "")

    def book(self) -> None:
        """Set a page of a book or a magazine, whose folio may have a month and has no paper's name."""
        rng, sheet = self.rng, self.sheet
        sheet.width = rng.uniform(35, 90)
        at_foot = self._chance(0.55)
        y = self._columns(2, 28) + rng.uniform(3, 7) if at_foot else 2
        slots = _Slots(sheet, y, rng)
        self.label = str(rng.randint(2, rng.choice([60, 400])))
        number = self.wording.with_own_digits(
            rng.choice(["{}", "{}", "( {} )"]).format(self.label), rng
        )
        slots.add(number, rng.choice([0, 0.5, 1]), rng.uniform(0.9, 1.3), 0.03)
        if self._chance(0.4):
            month = self.wording.cues.dates.months[self.day.month - 1].split()[0]
            slots.add(f"{month} {self.day.year}", rng.choice([0, 1]), 1, 0.03)
            self.date = self.day.isoformat()[:7]
        elif self._chance(0.6):
            slots.add(
                self.wording.passage(rng, rng.randint(1, 4)), rng.choice([0, 0.5, 1]), 1, 0.03
            )
        if not at_foot:
            self._columns(y + rng.uniform(3, 7), 28)

    def _chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def _some(self, **chances: float) -> list[str]:
        return [
            self.wording.pick(f, self.rng) for f, chance in chances.items() if self._chance(chance)
        ]

    def _cased(self, text: str) -> str:
        return text.upper() if self.in_capitals else text

    def _name(self) -> str:
        self.title = self.paper.name
        return self._cased(self.paper.name)

    def _date(self) -> str:
        self.date = self.day.isoformat()
        return self._cased(
            self.wording.date(self.day, self.rng, "ranges" if self._chance(0.07) else "dates")
        )

    def _number(self) -> str:
        rng = self.rng
        if self._chance(0.12):
            self.label = rng.choice(ROMAN[: rng.choice([4, 12])])
            return self.label
        number = rng.randint(2, rng.choice([8, 16, 32])) if self._chance(0.98) else 1
        self.label, word = str(number), self.wording.pick("page_words", rng)
        forms = [f"{number}", f"{number:02}", f"({number})", f"{word} {number}"]
        return self.wording.with_own_digits(rng.choices(forms, [12, 4, 1.5, 1])[0], rng)

    def _edge(self) -> float:
        """Set the specks and marks that may lie over a masthead, and return the y below them."""
        for _ in range(self.rng.choice([0, 0, 0, 1, 2])):
            self.sheet.put_noise(self.rng.uniform(0, 12))
        return self.rng.uniform(2, 5)

    def _nameplate(self, y: float, share: float) -> float:
        """Set the name across a share of the page, with what stands round it. Return the y below."""
        rng, sheet, name = self.rng, self.sheet, self._name()
        first, _, rest = name.partition(" ")
        is_stacked = rest and self._chance(0.35 if name != without_prefix(name) else 0.04)
        large = rest if is_stacked else name
        size = min(share * sheet.width / length_of(large, 1), rng.uniform(0.05, 0.14) * sheet.width)
        place = rng.choice([0.5, 0.5, 0.5, rng.uniform(0.1, 0.7)])
        left = place * (sheet.width - length_of(large, size))
        y += 0.6 * size
        if is_stacked:
            sheet.put_at(
                first,
                left - rng.uniform(-0.3, 0.6) * size,
                y - 0.3 * size,
                size * rng.uniform(0.2, 0.55),
            )
        elif self._chance(0.35):
            over = rng.choice(
                [
                    self.wording.pick("descriptions", rng),
                    self._motto(),
                    self._motto(),
                    self.wording.town(rng),
                ]
            )
            sheet.put(over, rng.uniform(0.1, 0.9), y - 0.4 * size, rng.uniform(1, 2.2))
        twin = self.paper.in_latin(rng).upper() if not name.isascii() and self._chance(0.2) else ""
        small = twin
        if twin and not is_stacked and self._chance(0.25):
            large, small = twin, name
        sheet.put_logo(large, place, y + 0.7 * size, size, 0.3)
        y += 1.6 * size
        if under := small or (self._motto() if self._chance(0.5) else ""):
            sheet.put(under, rng.uniform(0.2, 0.8), y + 1, rng.uniform(1, 2.4), 0.15)
            y += 2.5
        return y

    def _motto(self) -> str:
        return self.wording.passage(self.rng, self.rng.randint(2, 7))

    def _row(self, texts: list[str], y: float) -> None:
        rng, size = self.rng, self.rng.uniform(0.8, 1.5)
        texts = rng.sample(texts, len(texts))
        if self._chance(0.15):
            texts = [rng.choice([" | ", "। ", " • ", " "]).join(texts)]
        size = min(size, 0.9 * self.sheet.width / max(length_of(" ".join(texts), 1), 1))
        spare, left = self.sheet.width - length_of("".join(texts), size), 0.0
        for text in texts:
            left += spare / 2 if len(texts) == 1 else 0
            # A count may be traced apart from its word.
            head, _, count = text.rpartition(" ")
            if count.isdecimal() and len(count) < 4 and self._chance(0.12):
                self.sheet.put_at(head, left, y, size)
                self.sheet.put_at(count, left + length_of(head, size) + 2.5 * size, y, size)
            else:
                self.sheet.put_at(text, left, y, size)
            left += length_of(text, size) + spare / max(len(texts) - 1, 1)

    def _panel(self, texts: list[str], side: int, y: float) -> None:
        size = self.rng.uniform(0.75, 1.3)
        for n, text in enumerate(texts):
            self.sheet.put(text, side, y + 2 * n * size, size)

    def _ear(self, side: int, y: float) -> None:
        """Set a small advert, teaser or weather box beside a nameplate."""
        rng, wording = self.rng, self.wording
        texts = [
            rng.choice([wording.pick("side_panels", rng), wording.passage(rng, rng.randint(1, 4))])
            for _ in range(rng.randint(2, 5))
        ]
        if self._chance(0.3):
            self.sheet.put(wording.name_of_person(rng), side, y, rng.uniform(1.5, 3), 0.2)
        texts += [f"{rng.choice(['', self._motto()])} {self._page_pointer()}"] * self._chance(0.5)
        self._panel(texts, side, y + 3)

    def _page_pointer(self) -> str:
        number = self.rng.randint(2, 16)
        return self.rng.choice(
            [f"{number}", f"{number:02}", f"{self.wording.pick('page_words', self.rng)} {number}"]
        )

    def _teasers(self, y: float) -> float:
        """Set a strip of teasers, which end in the numbers of other pages."""
        rng, count = self.rng, self.rng.randint(2, 4)
        size = rng.uniform(1, 2.2)
        for n in range(count):
            text, left = (
                self._cased(self.wording.passage(rng, rng.randint(2, 7))),
                n * self.sheet.width / count,
            )
            if self._chance(0.5):
                self.sheet.put_at(f"{text} {self._page_pointer()}", left, y + size, size)
            else:
                self.sheet.put_at(text, left, y + size, size)
                right = (n + 1) * self.sheet.width / count - 3
                self.sheet.put_at(
                    self._page_pointer(), right, y + size * rng.choice([1, 2.5]), size
                )
        return y + 4 * size

    def _advert(self, y: float, date: str) -> float:
        """Set an advert or a notice, with a brand and the date of some event."""
        rng, wording = self.rng, self.wording
        place, brand = rng.choice([0, 0.5, 0.5, 1]), wording.passage(rng, rng.randint(1, 3))
        rows = [(date, rng.uniform(1, 1.8))]
        rows += [(wording.pick("announcements", rng), 1.1) for _ in range(rng.choice([0, 1, 1, 2]))]
        rows += [(self._motto(), rng.uniform(1, 2)) for _ in range(rng.randint(0, 2))]
        size = min(rng.uniform(1.4, 7), 0.7 * self.sheet.width / length_of(brand, 1))
        for text, size in [(brand, size), *rng.sample(rows, len(rows))]:  # noqa: B020
            self.sheet.put(text, place, y + size, size)
            y += 2.2 * size
        return y

    def _stories(self, y: float, dateline: str = "") -> None:
        """Set headlines, bylines and columns of text."""
        rng, sheet, wording = self.rng, self.sheet, self.wording
        if self.title and self._chance(0.1):
            y = self._advert(
                y + 1,
                wording.date(self.day + datetime.timedelta(rng.randint(1, 30)), rng, "event_dates"),
            )
        headlines: list[str] = []
        count, bottom = rng.randint(1, max(1, int(sheet.width // 45))), y
        for n in range(count):
            size, room, top = rng.uniform(1.6, 6), sheet.width / count, y
            if self._chance(0.25):
                kicker = rng.choice(
                    [self.paper.label(rng), wording.word(rng), str(rng.randint(1, 99))]
                )
                sheet.put_at(kicker, n * room, top + 1.5, rng.uniform(1.2, 2.6))
                top += 4
            for _ in range(rng.choice([1, 1, 2])):
                words = max(1, int(rng.uniform(0.6, 1) * room / (5.5 * ADVANCE * size)))
                headlines.append(wording.passage(rng, words))
                sheet.put_at(headlines[-1], n * room, top + size, size)
                top += 1.9 * size
            bottom = max(bottom, top)
        has_own = self._chance(0.75 if self.paper.listing.credits else 0.4)
        credits = [self.paper.byline(rng) for _ in range(has_own * rng.randint(1, 4))]
        credits += [wording.pick("bylines", rng) for _ in range(rng.randint(0, 3))]
        credits += [wording.pick("imprints", rng, name=self.paper.name)] * self._chance(0.15)
        # A story repeats the names in its headline.
        echo = f"{wording.passage(rng, 2)} {min(headlines, key=len)}"
        credits += [echo] * rng.choice([0, 0, 1, 3])
        # A story may quote another paper, or an advert give its address.
        stranger = Paper.drawn(wording, rng)
        credits += [rng.choice([stranger.name, stranger.address(rng)])] * self._chance(0.2)
        credits += [f"{wording.town(rng)}, {dateline}"] * bool(dateline)
        for _ in range(rng.choice([0, 1, 1, 2])):
            self._clutter(rng.uniform(y + 1, bottom + 4))
        end = self._columns(bottom + 1, 14, credits[::-1])
        if self._chance(0.15):
            self._table(end + rng.uniform(0, 4))
        elif self._chance(0.6):
            self._clutter(end + rng.choice([0, rng.uniform(0, 0.6) * sheet.width]))

    def _table(self, y: float) -> float:
        """Set rows of a name and a figure, and return the y below them."""
        rng = self.rng
        place, pitch = rng.uniform(0.3, 1), rng.uniform(2, 3.5)
        for _ in range(rng.randint(3, 7)):
            self.sheet.put(self.wording.word(rng), 0, y)
            self.sheet.put(str(rng.randint(1, rng.choice([9, 99, 3000]))), place, y)
            y += pitch
        return y

    def _clutter(self, y: float) -> None:
        """Set the short lines of a box, a caption or an advert, which may be in English."""
        rng, wording = self.rng, self.rng.choice([self.wording, self.wording, ENGLISH])
        place = rng.choice([0, 1, rng.random()])
        for _ in range(rng.randint(2, 6)):
            words, size = (
                wording.passage(rng, rng.randint(1, 4)),
                rng.choice([0.8, 1, 1, 1.3, 2, 3]),
            )
            brand, number = Paper.drawn(wording, rng).part, rng.randint(1, 99)
            texts = [
                words,
                words,
                words,
                wording.name_of_person(rng),
                brand,
                f"{words} {number}",
                f"{number}",
            ]
            self.sheet.put(rng.choice(texts), place, y + size, size, 0.15)
            y += 2 * size

    def _columns(self, y: float, depth: int, credits: list[str] | None = None) -> float:
        rng, sheet = self.rng, self.sheet
        count, credits = max(1, int(sheet.width // COLUMN)), credits or []
        room = sheet.width / count
        rows = max(depth * 4 // count, 6)
        places = {
            n * 3 % count + count * (n // count * 3 + n % 2): text for n, text in enumerate(credits)
        }
        for n in range(rows * count):
            text = places.get(n) or self.wording.passage(rng, max(4, int(room / 3.4)))
            sheet.put_at(
                text[: int((room - 1.5) / ADVANCE)], n % count * room, y + 2 * (n // count)
            )
        return y + 2 * rows


class _Slots:
    """A row that is filled from its two ends and its middle."""

    def __init__(self, sheet: Sheet, y: float, rng: random.Random) -> None:
        self.sheet, self.y, self.rng = sheet, y, rng
        self._used = {0.0: rng.choice([0, 0, 2]), 0.5: 0.0, 1.0: rng.choice([0, 0, 2])}

    def add(self, text: str, side: float, size: float, harm: float) -> None:
        """Add a text at the left (0), in the middle (0.5) or at the right (1)."""
        if text:
            size = min(size, 0.45 * self.sheet.width / length_of(text, 1))
            left = self._take(length_of(text, size), side)
            self.sheet.put_at(text, left, self.y + self.rng.gauss(0, 0.4), size, harm)

    def add_stack(self, texts: list[tuple[str, float]], side: float) -> None:
        """Add texts of these sizes, one over the other."""
        length = max(length_of(*one) for one in texts)
        left, y = self._take(length, side), self.y - texts[0][1]
        for text, size in texts:
            own = left + side * (length - length_of(text, size))
            self.sheet.put_at(text, own, y, size, 0.22 if size > 1.4 else 0.08)
            y += 0.8 * size + 1

    def _take(self, length: float, side: float) -> float:
        used, width = self._used[side], self.sheet.width
        gap = self.rng.uniform(2, 0.08 * width + 2)
        self._used[side] += gap + (length / 2 if side == 0.5 and not used else length)
        if side == 0.5:
            return width / 2 + (used or -length / 2)
        return width - used - length if side else used
