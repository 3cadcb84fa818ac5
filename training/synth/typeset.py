"""Set words in lines and columns on a canvas."""

import random
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import cv2
import numpy as np
import regex

from core.document import Box, Role
from training.synth import corpus, fonts
from training.synth.canvas import Canvas, TrueLine
from training.synth.fonts import Face
from training.synth.wording import HINDI, Wording

PARAGRAPH = "\n"
SENTENCES_A_STORY = 30
Words = deque[str]
Case = Literal["sentence", "title", "capitals", "small capitals"]
SMALL_CAPITAL = 0.78
_LATIN_WORD = regex.compile(r"[A-Za-z]{6,}[,.]?")


@lru_cache(maxsize=150_000)
def _ink(face: Face, word: str, tracking: int = 0, has_small_capitals: bool = False) -> np.ndarray:
    if not (has_small_capitals and word.isascii() and word[1:].islower()):
        return face.render(word, tracking)
    small = replace(face, cap_height=round(SMALL_CAPITAL * face.cap_height))
    space = np.zeros((fonts.HEIGHT, 2 + tracking), np.uint8)
    return np.hstack([face.render(word[0]), space, small.render(word[1:].upper(), tracking)])


@dataclass(frozen=True)
class Style:
    face: Face
    core: int
    # Leading and the word gap are in core heights.
    leading: float = 1.9
    squeeze: float = 0.9
    gap: float = 0.36
    align: str = "justify"
    shade: int = 15
    indent: float = 0.0
    # Words that open a paragraph in bold, as a dateline does.
    bold: Face | None = None
    # Whether a blank line stands between paragraphs.
    parts_paragraphs: bool = False
    # The shade of those opening words, where it is not that of the rest.
    accent: int | None = None
    # These three change only Latin words. Tracking is in the pixels of `fonts.CORE`.
    case: Case = "sentence"
    tracking: int = 0
    hyphenates: bool = False

    @property
    def pitch(self) -> int:
        return round(self.core * self.leading)

    def cased(self, word: str) -> str:
        if self.case == "sentence":
            return word
        return word.upper() if self.case == "capitals" else word[:1].upper() + word[1:]

    def ink(self, word: str) -> np.ndarray:
        tracking = self.tracking if word.isascii() else 0
        return _ink(self.face, self.cased(word), tracking, self.case == "small capitals")

    def width(self, word: str) -> float:
        return self.ink(word).shape[1] * self.core / fonts.CORE * self.squeeze


@dataclass(frozen=True)
class Flow:
    """Whose text is being set."""

    canvas: Canvas
    role: Role
    story: int | None
    id: int
    is_crosshead: bool = False

    @classmethod
    def start(cls, canvas: Canvas, role: Role, story: int | None) -> "Flow":
        return cls(canvas, role, story, canvas.new_id())


_is_readable = lru_cache(maxsize=200_000)(corpus.is_readable)


def _readable(sentence: str) -> str:
    return " ".join(filter(_is_readable, sentence.split()))


class Copy:
    """An endless supply of one story's sentences."""

    def __init__(self, rng: random.Random, wording: Wording = HINDI) -> None:
        self.rng, self.wording = rng, wording
        lines = corpus.sentences(rng.choice(wording.corpora))
        start = rng.randrange(max(1, len(lines) - SENTENCES_A_STORY))
        chosen = lines[start : start + SENTENCES_A_STORY]
        self.sentences = [line for line in map(_readable, chosen) if line] or [wording.last_word]
        self.position = 0

    def stock(self, field: str) -> Words:
        """Return one of the wording's stock phrases, such as a byline."""
        return deque(self.wording.pick(field, self.rng))

    def prose(self, count: int, paragraph_chance: float = 0.25) -> Words:
        """Return the next sentences, until they hold at least `count` words."""
        words: Words = deque()
        while len(words) < count:
            sentence = self.sentences[self.position % len(self.sentences)]
            words += [word for word in sentence.split() if len(word) < 16]
            self.position += 1
            if words and words[-1][-1] in "।?." and self.rng.random() < paragraph_chance:
                words.append(PARAGRAPH)
        return words

    def phrase(self, count: int = 60) -> Words:
        """Return words from the story with no full stops, for headings."""
        start = self.rng.randrange(min(4, len(self.sentences)))
        words = regex.findall(
            r"[\p{L}\p{M}\p{N}]{1,12},?", " ".join(self.sentences[start:] * 9)[:900]
        )
        words = words[:count] or [self.wording.month]
        if self.rng.random() < 0.15:
            words[self.rng.randrange(min(6, len(words)))] = corpus.latin_word(self.rng)[:6]
        if self.rng.random() < 0.3:
            words.insert(self.rng.randint(1, 9), self.rng.choice([":", ":", ";", "-", "●"]))
        return deque(word for word in words if _is_readable(word))


def take_line(words: Words, style: Style, width: float) -> list[str]:
    taken: list[str] = []
    while words and words[0] != PARAGRAPH:
        if (needed := style.width(words[0])) <= width:
            taken.append(words.popleft())
            width -= needed + style.gap * style.core
        elif taken:
            cut = int(len(words[0]) * width / needed) - 1
            if style.hyphenates and 2 <= cut < len(words[0]) - 2 and _LATIN_WORD.match(words[0]):
                taken.append(words[0][:cut] + "-")
                words[0] = words[0][cut:]
            break
        else:
            words.popleft()
    return taken


