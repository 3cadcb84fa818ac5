"""Worn copies of the labelled clippings, for benchmarks alone.

These degradations work on whole colour images, before any line is found. They share no code with
training's, which work on single lines. Their severity is fixed, and their randomness depends only
on the clipping's name.
"""

import io
import zlib
from collections.abc import Callable, Iterator

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from training.paths import data_set

# The height of the body text's core in each clipping, in pixels. It sets the scale of the wear.
LETTER_HEIGHTS = {
    "aapka-faisla-dharampur-school": 17.6,
    "hindustan-teaching-technique": 12.2,
    "jabalpur-scientific-attitude": 16.1,
    "jagran-panchkula-special-classes": 11.1,
    "naidunia-methodist-church": 14.2,
    "naidunia-omega-hospital": 16.9,
    "navsatta-nipun-bharat": 26.9,
    "patrika-jec-lab-experiments": 28.3,
    "shimla-winter-coaching": 18.5,
    "swatantra-chetna-teacher-workshop": 37.0,
}
SHOW_THROUGH = 0.3
TINY_LETTER_HEIGHT = 6
SCREEN_LETTER_HEIGHT = 10
_OLD_PAPER = (226, 200, 140)
_RED_PEN, _BLUE_PEN = (205, 35, 45), (30, 50, 165)

# A degradation takes an RGB image and its letter height, and returns an image file.
Wear = Callable[[Image.Image, float, np.random.Generator], bytes]


def _smooth_noise(size: tuple[int, int], scale: float, rng: np.random.Generator) -> np.ndarray:
    """Return noise of standard deviation 1, whose blobs are about `scale` pixels across."""
    coarse = rng.standard_normal([2 + int(side / scale) for side in size[::-1]], np.float32)
    noise = np.asarray(Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC))
    return noise / noise.std()


def _encode(image: Image.Image, jpeg_quality: int | None = None) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG" if jpeg_quality else "PNG", quality=jpeg_quality or 0)
    return buffer.getvalue()


def microfilm(image: Image.Image, letter: float, rng: np.random.Generator) -> bytes:
    """Threshold the clipping unevenly, so that ink spreads and breaks, and add dust and scratches."""
    grey = ImageOps.grayscale(image)
    # The brightest level nearby is the paper's, which evens out a photograph's lighting.
    paper = grey.reduce(round(letter / 2)).filter(ImageFilter.MaxFilter(5))
    paper = paper.filter(ImageFilter.BoxBlur(2)).resize(grey.size, Image.Resampling.BILINEAR)
    blurred = grey.filter(ImageFilter.GaussianBlur(0.045 * letter))
    darkness = 1 - np.asarray(blurred) / np.maximum(np.asarray(paper, np.float32), 1)
    darkness /= np.percentile(darkness, 95)
    darkness += 0.05 * _smooth_noise(grey.size, 6 * letter, rng)
    darkness += 0.09 * _smooth_noise(grey.size, max(1, 0.13 * letter), rng)
    film = Image.fromarray(darkness < 0.47)
    draw, size = ImageDraw.Draw(film), np.array(film.size)
    for _ in range(round(0.2 * size.prod() / letter**2)):
        centre = tuple(rng.random(2) * size)
        draw.circle(centre, letter * rng.uniform(0.02, 0.11), int(rng.random() < 0.4))
    for _ in range(8):
        ends = [tuple(point) for point in rng.random((2, 2)) * size]
        draw.line(ends, int(rng.random() < 0.4), max(1, round(0.07 * letter)))
    return _encode(film)


