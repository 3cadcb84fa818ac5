"""What some corrected words or lines of a book do for the rest. These refits are never shipped."""

import io
import random
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz, process

from benchmarks import engines
from benchmarks.scoring import score_folder, true_texts
from core import pipeline
from core.document import Document, ReadPage
from core.evaluation.scores import Scores
from core.evaluation.text import score_text
from core.intake import open_pages
from core.models import load_recognizer
from core.options import Mode
from core.recognize.learning import TrainingLine, line_picture, refit
from core.recognize.svm import CharacterSvm
from training.paths import data_set

CORRECTED_WORDS = 300


@dataclass(frozen=True)
class Sample:
    """An image file with its true text, and the layout in which it is read."""

    data: bytes
    text: str
    layout: str

    def read(self, svm: CharacterSvm | None = None) -> ReadPage:
        return pipeline.read_page(open_pages(io.BytesIO(self.data)), 1, Mode.of(self.layout), svm)

    def corrected_lines(self) -> list[TrainingLine]:
        """Return each line that is found, with the true line that is nearest to what was read."""
        grey = np.asarray(open_pages(io.BytesIO(self.data)).render(1))
        cutoff = 85 if self.layout == "page" else 0
        truths, corrected = self.text.splitlines(), []
        for line in self.read().page.lines:
            if match := process.extractOne(
                line.text, truths, scorer=fuzz.ratio, score_cutoff=cutoff
            ):
                corrected.append(TrainingLine(line_picture(grey, line.band), match[0]))
        return corrected


def _samples(name: str, layout: str) -> dict[str, Sample]:
    truths = true_texts(data_set(name))
    return {
        stem: Sample(data, truths[stem], layout) for stem, data in engines.items(data_set(name))
    }


def _cer(samples: list[Sample], svm: CharacterSvm | None) -> float:
    scores = Scores()
    for sample in samples:
        scores += score_text(sample.text, sample.read(svm).page.text)
    return scores.percentages()["cer"]


def _clippings_cer(svm: CharacterSvm | None) -> float:
    labels = data_set("newspapers/clippings")
    with tempfile.TemporaryDirectory() as folder:
        for stem, data in engines.items(labels):
            read = Sample(data, "", "page").read(svm)
            engines.save(Document([read.page], read.articles), Path(folder) / f"{stem}.json")
        return score_folder(labels, Path(folder))["cer"]


def _report(name: str, corrected: list[Sample], others: list[Sample]) -> None:
    lines = [line for sample in corrected for line in sample.corrected_lines()]
    started = time.process_time()
    svm = refit(lines, load_recognizer())
    seconds = time.process_time() - started
    print(
        f"{name}: {len(lines)} corrected, fitted in {seconds:.0f} s; the rest's cer"
        f" {_cer(others, None)} to {_cer(others, svm)}; the clippings' {_clippings_cer(svm)}",
        flush=True,
    )


def run() -> None:
    """Print the errors before and after learning, for three books and three letterpress pages."""
    print(f"the clippings' cer before: {_clippings_cer(None)}")
    books: dict[str, list[Sample]] = {}
    for stem, word in sorted(_samples("print/hi-words-test.zip", "line").items()):
        books.setdefault(stem.split("-")[0], []).append(word)
    for book, words in books.items():
        random.Random(book).shuffle(words)
        _report(f"book {book}", words[:CORRECTED_WORDS], words[CORRECTED_WORDS:])
    pages = _samples("print/bho-letterpress", "page")
    for name, page in pages.items():
        _report(name, [page], [other for other in pages.values() if other is not page])
