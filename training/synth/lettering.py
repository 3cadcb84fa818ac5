"""Drawn lettering: nameplates with outlines, shadows and colours, and page numbers in badges."""

import random
from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from core.document import Box
from training.synth.canvas import Canvas, region
from training.synth.inserts import BLACK, WHITE
from training.synth.typeset import Flow, Style, draw_line, set_heading

_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
_TO_DEVANAGARI = str.maketrans("0123456789", "०१२३४५६७८९")


def draw_lettering(
    flow: Flow, words: deque[str], style: Style, box: Box, rng: random.Random
) -> None:
    """Draw one line of display type, plain or with an effect, and perhaps light on a dark panel."""
    scratch = Canvas(np.full((box.height, box.width), 255, np.uint8))
    whole = Box(0, 0, box.width, box.height)
    set_heading(replace(flow, canvas=scratch), words, replace(style, shade=0), whole, 1)
    canvas, ink = flow.canvas, 255 - scratch.grey
    ground = rng.choice([None, None, None, rng.randint(20, 130), rng.randint(180, 235)])
    if ground:
        canvas.fill(box, ground)
    is_reversed = ground is not None and ground < 150

    def shade() -> int:
        return rng.randint(215, 255) if is_reversed else rng.choice([10, rng.randint(56, 150)])

    def swollen(by: float) -> np.ndarray:
        side = 1 + 2 * max(1, round(by * style.core))
        return cv2.dilate(ink, np.ones((side, side), np.uint8))

    if rng.random() < 0.35:
        ink = swollen(rng.uniform(0.01, 0.04))
    effect = rng.choice(["plain", "plain", "shadow", "outline", "two colours"])
    if effect == "shadow":
        shift = round(style.core * rng.uniform(0.03, 0.08))
        canvas.stamp(ink, box.left + shift, box.top + shift, rng.choice([20, 170, 200]))
    elif effect == "outline":
        canvas.stamp(swollen(rng.uniform(0.015, 0.05)), box.left, box.top, BLACK)
    split = round(box.width * rng.uniform(0.35, 0.65)) if effect == "two colours" else 0
    canvas.stamp(ink[:, :split], box.left, box.top, shade())
    canvas.stamp(ink[:, split:], box.left + split, box.top, shade())
    for line in scratch.lines:
        band = Box(*np.add(line.band, box[:2] * 2).tolist())
        canvas.record(replace(line, band=band), is_reversed)


def draw_page_number(flow: Flow, style: Style, centre: tuple[int, int], rng: random.Random) -> None:
    """Draw a page's number round a point: bare, in brackets, or in a disc, a ring or a square."""
    number = rng.choice([rng.randint(1, 9), rng.randint(1, 9), rng.randint(10, 24)])
    plain = str(number)
    text = rng.choice(
        [plain, plain, plain, f"{number:02}", plain.translate(_TO_DEVANAGARI), rng.choice(_ROMAN)]
    )
    canvas, (x, y) = flow.canvas, centre
    shape = rng.choice(["disc", "disc", "ring", "square", "square", "frame", "bare", "bare"])
    if shape == "bare" and rng.random() < 0.2:
        text = f"({text})"
    radius = round(max(style.core, style.width(text)) * rng.uniform(0.7, 1.1))
    box = Box(x - radius, y - radius, x + radius, y + radius)
    ground = rng.choice([rng.randint(10, 130), rng.randint(10, 130), rng.randint(170, 225)])
    if shape != "bare":
        badge = np.zeros((box.height, box.width), np.uint8)
        stroke = -1 if shape in ("disc", "square") else max(1, style.core // 10)
        if shape in ("disc", "ring"):
            cv2.circle(badge, (radius, radius), radius - 2, (255,), stroke, cv2.LINE_AA)
        else:
            cv2.rectangle(badge, (1, 1), (box.width - 2, box.height - 2), (255,), stroke)
        canvas.stamp(badge, box.left, box.top, ground)
    under = canvas.grey[region(Box(x - 2, y - 2, x + 2, y + 2))]
    shade = (
        WHITE if under.size and under.mean() < 150 else rng.choice([BLACK, rng.randint(56, 130)])
    )
    slot = box._replace(top=y - style.core // 2)
    draw_line(flow, [text], replace(style, shade=shade, align="centre"), slot)
