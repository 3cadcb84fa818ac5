"""Calibrate word confidence: `python -m training.confidence`. Run it after the SVM changes."""

import random

import numpy as np
from sklearn.linear_model import LogisticRegression

from core.models import FOLDER, load_language, load_network
from core.recognize.confidence import evidence
from core.recognize.decode import decode
from core.recognize.frames import label
from core.recognize.svm import CharacterSvm
from core.script.printed import to_unicode
from training.synth import corpus
from training.synth.fonts import random_face
from training.synth.lines import degrade, set_line

LINES = 2500


def calibrate(seed: int = 1) -> None:
    rng = random.Random(seed)
    # Text that neither the network nor the language model has seen.
    words = [w for w in " ".join(corpus.sentences("hi-pud")).split() if corpus.is_readable(w)]
    starts = [rng.randrange(len(words) - 8) for _ in range(LINES)]
    lines = [
        set_line(words[start : start + 8], random_face(rng, (0.07, 0.25)), rng, 500)
        for start in starts
    ]
    svm = CharacterSvm.from_bytes((FOLDER / "characters.npz").read_bytes())
    frames = label(
        load_network("recognizer"), svm, [degrade(line, rng.choice(lines), rng) for line in lines]
    )
    spans, right = [], []
    for line, read in zip(lines, decode(frames, load_language()), strict=True):
        spans += read
        right += [f" {span.readings[0].text} " in f" {to_unicode(line.printed)} " for span in read]
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(
        evidence(spans, load_language()), right
    )
    np.savez(FOLDER / "confidence.npz", weights=model.coef_[0])
    print(f"{np.mean(right):.3f} of {len(right)} words right; weights {model.coef_[0].round(2)}")


if __name__ == "__main__":
    calibrate()
