"""Calibrate word confidence: `python -m training.confidence [MODEL]`, after its SVM changes."""

import random

import click
import numpy as np
from sklearn.linear_model import LogisticRegression

from core.models import FOLDER, load_language, load_network
from core.options import LINE_MODELS
from core.recognize.confidence import evidence
from core.recognize.decode import decode
from core.recognize.frames import label
from core.recognize.svm import CharacterSvm
from core.script.printed import to_unicode
from training.synth import corpus
from training.synth.fonts import random_face
from training.synth.handwriting import real_words, written
from training.synth.lines import CleanLine, degrade, set_line

LINES = 2500


def _printed_lines(rng: random.Random) -> list[CleanLine]:
    """Text that neither the network nor the language model has seen."""
    words = [w for w in " ".join(corpus.sentences("hi-pud")).split() if corpus.is_readable(w)]
    starts = [rng.randrange(len(words) - 8) for _ in range(LINES)]
    return [
        set_line(words[start : start + 8], random_face(rng, (0.07, 0.25)), rng, 500)
        for start in starts
    ]


def _written_lines(rng: random.Random) -> list[CleanLine]:
    """Words by writers whom the network has not seen."""
    return [written(rng.sample(real_words("validation"), 2), rng) for _ in range(LINES // 4)]


@click.command()
@click.argument("name", type=click.Choice(LINE_MODELS), default="print")
@click.option("--seed", default=1)
def calibrate(name: str, seed: int) -> None:
    rng = random.Random(seed)
    lines = _printed_lines(rng) if name == "print" else _written_lines(rng)
    svm = CharacterSvm.from_bytes((FOLDER / f"{name}-svm.npz").read_bytes())
    frames = label(
        load_network(name), svm, [degrade(line, rng.choice(lines), rng) for line in lines]
    )
    spans, right = [], []
    for line, read in zip(lines, decode(frames, load_language()), strict=True):
        spans += read
        right += [f" {span.readings[0].text} " in f" {to_unicode(line.printed)} " for span in read]
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(
        evidence(spans, load_language()), right
    )
    np.savez(FOLDER / f"{name}-confidence.npz", weights=model.coef_[0])
    print(f"{np.mean(right):.3f} of {len(right)} words right; weights {model.coef_[0].round(2)}")


if __name__ == "__main__":
    calibrate()
