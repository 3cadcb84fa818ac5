"""Text lines for the recogniser: set in type or pasted from scans, then printed and scanned badly."""

import random
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
import regex

from core.recognize import strips
from core.script.printed import to_printed
from training.synth import corpus
from training.synth.fonts import CORE, HEIGHT, TOP, Face, random_face
from training.synth.scanned_words import scanned_words

SCANNED_SHARE = 0.2
_NOISE = np.random.default_rng(0).standard_normal((256, 4096), np.float32)
_BLOTS = cv2.GaussianBlur(_NOISE, (0, 0), 1.3) * 4.6
WAVES = cv2.GaussianBlur(_NOISE, (0, 0), 6) * 21
_CLOUDS = cv2.GaussianBlur(_NOISE, (0, 0), 25) * 85
_CONJUNCT = regex.compile("(?<=[^र]्)(?=[क-यल-ह])")
_CLOSING = regex.compile(" (?=[।,?!)])|(?<=[(]) ")


@dataclass(frozen=True)
class CleanLine:
    printed: str
    ink: np.ndarray
    scanned: bool = False
    handwritten: bool = False


Lines = Callable[[random.Random], CleanLine]


def set_line(words: list[str], face: Face, rng: random.Random, width: int = 10_000) -> CleanLine:
    """As many of the words as reach the width."""
    tracking = rng.choice([1, 2]) if rng.random() < 0.06 else 0
    # Legacy newspaper fonts spell many conjuncts with a half form or a visible virama.
    joiner = rng.choices(["", "\u200d", "\u200c"], [8, 1.5, 0.3])[0]
    pieces: list[tuple[str, np.ndarray]] = []
    for word in words:
        parts = [word[:-1], "।"] if word[1:].endswith("।") and rng.random() < 0.4 else [word]
        pieces += [(p, face.render(_CONJUNCT.sub(joiner, p), tracking)) for p in parts]
        if sum(ink.shape[1] + 10 for _, ink in pieces) > width:
            break
    return join(pieces, rng, scanned=False)


