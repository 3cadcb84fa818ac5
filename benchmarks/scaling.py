"""How the time and memory of `akhbar read` change with more workers, more pages and a larger page."""

import random
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pikepdf
from PIL import Image

from benchmarks import engines
from benchmarks.read_command import SAMPLE, cost_of_reading, save_few_words
from training.paths import data_set
from training.synth.pages import random_page

# One worker and two read each page this many times.
COPIES = 3


def _workers(folder: Path) -> None:
    copies = []
    for stem, data in engines.items(data_set("newspapers/pages")):
        (page := folder / f"{stem}.png").write_bytes(engines.as_png(data))
        # A file that is named twice is read once, so each copy has a name of its own.
        copies += [Path(shutil.copy(page, page.with_stem(f"{stem}-{n}"))) for n in range(COPIES)]
    one, two = (cost_of_reading(*copies, workers=workers) for workers in (1, 2))
    slow, fast = (len(copies) * 60 / cost.wall_seconds for cost in (one, two))
    print(
        f"pages a minute: {slow:.0f} with one worker, {fast:.0f} with two, ratio {fast / slow:.2f}"
    )
    print(f"peak MB on those {len(copies)} pages in one process: {one.peak_megabytes}", flush=True)


def _long_pdfs(folder: Path) -> None:
    Image.open(SAMPLE).convert("L").save(one := folder / "one.pdf", resolution=150)
    for count in (10, 100):
        with pikepdf.new() as book:
            for _ in range(count):
                with pikepdf.open(one) as page:
                    book.pages.extend(page.pages)
            book.save(folder / "book.pdf")
        peak = cost_of_reading(folder / "book.pdf").peak_megabytes
        print(f"peak MB on a PDF of {count} pages: {peak}", flush=True)


def _large_page(folder: Path) -> None:
    start_up = cost_of_reading(save_few_words(folder / "words.png")).cpu_seconds
    sheet = random_page(random.Random("growth"), (5, 80)).grey
    for tiles in ((1, 1), (2, 5)):
        Image.fromarray(np.tile(sheet, tiles)).save(path := folder / "tiled.bmp")
        cost = cost_of_reading(path)
        seconds, peak = cost.cpu_seconds - start_up, cost.peak_megabytes
        print(
            f"{tiles[0] * tiles[1]} times a generated page's area and lines: {seconds:.2f} s, {peak} MB",
            flush=True,
        )


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        for measure in (_workers, _long_pdfs, _large_page):
            measure(Path(name))
