"""CPU time beside Tesseract's, start-up, parallel speed-up, memory and growth with page size."""

import io
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pikepdf
from PIL import Image

from benchmarks import engines
from core import pipeline
from core.intake import open_pages
from core.options import Length, Mode
from core.readers import reader_for
from training.paths import ROOT, data_set
from training.synth.pages import random_page

# Each engine reads the four pages this many times, and its least time counts.
REPEATS = 2
# One worker and two read each page this many times.
COPIES = 3
# A process inherits the peak memory of the one that starts it, so a small one stands between.
_LAUNCHER = (
    "import resource as r, subprocess as s, sys; s.run(sys.argv[1:],"
    " check=True); print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
)


def _stages(path: Path) -> Counter[str]:
    marks = [time.process_time()]
    pages = open_pages(io.BytesIO(path.read_bytes()))
    reader = reader_for(Mode())
    prepared = reader.preprocess(pages, 1)
    marks.append(time.process_time())
    layout = reader.segment(prepared)
    marks.append(time.process_time())
    reading = reader.recognize(prepared, layout, 1)
    marks.append(time.process_time())
    read = reader.assemble(reading)
    marks.append(time.process_time())
    pipeline.summarize(read.articles, Length())
    marks.append(time.process_time())
    names = ("decode and preprocess", "segment", "recognize", "assemble", "summarize")
    return Counter(dict(zip(names, np.diff(marks).tolist(), strict=True)))


class _Cost(NamedTuple):
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: int


def _command(folder: Path, *files: Path, workers: int = 1) -> _Cost:
    """Return what `akhbar read` takes for the files."""
    started, before = time.monotonic(), os.times()
    command = [
        sys.executable,
        "-m",
        "akhbar",
        "read",
        *map(str, files),
        "--out",
        str(folder / "out"),
        "--workers",
        str(workers),
    ]
    peak = subprocess.check_output(
        [sys.executable, "-c", _LAUNCHER, *command], stderr=subprocess.DEVNULL
    )
    cpu_seconds = sum(os.times()[2:4]) - sum(before[2:4])
    return _Cost(cpu_seconds, time.monotonic() - started, int(peak) // 1024)


def _beside_tesseract(folder: Path, images: list[Path], word: Path, start_up: float) -> None:
    Image.new("L", (64, 64), 255).save(blank := folder / "blank.png")
    # In turns, as a shared machine's speed drifts.
    rounds = [
        (_command(folder, *images).cpu_seconds, engines.tesseract(images, "Devanagari")[1])
        for _ in range(REPEATS)
    ]
    ours, theirs = np.min(rounds, axis=0) - (start_up, engines.tesseract([blank], "Devanagari")[1])
    print(
        f"CPU s on four pages: Akhbar {ours:.2f}, Tesseract {theirs:.1f},"
        f" ratio {theirs / ours:.1f}; our start-up {start_up:.2f}"
    )
    _stages(word)
    print(
        {name: round(seconds, 2) for name, seconds in sum(map(_stages, images), Counter()).items()},
        flush=True,
    )


def _workers(folder: Path, images: list[Path]) -> None:
    # A file that is named twice is read once, so each copy has a name of its own.
    copies = [
        Path(shutil.copy(image, image.with_stem(f"{image.stem}-copy{n}")))
        for n in range(COPIES)
        for image in images
    ]
    one, two = (_command(folder, *copies, workers=workers) for workers in (1, 2))
    slow, fast = (len(copies) * 60 / cost.wall_seconds for cost in (one, two))
    print(
        f"pages a minute: {slow:.0f} with one worker, {fast:.0f} with two, ratio {fast / slow:.2f}"
    )
    print(f"peak MB on those {len(copies)} pages in one process: {one.peak_megabytes}", flush=True)


def _memory(folder: Path, broadsheet: Path) -> None:
    print(f"peak MB on a 300 dpi broadsheet: {_command(folder, broadsheet).peak_megabytes}")
    Image.open(ROOT / "web/static/sample.png").convert("L").save(
        one := folder / "one.pdf", resolution=150
    )
    for count in (10, 100):
        with pikepdf.new() as book:
            for _ in range(count):
                with pikepdf.open(one) as page:
                    book.pages.extend(page.pages)
            book.save(folder / "book.pdf")
        peak = _command(folder, folder / "book.pdf").peak_megabytes
        print(f"peak MB on a PDF of {count} pages: {peak}", flush=True)


def _growth(folder: Path, start_up: float) -> None:
    sheet = random_page(random.Random("growth"), (5, 80)).grey
    for tiles in ((1, 1), (2, 5)):
        Image.fromarray(np.tile(sheet, tiles)).save(path := folder / "tiled.bmp")
        cost = _command(folder, path)
        seconds, peak = cost.cpu_seconds - start_up, cost.peak_megabytes
        print(
            f"{tiles[0] * tiles[1]} times a generated page's area and lines: {seconds:.2f} s, {peak} MB",
            flush=True,
        )


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, images = Path(name), []
        for stem, data in engines.items(data_set("newspapers/pages")):
            images.append(folder / f"{stem}.png")
            images[-1].write_bytes(engines.as_png(data))
        word = folder / "word.png"
        Image.open(ROOT / "web/static/sample.png").crop((300, 20, 900, 190)).save(word)
        start_up = min(_command(folder, word).cpu_seconds for _ in range(REPEATS))
        _beside_tesseract(folder, images, word, start_up)
        _workers(folder, images)
        _memory(folder, folder / "nbt-01012024-3.png")
        _growth(folder, start_up)
