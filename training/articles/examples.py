"""Labelled pages as the shipped models read them. Each is read once, and kept on disk."""

import hashlib
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from PIL import Image

from core.labels.page import LabelledItem, LabelledPage
from core.preprocess.scan import Scan
from core.readers.print_pages import PrintPageReader
from core.recognize.page_reading import PageReading
from training.articles.labelled_images import (
    LabelledImage,
    captured,
    cut_out,
    usual_line_height,
    worn,
)
from training.synth.pages import random_page

CLIPPINGS_A_PAGE = 3
# The shares of generated pages that are photographed rather than scanned, and that are worn.
PHOTO_SHARE, WORN_SHARE = 0.2, 0.15
# Real pages are shrunk to this core height, in pixels, before they are degraded, as that is quicker.
DEGRADED_CORE = 13


@dataclass(frozen=True)
class Example:
    """`source` is the name of the real page that it was made from, or None if it is generated."""

    name: str
    source: str | None
    labels: LabelledPage
    reading: PageReading


def read_image(page: LabelledImage) -> PageReading:
    """Return the page as the print reader sees it, just before assembly."""
    reader = PrintPageReader("print")
    prepared = reader.prepare(Scan.of(Image.fromarray(page.rgb)))
    return reader.recognize(prepared, reader.segment(prepared), 1)


def example(
    folder: Path, name: str, source: str | None, make: Callable[[], LabelledImage]
) -> Example:
    """Return the example that is kept in the folder under this name, making it if there is none."""
    labels, reading = folder / f"{name}.json", folder / f"{name}.reading"
    if not labels.exists():
        page = make()
        folder.mkdir(parents=True, exist_ok=True)
        reading.write_bytes(read_image(page).to_bytes())
        labels.write_bytes(page.labels.to_json())
    return Example(
        name, source, LabelledPage.load(labels), PageReading.from_bytes(reading.read_bytes())
    )


def generated_examples(folder: Path, count: int, seed: int) -> Iterator[Example]:
    for name in (f"generated-{seed}-{n}" for n in range(count)):
        yield example(folder, name, None, partial(_generate, random.Random(name)))


def _generate(rng: random.Random) -> LabelledImage:
    page = LabelledImage.from_canvas(random_page(rng))
    page = worn(page, rng) if rng.random() < WORN_SHARE else page
    return captured(page, rng.uniform(0.85, 1.1), rng.random() < PHOTO_SHARE, rng)


def real_folder(folder: Path, labels: Path) -> Path:
    """Return where a real page's examples are kept. A page that is labelled again gets a new place."""
    return folder / hashlib.sha256(labels.read_bytes()).hexdigest()[:12]


def real_examples(folder: Path, labels: Path) -> Iterator[Example]:
    """Yield a real page as it is, then degraded, and then some of its stories as clippings."""
    name, load = labels.stem, cache(partial(LabelledImage.load, labels))

    def clip(story: LabelledItem, seed: str) -> LabelledImage:
        return cut_out(load(), story, random.Random(seed))

    folder = real_folder(folder, labels)
    yield example(folder, name, name, load)
    yield example(folder, f"{name}.worn", name, lambda: _degrade(load(), random.Random(name)))
    stories = [item for item in LabelledPage.load(labels).items if item.kind == "article"]
    count = min(CLIPPINGS_A_PAGE, len(stories) - 1) if stories else 0
    for n, story in enumerate(random.Random(name).sample(stories, count)):
        yield example(folder, f"{name}.cut{n}", name, partial(clip, story, f"{name} {n}"))


def _degrade(page: LabelledImage, rng: random.Random) -> LabelledImage:
    """Return the page photographed, or else worn and scanned."""
    is_photo = rng.random() < 0.35
    page = captured(page, min(1.0, DEGRADED_CORE / usual_line_height(page.labels)), is_photo, rng)
    return page if is_photo else worn(page, rng)