def yellowed(image: Image.Image, letter: float, rng: np.random.Generator) -> bytes:
    """Print the clipping on stained yellow paper, through which its own mirror image shows."""
    back = ImageOps.mirror(ImageOps.autocontrast(ImageOps.grayscale(image), cutoff=(2, 30)))
    back = ImageChops.offset(back, 0, round(letter * rng.uniform(0.4, 1.4)))
    back = back.filter(ImageFilter.GaussianBlur(0.04 * letter))
    both_sides = (
        np.asarray(image) / 255 * (1 - SHOW_THROUGH * (1 - np.asarray(back) / 255))[:, :, None]
    )
    stains = 1 + 0.04 * _smooth_noise(image.size, 10 * letter, rng)
    stains += 0.04 * _smooth_noise(image.size, max(1, 0.08 * letter), rng)
    aged = np.clip((0.3 + 0.7 * both_sides) * stains[:, :, None] * _OLD_PAPER, 0, 255)
    return _encode(Image.fromarray(aged.astype(np.uint8)), 75)


def ringed(image: Image.Image, letter: float, rng: np.random.Generator) -> bytes:
    """Draw unsteady rings and underlinings across the text, in red and blue ballpoint."""
    pens = Image.new("RGB", (2 * image.width, 2 * image.height), "white")
    draw, size, letter = ImageDraw.Draw(pens), np.array(pens.size), 2 * letter
    turns = np.linspace(0, 2.15 * np.pi, 200)
    for n in range(max(5, round(size.prod() / letter**2 / 380))):
        centre = rng.uniform(0.12, 0.88, 2) * size
        radii = letter * np.array([rng.uniform(5, 13), rng.uniform(1.5, 6)])
        wobble = 1 + 0.05 * np.sin(3 * turns + rng.uniform(0, 6)) + 0.015 * turns
        points = centre + radii * wobble[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])
        if n % 3 == 2:
            points = centre + letter * np.column_stack([2.5 * (turns - 3), wobble + 0.1 * turns])
        colour = _BLUE_PEN if n % 2 else _RED_PEN
        draw.line([tuple(point) for point in points], colour, round(0.15 * letter), "curve")
    return _encode(ImageChops.multiply(image, pens.reduce(2)), 85)


def shrunk(image: Image.Image, letter: float, rng: np.random.Generator) -> bytes:
    """Shrink and compress the clipping as a chat program does to a whole page."""
    small = ImageOps.scale(image, TINY_LETTER_HEIGHT / letter, Image.Resampling.LANCZOS)
    return _encode(small, 75)


def _on_screen(image: Image.Image, letter: float) -> Image.Image:
    """Return the clipping as a screen draws it, with each third of a pixel lit in its own colour."""
    width, height = (round(side * SCREEN_LETTER_HEIGHT / letter) for side in image.size)
    thirds = image.resize((3 * width, height), Image.Resampling.LANCZOS)
    smooth = np.asarray(thirds.filter(ImageFilter.BoxBlur((1, 0))))
    return Image.fromarray(np.dstack([smooth[:, n::3, n] for n in range(3)]))


def screenshot(image: Image.Image, letter: float, rng: np.random.Generator) -> bytes:
    """Show the clipping on a screen whose smoothing gives each stroke coloured edges."""
    return _encode(_on_screen(image, letter))


def grey_screenshot(image: Image.Image, letter: float, rng: np.random.Generator) -> bytes:
    """Return the same screenshot in grey, which shows what its colours cost."""
    return _encode(ImageOps.grayscale(_on_screen(image, letter)))


KINDS: dict[str, Wear] = {
    "microfilm": microfilm,
    "yellowed": yellowed,
    "ringed": ringed,
    "shrunk": shrunk,
    "screenshot": screenshot,
    "grey-screenshot": grey_screenshot,
}


def worn_clippings(kind: str) -> Iterator[tuple[str, bytes]]:
    """Yield the name and the file content of each labelled clipping, worn in one of KINDS."""
    for name, letter in LETTER_HEIGHTS.items():
        with Image.open(data_set("newspapers/clippings") / f"{name}.jpg") as clean:
            upright = ImageOps.exif_transpose(clean).convert("RGB")
        rng = np.random.default_rng(zlib.crc32(f"{kind} {name}".encode()))
        yield name, KINDS[kind](upright, letter, rng)
