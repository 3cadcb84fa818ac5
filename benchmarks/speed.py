"""CPU time and memory beside release 0.2.0's and Tesseract's, measured in turns."""

import io
import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pikepdf
from PIL import Image

from benchmarks import engines, tesseract_peer
from benchmarks.read_command import cost_of_reading, save_few_words
from benchmarks.real_pages import MICROFILMS, microfilm_files
from training.paths import ROOT, data_set

RELEASE = "a635a90"
# A shared machine's speed drifts, so the engines take this many turns, and each one's least counts.
TURNS = 3
JPEG_QUALITY, SCAN_DPI = 90, 300
BROADSHEET, CLIPPING = "nbt-01012024-3", "jabalpur-scientific-attitude.jpg"


def _unpack_release(folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", "--format=zip", RELEASE], cwd=ROOT)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return folder


def _save_pages(folder: Path) -> tuple[list[Path], list[Path]]:
    """Write the first page of each whole-page file as a JPEG and as a PDF, and return the two lists."""
    jpegs, pdfs = [], []
    for stem, data in engines.items(data_set("newspapers/pages")):
        jpegs.append(folder / f"{stem}.jpg")
        pdfs.append(folder / f"{stem}.pdf")
        image = Image.open(io.BytesIO(engines.as_png(data)))
        image.save(jpegs[-1], quality=JPEG_QUALITY)
        if data.startswith(b"%PDF"):
            with pikepdf.open(io.BytesIO(data)) as pdf:
                del pdf.pages[1:]
                pdf.save(pdfs[-1])
        else:
            image.save(pdfs[-1], quality=JPEG_QUALITY, resolution=SCAN_DPI)
    return jpegs, pdfs


def _save_microfilms(folder: Path) -> list[Path]:
    paths = [folder / f"{name}.pdf" for name in MICROFILMS]
    for path in paths:
        path.write_bytes(microfilm_files(path.stem)[0])
    return paths


def _least(measures: Sequence[Callable[[], float]]) -> np.ndarray:
    """Return the least value of each measure, when they take turns."""
    return np.min([[measure() for measure in measures] for _ in range(TURNS)], axis=0)


def _cpu_seconds(code: Path, files: Sequence[Path]) -> float:
    return cost_of_reading(*files, code=code).cpu_seconds


def _tesseract_seconds(files: Sequence[Path]) -> float:
    return engines.tesseract(list(files), "Devanagari")[1]


def compare_pages(name: str, files: Sequence[Path], release: Path, with_tesseract: bool) -> None:
    """Print each engine's CPU time for two or more pages, less that for two scans of a few words."""
    timers: dict[str, Callable[[Sequence[Path]], float]] = {
        "this code": partial(_cpu_seconds, ROOT),
        RELEASE: partial(_cpu_seconds, release),
    }
    if with_tesseract and tesseract_peer.is_installed():
        timers["Tesseract"] = _tesseract_seconds
    # Several files are read in a second process, and a PDF loads more modules than an image.
    idle = [save_few_words(release / f"words-{n}{files[0].suffix}") for n in range(2)]
    least = _least([partial(timer, each) for timer in timers.values() for each in (files, idle)])
    _report(
        f"{name}, CPU s a page",
        dict(zip(timers, (least[::2] - least[1::2]) / len(files), strict=True)),
    )


def compare_command(file: Path, release: Path) -> None:
    """Print the CPU time of reading one file, with start-up, and the peak memory."""
    codes = {"this code": ROOT, RELEASE: release}
    turns = [[cost_of_reading(file, code=code) for code in codes.values()] for _ in range(TURNS)]
    seconds, _, megabytes = np.min(turns, axis=0).T
    _report(f"{file.name}, CPU s with start-up", dict(zip(codes, seconds, strict=True)))
    _report(f"{file.name}, peak MB", dict(zip(codes, megabytes, strict=True)))


def _report(title: str, figures: dict[str, float]) -> None:
    """Print each engine's figure, and how many times the first engine's it is."""
    ours = next(iter(figures.values()))
    parts = (f"{name} {value:.3g} (x {value / ours:.2f})" for name, value in figures.items())
    print(f"{title}: {', '.join(parts)}", flush=True)


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        release, (jpegs, pdfs) = _unpack_release(folder / "release"), _save_pages(folder)
        compare_pages("whole pages as JPEG", jpegs, release, with_tesseract=True)
        compare_pages("whole pages as PDF", pdfs, release, with_tesseract=False)
        compare_pages("microfilm", _save_microfilms(folder), release, with_tesseract=False)
        compare_command(data_set("newspapers/clippings") / CLIPPING, release)
        compare_command(folder / f"{BROADSHEET}.jpg", release)
