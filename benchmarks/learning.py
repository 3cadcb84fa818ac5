"""What 300 corrected words of a book do for its other words. These refits are never shipped."""

import io
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz, process

from benchmarks import engines
from benchmarks.scoring import tool
from core import pipeline
from core.document import Document
from core.intake import open_pages
from core.models import load_recognizer
from core.options import Mode
from core.recognize.learning import Lesson, character_error, line_picture, refit
from core.recognize.svm import CharacterSvm
from training.paths import DATA

CORRECTED = 300


def books() -> dict[str, list[Lesson]]:
    labels, found = DATA / "print/hi-words-test.zip", dict[str, list[Lesson]]()
    truths = tool("score").plain_labels(labels)
    for stem, data in sorted(engines.items(labels)):
        pages = open_pages(io.BytesIO(data))
        for line in pipeline.read_page(pages, 1, Mode("line")).page.lines:
            found.setdefault(stem.split("-")[0], []).append(
                Lesson(line_picture(np.asarray(pages.render(1)), line.band), truths[stem])
            )
    return found


def letterpress() -> list[list[Lesson]]:
    """Each page's lines, with the labelled line that is nearest to what was read."""
    labels, found = DATA / "print/bho-letterpress", []
    for stem, data in engines.items(labels):
        truths, pages = (
            (labels / f"{stem}.txt").read_text().splitlines(),
            open_pages(io.BytesIO(data)),
        )
        grey, lessons = np.asarray(pages.render(1)), []
        for line in pipeline.read_page(pages, 1, Mode()).page.lines:
            if match := process.extractOne(line.text, truths, scorer=fuzz.ratio, score_cutoff=85):
                lessons.append(Lesson(line_picture(grey, line.band), match[0]))
        found.append(lessons)
    return found


def _clippings(svm: CharacterSvm) -> float:
    labels = DATA / "newspapers/clippings"
    with tempfile.TemporaryDirectory() as folder:
        for stem, data in engines.items(labels):
            prepared = pipeline.preprocess(open_pages(io.BytesIO(data)), 1, Mode())
            read = pipeline.recognize(prepared, pipeline.segment(prepared, Mode()), 1, Mode(), svm)
            engines.save(Document([read.page], read.articles), Path(folder) / f"{stem}.json")
        return float(tool("score").score(labels, Path(folder))["cer"])


def run() -> None:
    base, falls = load_recognizer(), []
    print(f"clippings before: cer {_clippings(base.svm)}")
    for book, lessons in books().items():
        random.Random(book).shuffle(lessons)
        started = time.monotonic()
        svm = refit(lessons[:CORRECTED], base)
        seconds = time.monotonic() - started
        before, after = (
            character_error(lessons[CORRECTED:], replace(base, svm=one)) for one in (base.svm, svm)
        )
        falls.append(1 - after / before)
        print(
            f"book {book}, {len(lessons) - CORRECTED} other words: cer {before}"
            f" to {after}; {seconds:.0f} s; clippings cer {_clippings(svm)}",
            flush=True,
        )
    print(f"errors fall by {100 * np.mean(falls):.0f}% on average")
    pages = letterpress()
    for n, taught in enumerate(pages):
        others = [lesson for page in pages if page is not taught for lesson in page]
        errors = [
            character_error(others, replace(base, svm=s)) for s in (base.svm, refit(taught, base))
        ]
        print(
            f"letterpress page {n + 1}, {len(taught)} lines: the others' cer {errors[0]} to {errors[1]}"
        )
