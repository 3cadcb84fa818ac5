"""Errors on real scans beside Tesseract's, and what confidence and summaries make of them."""

import json
import random
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks import engines
from benchmarks.scoring import tool
from core.document import Document
from core.models import load_recognizer
from core.options import Length
from core.recognize.decode import decode
from core.recognize.frames import label
from core.summarize.ranking import rank_sentences
from training.paths import DATA
from training.synth import corpus
from training.synth.fonts import random_face
from training.synth.lines import degrade, set_line

# With the Tesseract model that does better on each.
SETS = {
    "newspapers/clippings": "hin",
    "newspapers/pages": "Devanagari",
    "print/hi-words-test.zip": "hin",
    "print/bho-letterpress": "hin",
    "print/mr-type-specimens": "Devanagari",
}


def _akhbar(labels: Path) -> dict[str, Document]:
    documents = {
        stem: engines.first_page(data, "page" if labels.is_dir() else "line")
        for stem, data in engines.items(labels)
    }
    with tempfile.TemporaryDirectory() as folder:
        for stem, document in documents.items():
            engines.save(document, Path(folder) / f"{stem}.json")
        print(labels.name, "Akhbar", tool("score").score(labels, Path(folder)), flush=True)
    return documents


def _tesseract(labels: Path, language: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        images = []
        for stem, data in engines.items(labels):
            images.append(Path(folder) / f"{stem}.png")
            images[-1].write_bytes(engines.as_png(data, 0 if labels.is_dir() else 14))
        texts, _ = engines.tesseract(images, language, *([] if labels.is_dir() else ["--psm", "7"]))
        for image, text in zip(images, texts, strict=True):
            image.with_suffix(".txt").write_text(text)
        print(
            labels.name,
            f"Tesseract -l {language}",
            tool("score").score(labels, Path(folder)),
            flush=True,
        )


def _against_true_text(documents: dict[str, Document]) -> None:
    """For the clippings' main articles, whose whole text is labelled."""
    score, judged, same, chosen = tool("score"), [], 0, 0
    for stem, document in documents.items():
        truth = json.loads((DATA / "newspapers/clippings" / f"{stem}.json").read_text())[
            "articles"
        ][0]
        article = min(document.articles, key=lambda a: score.distance(truth["body"], a.text))
        known = Counter(score.words(f"{truth['headline']} {truth['body']}"))
        blocks = [
            b
            for b in document.pages[0].blocks
            if b.id in article.block_ids and b.role in ("headline", "body")
        ]
        judged += [
            (w.confidence, any(part not in known for part in score.words(w.text)))
            for b in blocks
            for line in b.lines
            for w in line.words
        ]
        wanted = [
            s.text for s in rank_sentences(truth["body"], truth["headline"], Length()) if s.chosen
        ]
        same += sum(
            any(score.near(sentence, ours, 0.2) for ours in article.summary) for sentence in wanted
        )
        chosen += len(wanted)
    wrong = [is_wrong for _, is_wrong in sorted(judged, key=lambda pair: pair[0])]
    print(
        f"the least confident 5% of {len(wrong)} words hold"
        f" {sum(wrong[: len(wrong) // 20])} of {sum(wrong)} wrong ones"
    )
    print(
        f"summaries of the scans have {same} of the {chosen} sentences of summaries of the true text"
    )


def _numbers(count: int = 1000) -> None:
    """Each number stands between two words, degraded as a training line is, from another seed."""
    rng, recognizer = random.Random("numbers"), load_recognizer()
    numbers = [corpus.number(rng) for _ in range(count)]
    lines = [
        set_line(["कुल", number, "में"], random_face(rng, (0.08, 0.26)), rng) for number in numbers
    ]
    frames = label(
        recognizer.network,
        recognizer.svm,
        [degrade(line, rng.choice(lines), rng) for line in lines],
    )
    texts = [
        " ".join(span.readings[0].text for span in decode([line], recognizer.language)[0])
        for line in frames
    ]
    exact = [number in text.split() for number, text in zip(numbers, texts, strict=True)]
    print(f"{sum(exact)} of {count} rendered and degraded numbers are exact")


def run() -> None:
    for name, language in SETS.items():
        documents = _akhbar(DATA / name)
        if shutil.which("tesseract"):
            _tesseract(DATA / name, language)
        if name == "newspapers/clippings":
            _against_true_text(documents)
    _numbers()
