"""A sheet of newsprint that records the truth about everything drawn on it."""

import random
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from core.document import Box, Role
from core.labels.page import Kind

# The core height of body text on a generated sheet, in pixels.
BODY = 12


@dataclass(frozen=True)
class TrueLine:
    text: str
    band: Box
    role: Role
    story: int | None
    # Lines of one flow are read in the order in which they were set.
    flow: int
    starts_paragraph: bool = False
    drop_cap: bool = False
    is_crosshead: bool = False
    # Light on dark.
    is_reversed: bool = False


@dataclass
class Canvas:
    grey: np.ndarray
    lines: list[TrueLine] = field(default_factory=list)
    serial: int = 0
    # The page's spot colours, as offsets of red and blue chroma. With none it is black and white.
    palette: tuple[tuple[int, int], ...] = ()
    # What each `story` of the lines is, where it is not an article, and where its pictures are.
    kinds: dict[int, Kind] = field(default_factory=dict)
    pictures: list[tuple[Box, int | None]] = field(default_factory=list)
    is_book: bool = False

    def __post_init__(self) -> None:
        self.picture, self.rule, self.advert = np.zeros((3, *self.grey.shape), np.uint8)
        self.chroma = np.zeros((*self.grey.shape, 2), np.int8)

    def new_id(self) -> int:
        self.serial += 1
        return self.serial

    def new_item(self, kind: Kind) -> int:
        """Return the id under which the lines of a new story, advert or the like are recorded."""
        self.kinds[self.new_id()] = kind
        return self.serial

    def _chroma_of(self, shade: int) -> np.ndarray:
        """Return a shade's spot colour, which fades towards black and white."""
        if not self.palette or shade < 45:
            return np.zeros(2)
        return np.array(self.palette[shade % len(self.palette)]) * min(1, (255 - shade) / 90)

    def stamp(self, ink: np.ndarray, left: int, top: int, shade: int) -> None:
        """Print ink coverage in a shade of grey, or in that shade's spot colour."""
        window = region(Box(left, top, left + ink.shape[1], top + len(ink)))
        area = self.grey[window]
        cover = ink[max(-top, 0) :, max(-left, 0) :][: area.shape[0], : area.shape[1]]
        area[:] = area + (shade - area.astype(np.float32)) * (cover / np.float32(255))
        if self.palette:
            self.chroma[window][cover > 128] = self._chroma_of(shade * (shade > 55))

    def record(self, line: TrueLine, is_reversed: bool) -> None:
        self.lines.append(replace(line, is_reversed=is_reversed))

    def fill(self, box: Box, shade: int) -> None:
        """Print a tinted panel, whose edge parts text as a rule does."""
        self.grey[region(box)] = shade
        self.chroma[region(box)] = self._chroma_of(shade)
        self.picture[region(box)] = 0
        cv2.rectangle(self.rule, box[:2], box[2:], 255, 6)

    def draw_rule(self, start: tuple[int, int], end: tuple[int, int], rng: random.Random) -> None:
        thickness, shade = rng.choice([1, 1, 1, 2, 2, 3]), rng.choice([0, 30, 80, 140])
        style = rng.choices(["solid", "dashed", "hatched", "ticked", "dotted"], [7, 2, 1, 1, 1])[0]
        if style == "solid":
            cv2.line(self.grey, start, end, shade, thickness)
        else:
            step = rng.randint(3, 9)
            count = max(2, int(np.hypot(end[0] - start[0], end[1] - start[1])) // step)
            along = (step // 4, 0) if start[1] == end[1] else (0, step // 4)
            tick = rng.randint(2, 5)
            strokes = {"dashed": along, "hatched": (tick, -tick), "dotted": (0, 0)}
            dx, dy = strokes.get(style, (0, tick) if start[1] == end[1] else (2, 0))
            thickness = rng.randint(2, 4) if style == "dotted" else min(thickness, 2)
            for x, y in np.linspace(start, end, count).astype(int).tolist():
                cv2.line(self.grey, (x - dx, y - dy), (x + dx, y + dy), shade, thickness)
        cv2.line(self.rule, start, end, 255, 6)

    def draw_frame(self, box: Box, rng: random.Random) -> None:
        corners = [box[:2], (box.right, box.top), box[2:], (box.left, box.bottom)]
        seed = rng.random()
        for n, corner in enumerate(corners):
            self.draw_rule(corners[n - 1], corner, random.Random(seed))


def region(box: Box) -> tuple[slice, slice]:
    return np.s_[max(box.top, 0) : max(box.bottom, 0), max(box.left, 0) : max(box.right, 0)]


def inset(box: Box, by: int) -> Box:
    return Box(box.left + by, box.top + by, box.right - by, box.bottom - by)
