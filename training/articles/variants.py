"""A labelled page as it was read, and variants of it that need no second reading."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from core.document import Box
from core.labels.page import LabelledItem, LabelledPage
from core.recognize.page_reading import PageReading
from core.recognize.reader import ReadLine
from core.segment.layout import Layout
from core.segment.maps import STRIDE
from core.segment.tracks import Track
from training.articles.labelled_images import bounds_of, lines_of, moved

IDENTITY = np.eye(2, 3)
# A story that keeps this share of its lines' length in a crop is still whole.
_WHOLE = 0.98
# A photograph moves each corner of the page by about this share of the page's shorter side.
_PERSPECTIVE = 0.012


@dataclass(frozen=True)
class Example:
    """`paper` is that of the real page that it was made from, or None if it is generated."""

    name: str
    paper: str | None
    labels: LabelledPage
    reading: PageReading


def in_working_pixels(example: Example) -> Example:
    """Return the example with its labels in the reading's working pixels, as the variants need."""
    reading, from_page = example.reading, cv2.invertAffineTransform(example.reading.to_page)
    height, width = (STRIDE * side for side in reading.layout.rule.shape)
    scale = float(np.hypot(*from_page[0, :2]))
    labels = moved(example.labels, lambda xy: xy @ from_page[:, :2].T + from_page[:, 2], scale)
    page = replace(reading.page, width=width, height=height)
    return replace(
        example,
        labels=replace(labels, width=width, height=height),
        reading=replace(reading, page=page, to_page=IDENTITY),
    )


def _with_maps(layout: Layout, change: Callable[[np.ndarray], np.ndarray]) -> Layout:
    return Layout((), change(layout.picture), change(layout.rule), change(layout.advert))


def photographed(example: Example, rng: random.Random) -> Example:
    """Return the page seen a little from one side."""
    reading = example.reading
    size = np.array([reading.page.width, reading.page.height])
    corners = (size * [(0, 0), (1, 0), (1, 1), (0, 1)]).astype(np.float32)
    shifts = np.reshape([rng.gauss(0, _PERSPECTIVE * size.min()) for _ in range(8)], (4, 2))
    seen = (corners + shifts).astype(np.float32)
    view, of_cells = (cv2.getPerspectiveTransform(corners / n, seen / n) for n in (1, STRIDE))

    def move(points: np.ndarray) -> np.ndarray:
        projected = points @ view[:, :2].T + view[:, 2]
        return projected[:, :2] / projected[:, 2:]

    def move_line(read: ReadLine) -> ReadLine:
        track = read.track
        xs, ys = move(
            np.column_stack([np.linspace(track.left, track.right, len(track.ys)), track.ys])
        ).T
        return replace(read, track=replace(track, left=max(0, xs[0]), right=max(1, xs[-1]), ys=ys))

    layout = _with_maps(reading.layout, lambda m: cv2.warpPerspective(m, of_cells, m.shape[::-1]))
    lines = tuple(map(move_line, reading.lines))
    reading = replace(reading, lines=lines, layout=layout)
    return replace(example, labels=moved(example.labels, move), reading=reading)


def misread(example: Example, rng: random.Random) -> Example:
    """Return the page as a worse scan gives it: rules fade, type varies, and words and lines are lost."""
    reading, wear = example.reading, rng.random() ** 2
    sizes, weights, blur = 0.01 + 0.04 * wear, 0.02 + 0.08 * wear, 0.1 * wear * rng.random()
    lines = []
    for read in reading.lines:
        if rng.random() < 0.01 * wear:
            continue
        words, is_poor = read.line.words, rng.random() < 0.15 * wear
        if is_poor:
            words = tuple(replace(w, text=w.text[1:-1] or w.text) for w in words)
        lines.append(
            replace(
                read,
                line=replace(read.line, words=words),
                track=replace(read.track, core=read.track.core * rng.gauss(1, sizes)),
                weight=(read.weight + blur) * rng.gauss(1, weights),
                lead_weight=(read.lead_weight + blur) * rng.gauss(1, weights),
                confidence=read.confidence * (rng.uniform(0.5, 1) if is_poor else 1),
            )
        )
    rule = reading.layout.rule
    fading = np.random.default_rng(rng.getrandbits(32)).random(np.array(rule.shape) // 30 + 2)
    rule = rule * (cv2.resize(fading, rule.shape[::-1]) > 0.1 + 0.35 * wear)
    layout = replace(reading.layout, rule=rule)
    return replace(example, reading=replace(reading, lines=tuple(lines), layout=layout))


def cut_out(example: Example, story: LabelledItem, rng: random.Random) -> Example:
    """Return a story as someone would clip it. The neighbours that the cut runs through are `ignore`."""
    lines, reading = lines_of(story), example.reading
    core, tight = float(np.median([line.height for line in lines])), bounds_of(lines)
    margins = np.array([core * rng.choice([0.7, 0.7, 1.2, rng.uniform(2, 12)]) for _ in range(4)])
    limits = np.tile(reading.layout.rule.shape[::-1], 2)
    cells = ((tight + margins * (-1, -1, 1, 1)) / STRIDE + (0, 0, 1, 1)).clip(0, limits).astype(int)
    box = Box(*(STRIDE * cells).tolist())
    items = []
    for item in example.labels.items:
        points = np.reshape([point for line in lines_of(item) for point in line.points], (-1, 2))
        is_inside = ((points >= box[:2]) & (points < box[2:])).all(axis=1)
        if is_inside.any():
            items.append(item if is_inside.mean() >= _WHOLE else replace(item, kind="ignore"))
    labels = LabelledPage(box.width, box.height, tuple(items))
    window = np.s_[cells[1] : cells[3], cells[0] : cells[2]]
    reading = PageReading(
        replace(reading.page, width=box.width, height=box.height),
        tuple(inside for read in reading.lines if (inside := _part_inside(read, box))),
        _with_maps(reading.layout, lambda plane: plane[window].copy()),
        IDENTITY,
    )
    return replace(example, labels=moved(labels, lambda points: points - box[:2]), reading=reading)


def _part_inside(read: ReadLine, box: Box) -> ReadLine | None:
    """Return the words of a line that are in the box, measured from the box's corner."""
    track, words = read.track, read.line.words
    left, right = max(track.left, box.left), min(track.right, box.right)
    if right - left < track.core or not box.top < track.y < box.bottom:
        return None
    first, end = (
        round(len(words) * (x - track.left) / (track.right - track.left)) for x in (left, right)
    )
    ys = track.between(left, right).ys - box.top
    track = Track(left - box.left, right - box.left, ys, track.core, track.reversed)
    line = replace(read.line, words=words[first:end])
    return replace(read, line=line, track=track) if line.words else None
