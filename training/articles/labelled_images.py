"""A page's image with its labels, and the changes that are made to both at once."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import cv2
import numpy as np

from core.document import Box
from core.labels.from_result import part_role
from core.labels.page import LabelledItem, LabelledLine, LabelledPage, LabelledPart, PartRole
from training.synth.canvas import Canvas, TrueLine
from training.synth.capture import View, expose, random_view

# Newton's method finds where a point of the sheet is in a capture in this many steps.
_INVERSION_STEPS = 6


@dataclass(frozen=True)
class LabelledImage:
    """`rgb` has the shape (height, width, 3), and the labels are in its pixels."""

    rgb: np.ndarray
    labels: LabelledPage

    @classmethod
    def from_canvas(cls, canvas: Canvas) -> "LabelledImage":
        planes = np.dstack([canvas.grey, (canvas.chroma.astype(np.int16) + 128).astype(np.uint8)])
        return cls(cv2.cvtColor(planes, cv2.COLOR_YCrCb2RGB), _label_canvas(canvas))


def _label_canvas(canvas: Canvas) -> LabelledPage:
    parts: dict[int | None, list[LabelledPart]] = defaultdict(list)
    printed = (line for line in canvas.lines if not line.drop_cap)
    for _, run in groupby(printed, lambda line: line.flow):
        lines = list(run)
        parts[lines[0].story].append(LabelledPart(_role_of(lines[0]), tuple(map(_label, lines))))
    for box, story in canvas.pictures:
        parts[story].append(LabelledPart("other", (), (box,)))
    items = []
    for story, kind in canvas.kinds.items():
        headline = " ".join(n.text for p in parts[story] if p.role == "headline" for n in p.lines)
        # A story whose room was all taken by its headings and inserts is nothing that papers print.
        is_empty = kind == "article" and not any(part.role == "body" for part in parts[story])
        items.append(
            LabelledItem("ignore" if is_empty else kind, (*parts[story],), headline or None)
        )
    height, width = canvas.grey.shape
    return LabelledPage(width, height, tuple(i for i in items if i.parts), is_book=canvas.is_book)


def _role_of(line: TrueLine) -> PartRole:
    return "crosshead" if line.is_crosshead else part_role(line.role)


def _label(line: TrueLine) -> LabelledLine:
    left, top, right, bottom = line.band
    points = tuple((x, (top + bottom) / 2) for x in np.linspace(left, right, 5).tolist())
    return LabelledLine(line.text, points, bottom - top, verified=True)


def captured(
    page: LabelledImage, scale: float, is_photo: bool, rng: random.Random
) -> LabelledImage:
    """Return the page as a scanner or a phone would give it, `scale` times as large."""
    degrees = rng.gauss(0, 1.5) if is_photo or rng.random() < 0.3 else 0.0
    height, width = page.rgb.shape[:2]
    spare = (abs(float(np.sin(np.radians(degrees)))) + 0.1 * is_photo) * max(height, width)
    shape = (round(scale * (height + spare)), round(scale * (width + spare)))
    view = random_view(shape, (width / 2, height / 2), scale, degrees, is_photo, rng)
    luma, *chroma = cv2.split(cv2.cvtColor(page.rgb, cv2.COLOR_RGB2YCrCb))
    planes = [expose(luma, view, is_photo, rng), *(view.of(plane, 128) for plane in chroma)]
    labels = moved(page.labels, lambda points: _find_in(view, points, scale), scale)
    return LabelledImage(
        cv2.cvtColor(cv2.merge(planes), cv2.COLOR_YCrCb2RGB),
        replace(labels, width=shape[1], height=shape[0]),
    )


def _find_in(view: View, points: np.ndarray, scale: float) -> np.ndarray:
    """Return where points of the sheet, a row of x and y each, are in the capture."""
    last = np.array(view.x.shape[::-1]) - 1
    found = np.clip(points * scale, 0, last)
    for _ in range(_INVERSION_STEPS):
        x, y = found.round().astype(int).T
        shown = np.column_stack([view.x[y, x], view.y[y, x]])
        found = np.clip(found.round() + (points - shown) * scale, 0, last)
    return found


def moved(
    labels: LabelledPage, move: Callable[[np.ndarray], np.ndarray], scale: float = 1
) -> LabelledPage:
    """Return the labels with their points, a row of x and y each, moved and their heights scaled."""

    def move_line(line: LabelledLine) -> LabelledLine:
        points = tuple((x, y) for x, y in move(np.array(line.points)).tolist())
        return replace(line, points=points, height=line.height * scale)

    def move_part(part: LabelledPart) -> LabelledPart:
        corners = move(np.array(part.areas).reshape(-1, 2)).reshape(-1, 4).tolist()
        areas = tuple((left, top, right, bottom) for left, top, right, bottom in corners)
        return replace(part, lines=tuple(map(move_line, part.lines)), areas=areas)

    items = (replace(item, parts=tuple(map(move_part, item.parts))) for item in labels.items)
    return replace(labels, items=tuple(items))


def usual_line_height(labels: LabelledPage) -> float:
    return float(np.median([line.height for item in labels.items for line in lines_of(item)]))


def lines_of(item: LabelledItem) -> list[LabelledLine]:
    return [line for part in item.parts for line in part.lines]


def bounds_of(lines: Sequence[LabelledLine]) -> Box:
    points = np.array([(x, y, line.height) for line in lines for x, y in line.points])
    x, y, height = points.T
    return Box(int(x.min()), int((y - height).min()), int(x.max()), int((y + height).max()))
