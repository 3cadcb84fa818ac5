"""The shipped handwriting models, with all their classes in play, as users run them."""

import random
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import cv2
import numpy as np

from benchmarks import engines
from core.characters.glyphs import cropped, ink_of
from core.characters.svm import UNKNOWN
from core.evaluation.scores import Scores
from core.evaluation.text import score_text
from core.models import load_character_model
from training.characters import forms, variety
from training.characters.sets import SCRIPTS, load
from training.paths import data_set
from training.synth.handwriting import labelled_words

PHOTOS, SHEETS, ROWS, COLUMNS = 400, 10, 5, 8


def shipped_models(split: str) -> None:
    """Print each shipped model's accuracy on each of its script's sets."""
    print("| Model | Set | Right, % | Called unknown, % |\n|---|---|---|---|")
    for script, names in SCRIPTS.items():
        for name in names:
            test = load(name, split)
            choices = load_character_model(script).choices(
                [cropped(ink_of(i)) for i in test.images]
            )
            read = np.array([best.text for best, *_ in choices])
            right, unknown = 100 * np.mean(read == test.labels), 100 * np.mean(read == UNKNOWN)
            print(f"| {script} | {name} | {right:.2f} | {unknown:.2f} |", flush=True)


def unknown_characters(split: str) -> None:
    """Print how often the Devanagari model rejects scribbles and other scripts."""
    rng, model = random.Random("strangers"), load_character_model("devanagari")
    own, foreign = (
        [cropped(ink_of(image)) for image in load(name, split).at_most(500).images]
        for name in ("dhcd", "chars74k-hnd+hpl-tamil-vowels")
    )
    non_characters = [variety.non_character(own, rng) for _ in range(500)]
    for kind, crops in (("scribbles and blots", non_characters), ("Latin and Tamil", foreign)):
        share = np.mean([best.text == UNKNOWN for best, *_ in model.choices(crops)])
        print(f"devanagari calls {100 * share:.1f}% of {kind} unknown")


def command_line(split: str) -> None:
    """Print the accuracy on DHCD when every image goes through `akhbar read`."""
    test = load("dhcd", split)
    with tempfile.TemporaryDirectory() as name:
        for n, image in enumerate(test.images):
            cv2.imwrite(f"{name}/{n}.png", image)
        files = [f"{n}.png" for n in range(len(test))]
        command = [sys.executable, "-m", "akhbar", "read", "--layout", "character", "--out", "out"]
        subprocess.run([*command, *files], cwd=name, check=True, capture_output=True)
        read = [Path(name, "out", f"{n}.txt").read_text().strip() for n in range(len(test))]
    print(f"dhcd through `akhbar read`: {100 * np.mean(read == test.labels):.2f}%", flush=True)


def _text(grey: np.ndarray) -> str:
    return engines.first_page(cv2.imencode(".bmp", grey)[1].tobytes(), "character").text


def photographs(split: str) -> None:
    """Print the accuracy on real characters that are set on generated paper."""
    rng, test = (
        random.Random(split),
        load("dhcd+nhcd-vowels+calam-syllables", split).at_most(PHOTOS),
    )
    read = [_text(forms.photograph(forms.alone(image, rng), rng)) for image in test.images]
    print(f"{PHOTOS} photographs of one character: {100 * np.mean(read == test.labels):.1f}%")
    for ruling in forms.RULINGS:
        right = 0
        for _ in range(SHEETS):
            picks = np.reshape(rng.sample(range(PHOTOS), ROWS * COLUMNS), (ROWS, COLUMNS))
            sheet = forms.sheet([[test.images[n] for n in row] for row in picks], ruling, rng)
            rows = _text(forms.photograph(sheet, rng)).splitlines()
            for truth, row in zip(test.labels[picks], rows, strict=False):
                right += sum(a == b for a, b in zip(truth, row.split(), strict=False))
        share = 100 * right / (SHEETS * ROWS * COLUMNS)
        print(f"sheets with {ruling}: {share:.1f}% right and in their places", flush=True)


def handwriting(split: str) -> None:
    """Print the character errors on handwritten words and paragraphs."""
    with zipfile.ZipFile(data_set("handwriting/hi-paragraphs.zip")) as archive:
        rows = [row.split("\t") for row in archive.read("labels.tsv").decode().splitlines()]
        paragraphs = [(archive.read(name), text.replace("\\n", " ")) for name, text in rows]
    for layout, samples in (("line", labelled_words(split)), ("page", paragraphs)):
        for model in ("handwriting", "print"):
            scores = Scores()
            for data, truth in samples:
                scores += score_text(truth, engines.first_page(data, layout, model).text)
            cer = scores.percentages()["cer"]
            print(f"{len(samples)} handwritten, --layout {layout} --model {model}: cer {cer:.1f}")


def run(split: str = "test") -> None:
    for part in (shipped_models, unknown_characters, command_line, photographs, handwriting):
        part(split)
