"""Real pages as the shipped models read them, and the variants of each page that are trained on."""

import hashlib
import random
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from core.document import Page
from core.models import network_hash
from core.preprocess.scan import Scan
from core.readers.print_pages import PrintPageReader
from core.recognize.page_reading import PageReading
from core.recognize.reader import read_tracks
from training.articles.labelled_images import lines_of
from training.articles.sketches import sketch
from training.articles.variants import Example, cut_out, in_working_pixels, misread, photographed
from training.paths import CHECKPOINTS
from training.real_pages import RealPage

WORN_COPIES, CLIPPINGS_A_PAGE = 2, 4
# The shares of copies that are photographed rather than scanned, and of generated pages that are
# also cut into a clipping.
PHOTO_SHARE, CLIPPED_SHARE = 0.25, 0.3


def readings_folder() -> Path:
    """Return where pages are kept once read. Other networks read them otherwise, so each has its own."""
    return CHECKPOINTS / "articles" / f"{network_hash('segmenter')}-{network_hash('print')}"


def read_image(rgb: np.ndarray, is_legible: bool = True) -> PageReading:
    """Return the page as the print reader sees it, just before assembly.

    A page in a script that is not read keeps all its lines, whose words are then gibberish.
    """
    reader = PrintPageReader("print")
    prepared = reader.prepare(Scan.of(rgb))
    layout = reader.segment(prepared)
    if is_legible:
        return reader.recognize(prepared, layout, 1)
    lines = tuple(read_tracks(prepared, layout.tracks, reader.recognizer, "p1"))
    page = Page(1, prepared.width, prepared.height, rotation=prepared.rotation)
    return PageReading(page, lines, layout.for_assembly(), prepared.to_page)


def kept_reading(path: Path, read: Callable[[], PageReading]) -> PageReading:
    """Return the reading that is kept in this file, making it if there is none."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(read().to_bytes())
    return PageReading.from_bytes(path.read_bytes())


def real_example(folder: Path, page: RealPage) -> Example:
    """Return a real page as it is. Its reading is kept in the folder, by the scan's contents."""
    digest = hashlib.sha256(page.scan.read_bytes()).hexdigest()[:12]
    path = folder / f"{page.name}-{digest}.reading"
    reading = kept_reading(path, lambda: read_image(page.rgb(), page.is_legible))
    return Example(page.name, page.paper, page.labels, reading)


def real_variants(example: Example) -> Iterator[Example]:
    """Yield a real page as it is, then worn copies, and then some of its stories as clippings."""
    example, rng = in_working_pixels(example), random.Random(example.name)
    yield example
    yield from (_worn(example, rng) for _ in range(WORN_COPIES))
    yield from _clippings(example, CLIPPINGS_A_PAGE, rng)


def generated_variants(name: str) -> Iterator[Example]:
    """Yield the generated page that this name seeds, and perhaps a clipping from it."""
    example, rng = sketch(name), random.Random(name)
    yield _worn(example, rng)
    yield from _clippings(example, rng.random() < CLIPPED_SHARE, rng)


def _worn(example: Example, rng: random.Random) -> Example:
    return misread(photographed(example, rng) if rng.random() < PHOTO_SHARE else example, rng)


def _clippings(example: Example, count: int, rng: random.Random) -> Iterator[Example]:
    stories = [item for item in example.labels.items if item.kind == "article" and lines_of(item)]
    for story in rng.sample(stories, max(0, min(count, len(stories) - 1))):
        yield _worn(cut_out(example, story, rng), rng)