def random_line(rng: random.Random) -> CleanLine:
    width = rng.choice([rng.randint(10, 150), *[rng.randint(200, 480)] * 6])
    if rng.random() < SCANNED_SHARE:
        books = scanned_words()
        book = rng.choices(books, [len(book) ** 0.7 for book in books])[0]
        return join(rng.choices(book, k=1 + width // 80), rng, scanned=True)
    face = random_face(rng, (0.07, 0.19) if rng.random() < 0.5 else (0.05, 1))
    return set_line(corpus.line_words(rng), face, rng, width)


def join(pieces: list[tuple[str, np.ndarray]], rng: random.Random, scanned: bool) -> CleanLine:
    gap = CORE * rng.choices([0.16, 0.25, 0.36, 0.5, 0.8, 1.5], [1.2, 3, 4, 3, 1.5, 0.5])[0]
    columns = []
    for text, ink in pieces:
        # Digits and Latin letters stand apart within a word, so their word gaps are never tight.
        loose = text[0].isascii() or text[0].isdigit() or scanned
        width = max(gap, 0.42 * CORE * loose) * rng.uniform(0.85, 1.15)
        columns += [np.zeros((HEIGHT, round(width)), np.uint8), ink]
    text = _CLOSING.sub("", " ".join(text for text, _ in pieces))
    return CleanLine(to_printed(text), np.hstack(columns[1:]), scanned)


def field(source: np.ndarray, shape: tuple[int, ...], rng: random.Random) -> np.ndarray:
    y, x = rng.randint(0, 256 - shape[0]), rng.randint(0, 4096 - shape[1])
    return source[y : y + shape[0], x : x + shape[1]]


def degrade(line: CleanLine, neighbour: CleanLine, rng: random.Random) -> np.ndarray:
    """The line as a strip that segmentation could have cut from a scan."""
    # Handwriting is large and widely spaced, and no press has been at it.
    is_alone = line.handwritten and rng.random() < 0.65
    ink = _surround(line.ink, neighbour.ink * (not is_alone), rng).astype(np.float32) / 255
    ink = _distort(ink, len(line.printed), rng)
    if line.handwritten and rng.random() < 0.93:
        return strips.ink_levels(_scan(ink, rng, is_sharp=True))
    if rng.random() < (0.25 if line.scanned else 0.65):
        ink = _print(ink, rng)
    return strips.ink_levels(_scan(ink, rng))


def _surround(ink: np.ndarray, neighbour: np.ndarray, rng: random.Random) -> np.ndarray:
    """Add margins, and what strays into them: the next lines, rules and the next column."""
    left, right = rng.randint(4, 20), rng.randint(4, 20)
    page = np.pad(ink, ((2, 2), (left, right)))
    height, width = page.shape
    pitch = round(CORE * rng.uniform(1.6, 2.2))
    other = np.tile(neighbour, (1, 2 + width // neighbour.shape[1]))
    if rng.random() < 0.65:
        page[: HEIGHT + 2 - pitch] |= other[pitch - 2 :, :width]
    if rng.random() < 0.65:
        page[pitch + 2 :] |= other[: height - pitch - 2, -width:]
    if rng.random() < 0.06:
        y = rng.choice([rng.randint(2, 10), rng.randint(TOP + CORE + 7, height - 4)])
        page[y : y + rng.randint(1, 3)] = 255
    if rng.random() < 0.04:
        page[rng.choice([slice(0, rng.randint(5, 10)), slice(rng.randint(54, 59), None)])] = (
            rng.randint(60, 255)
        )
    for margin, edge in ((left, page), (right, page[:, ::-1])):
        if margin > 9 and rng.random() < 0.1:
            x = rng.randint(1, margin - 7)
            edge[:, rng.choice([0, max(0, x - 2)]) : x] = rng.randint(100, 255)
    return page


def _distort(ink: np.ndarray, shapes: int, rng: random.Random) -> np.ndarray:
    """Condense, slant and bend the letters, which stands in for the typefaces that we lack."""
    height, width = ink.shape
    zoom = rng.gauss(1, 0.065)
    frames = width * strips.CORE / CORE * strips.STRETCH / strips.FRAME
    squeeze = max(zoom * min(rng.lognormvariate(-0.09, 0.17), 1.5), 1.55 * shapes / frames)
    slant = rng.uniform(0.1, 0.3) if rng.random() < 0.06 else rng.gauss(0, 0.025)
    xs = np.arange(min(round(width * squeeze), 4000), dtype=np.float32)[None, :]
    ys = np.arange(height, dtype=np.float32)[:, None] - height / 2
    shape = (height, xs.shape[1])
    bend = rng.choice([0, 0.4, 0.7, 1.0])
    # Typefaces differ in how far the marks reach above and below the core band.
    above, below = rng.uniform(-0.2, 0.3), rng.uniform(-0.2, 0.3)
    rows = ys / zoom + above * np.minimum(ys + CORE / 2, 0) + below * np.maximum(ys - CORE / 2, 0)
    rows += rng.gauss(0, 0.7) * np.maximum(0, 1 - np.abs(ys) / (CORE / 2))
    drift = rng.gauss(0, 0.9) + 0.7 * field(_CLOUDS, (1, shape[1]), rng)
    map_x = xs / squeeze + slant * ys + bend * field(WAVES, shape, rng)
    map_y = rows + height / 2 + drift + 0.7 * bend * field(WAVES, shape, rng)
    return cv2.remap(ink, map_x, map_y, cv2.INTER_LINEAR)


def _print(ink: np.ndarray, rng: random.Random) -> np.ndarray:
    """Spread or starve the ink, more in one direction than the other, on rough paper."""
    soft = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.5, 1.3), sigmaY=rng.uniform(0.5, 1.3))
    rough = rng.choice([0, 0.02, 0.05, 0.09]) * field(_BLOTS, ink.shape, rng)
    level = rng.uniform(0.28, 0.68) * float((soft * ink).sum() / (ink.sum() + 1)) + 0.02
    return np.clip((soft * (1 + 1.5 * rough) + 0.5 * rough - level) * rng.uniform(2, 6) + 0.5, 0, 1)


def _scan(ink: np.ndarray, rng: random.Random, is_sharp: bool = False) -> np.ndarray:
    core = rng.choices([rng.uniform(6.5, 9), rng.uniform(9, 14), rng.uniform(14, 24)], [2, 4, 4])[0]
    height, width = ink.shape
    if is_sharp:
        core = rng.uniform(17, 26)
    elif rng.random() < 0.4:
        ink = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.4, 1.6), sigmaY=rng.uniform(0.4, 1.6))
    if rng.random() < 0.12:
        ink = np.maximum(ink, rng.uniform(0.05, 0.25) * cv2.blur(ink[::-1, ::-1], (4, 4)))
    size = (max(4, round(width * core / CORE)), round(height * core / CORE))
    ink = cv2.resize(ink, size, interpolation=rng.choice([cv2.INTER_AREA] * 3 + [cv2.INTER_LINEAR]))
    if core > 12 and rng.random() < (0.1 if is_sharp else 0.33):
        ink = (ink > rng.uniform(0.25, 0.55) * ink.max()).astype(np.float32)
    elif rng.random() < 0.2:
        ink = ink + rng.uniform(0.3, 1.2) * (ink - cv2.GaussianBlur(ink, (0, 0), 1.2))
    contrast, paper = rng.uniform(70, 240), rng.uniform(0, 1)
    light = 1 + rng.choice([0, 0.04, 0.12]) * field(_CLOUDS, ink.shape, rng)
    grain = rng.choice([0, 0.015, 0.04, 0.07]) * field(rng.choice([_NOISE, _BLOTS]), ink.shape, rng)
    levels = (
        contrast + paper * (265 - contrast) - contrast * (ink * light + grain + 0.3 * (light - 1))
    )
    grey = np.clip(levels, 0, 255).astype(np.uint8)
    if rng.random() < 0.6:
        packed = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(25, 90)])[1]
        grey = np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
    scale = strips.CORE / CORE
    size = (2 * max(4, round(width * scale * strips.STRETCH / 2)), round(height * scale))
    grey = cv2.resize(grey, size, interpolation=cv2.INTER_LINEAR)
    top = (size[1] - strips.HEIGHT) // 2
    return grey[top : top + strips.HEIGHT]