def draw_line(
    flow: Flow,
    words: Sequence[str],
    style: Style,
    slot: Box,
    *,
    opens: bool = False,
    bold: int = 0,
    drop_cap: bool = False,
) -> None:
    """Draw words in a slot whose top is the shirorekha."""
    if not words:
        return
    inks = [style.ink(word) for word in words]
    for n, ink in enumerate(inks[:bold] if style.bold else []):
        inks[n] = cv2.resize(_ink(style.bold, style.cased(words[n])), ink.shape[::-1])
    scale = style.core / fonts.CORE
    gap = style.gap * fonts.CORE / style.squeeze
    if style.align == "justify" and len(inks) > 1:
        spare = slot.width / scale / style.squeeze - sum(ink.shape[1] for ink in inks)
        gap = max(3, spare / (len(inks) - 1))
    space = np.zeros((fonts.HEIGHT, round(gap)), np.uint8)
    row = np.hstack([part for ink in inks for part in (space, ink)][1:])
    width = max(1, min(slot.width, round(row.shape[1] * scale * style.squeeze)))
    opening = sum(ink.shape[1] + round(gap) for ink in inks[:bold]) * width // row.shape[1]
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    row = cv2.resize(row, (width, round(fonts.HEIGHT * scale)), interpolation=method)
    if scale > 1.3:
        row = cv2.addWeighted(row, scale, row, 0, 128 * (1 - scale))
    left = slot.left + {"centre": (slot.width - width) // 2, "right": slot.width - width}.get(
        style.align, 0
    )
    top = slot.top - round(fonts.TOP * scale)
    accented = 0 if style.accent is None else min(opening, width)
    if accented and style.accent is not None:
        flow.canvas.stamp(row[:, :accented], left, top, style.accent)
    if accented < width:
        flow.canvas.stamp(row[:, accented:], left + accented, top, style.shade)
    band = Box(left, slot.top, left + width, slot.top + style.core)
    text = " ".join(map(style.cased, words))
    line = TrueLine(text, band, flow.role, flow.story, flow.id, opens, drop_cap, flow.is_crosshead)
    flow.canvas.record(line, is_reversed=style.shade > 170)


def set_heading(
    flow: Flow, words: Words, style: Style, box: Box, lines: int, fill: float = 1.0
) -> int:
    """Set up to `lines` lines from the top of the box, and return the y below them."""
    top = box.top + round(0.5 * style.core)
    for n in range(lines):
        if top + 1.4 * style.core > box.bottom:
            break
        taken = take_line(words, style, box.width * (fill if n == lines - 1 else 1))
        natural = sum(map(style.width, taken)) + style.gap * style.core * (len(taken) - 1)
        fitted = style
        if style.align == "justify" and taken:
            # Headlines are fitted by stretching the type more than the gaps.
            stretch = min(1.3, box.width / natural)
            fitted = replace(
                style, squeeze=style.squeeze * stretch, gap=style.gap * stretch, align="centre"
            )
        accented = 0 if n or style.accent is None else 1 + len(taken) // 4
        slot = Box(box.left, top, box.right, top)
        draw_line(flow, taken, fitted, slot, opens=not n, bold=accented)
        top += style.pitch
    return max(box.top, top - style.pitch + round(1.45 * style.core))


def columns(box: Box, count: int, gutter: int) -> list[Box]:
    step = (box.width + gutter) / count
    edges = [box.left + round(n * step) for n in range(count + 1)]
    return [Box(edges[n], box.top, edges[n + 1] - gutter, box.bottom) for n in range(count)]


def slots(column: Box, style: Style, obstacles: Sequence[Box] = ()) -> list[Box]:
    """The places for lines down a column, shortened or skipped where something is in the way."""
    found = []
    margin = round(0.45 * style.core)
    for top in range(column.top + margin, column.bottom - style.core - margin + 1, style.pitch):
        left, right = column.left, column.right
        for other in obstacles:
            level = other.top < top + style.core + margin and other.bottom > top - margin
            if level and other.left < right and other.right > left:
                if other.left - left > right - other.right:
                    right = other.left - round(0.7 * style.core)
                else:
                    left = other.right + round(0.7 * style.core)
        if right - left > 6 * style.core:
            found.append(Box(left, top, right, top + style.core))
    return found


def pour(
    flow: Flow,
    words: Words,
    style: Style,
    places: Sequence[Box],
    rng: random.Random,
    *,
    bold: int = 0,
    finish: bool = True,
    last_word: str = HINDI.last_word,
) -> None:
    """Fill the places with paragraphs. With `finish`, the last place ends on `last_word`."""
    opens, follows_blank = True, True
    for n, slot in enumerate(places):
        may_be_blank = opens and not follows_blank and n < len(places) - 1
        if follows_blank := may_be_blank and style.parts_paragraphs:
            continue
        if opens and n:
            slot = slot._replace(
                left=slot.left + round(style.indent * style.core * (slot.width > 10 * style.core))
            )
            bold = rng.randint(2, 5) if style.bold and rng.random() < 0.12 else 0
        if finish and n == len(places) - 1:
            room = slot.width * min(1, rng.uniform(0.3, 1.5)) - style.width(last_word) - style.core
            taken = [w.rstrip("।,.") for w in take_line(words.copy(), style, room)] + [last_word]
            closes = True
        else:
            taken = take_line(words, style, slot.width)
            closes = not words or words[0] == PARAGRAPH
            while words and words[0] == PARAGRAPH:
                words.popleft()
        ragged = closes and style.align == "justify"
        draw_line(
            flow,
            taken,
            replace(style, align="left") if ragged else style,
            slot,
            opens=opens,
            bold=bold,
        )
        opens, bold = closes, max(0, bold - len(taken))
