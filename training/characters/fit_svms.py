"""Fit each script's SVM on the exported glyph network's vectors."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from core.characters.distortion import distorted
from core.characters.glyphs import undistorted
from core.characters.model import glyph_vectors
from core.characters.svm import UNKNOWN, GlyphSvm
from core.characters.user_models import NONSENSE_STEPS
from core.models import load_network, network_hash
from core.options import CHARACTER_MODELS
from training.characters.pools import NON_CHARACTERS, Pool, load_pools
from training.characters.variety import DEVANAGARI, split_sign
from training.paths import MODELS

# Each set gives this many glyphs, half of them distorted. Its share of the real world is unknown.
MAX_GLYPHS, MIN_GLYPHS = 30_000, 5_000
SHIPPED_NON_CHARACTERS = 1500
# Other scripts' characters are classes too, which all mean "unknown". One that takes this share of
# any of the script's own is a look-alike, such as a zero, and is left out.
FOREIGN_MARK, GLYPHS_PER_FOREIGN_CLASS, LOOK_ALIKE_SHARE = "?", 50, 0.015


@dataclass(frozen=True)
class _VectorSet:
    """The network's vectors of one set's glyphs, with the shape (glyphs, 256), and their labels."""

    script: str
    vectors: np.ndarray
    labels: np.ndarray


def _sample_vectors(pool: Pool, rng: random.Random) -> _VectorSet:
    """Draw glyphs from the pool, distort every other one, and return their vectors."""
    picks = [
        pool.pick(rng) for _ in range(int(np.clip(2 * len(pool.labels), MIN_GLYPHS, MAX_GLYPHS)))
    ]
    glyphs = (
        distorted(crop, rng, 0.7) if n % 2 else undistorted(crop)
        for n, (crop, _) in enumerate(picks)
    )
    vectors = glyph_vectors(load_network("glyphs"), glyphs)
    return _VectorSet(pool.script, vectors, np.array([text for _, text in picks]))


def _fit_syllable_svm(vectors: np.ndarray, labels: np.ndarray, network: str) -> GlyphSvm:
    """Fit one SVM for the letter and one for the vowel sign, and sum them for each syllable.

    Most syllables have a few real examples or none, but every letter and sign has thousands.
    """
    svms = [
        GlyphSvm.fit(vectors, part, network) for part in np.array(list(map(split_sign, labels))).T
    ]
    classes = [UNKNOWN, *DEVANAGARI, *(text for text in svms[0].labels if FOREIGN_MARK in text)]
    columns = [
        np.searchsorted(svm.labels, part)
        for svm, part in zip(svms, zip(*map(split_sign, classes), strict=True), strict=True)
    ]
    weights = svms[0].weights[:, columns[0]] + svms[1].weights[:, columns[1]]
    bias = svms[0].bias[columns[0]] + svms[1].bias[columns[1]]
    return GlyphSvm(np.array(classes), weights, bias, network)


def _fit_with_foreign(
    fit: Callable[[np.ndarray, np.ndarray, str], GlyphSvm],
    vectors: np.ndarray,
    labels: np.ndarray,
    foreign: dict[str, np.ndarray],
) -> GlyphSvm:
    """Fit an SVM on the script's own vectors together with the foreign classes."""
    texts = np.repeat(list(foreign), [len(part) for part in foreign.values()])
    return fit(
        np.vstack([vectors, *foreign.values()]), np.append(labels, texts), network_hash("glyphs")
    )


def _foreign_classes(script: str, sets: list[_VectorSet]) -> dict[str, np.ndarray]:
    """Return a few vectors of each character of the other scripts, under a marked label."""
    classes = {}
    for other in sets:
        if other.script in (script, NON_CHARACTERS):
            continue
        for text in np.unique(other.labels):
            if other.script != "devanagari" or not split_sign(text)[1]:
                vectors = other.vectors[other.labels == text][:GLYPHS_PER_FOREIGN_CLASS]
                classes[f"{FOREIGN_MARK}{text}{FOREIGN_MARK}"] = vectors
    return classes


def _without_look_alikes(
    foreign: dict[str, np.ndarray], vectors: np.ndarray, labels: np.ndarray
) -> dict[str, np.ndarray]:
    """Return the foreign classes that a trial SVM does not confuse with the script's own letters."""
    letters = np.array([split_sign(text)[0] for text in labels])
    step = 1 + len(labels) // MAX_GLYPHS
    trial = _fit_with_foreign(GlyphSvm.fit, vectors[::step], letters[::step], foreign)
    predicted = trial.labels[(vectors @ trial.weights + trial.bias).argmax(axis=1)]
    totals = Counter(letters)
    look_alikes = {
        text
        for (truth, text), count in Counter(zip(letters, predicted, strict=True)).items()
        if FOREIGN_MARK in text and count > LOOK_ALIKE_SHARE * totals[truth]
    }
    return {text: part for text, part in foreign.items() if text not in look_alikes}


def _fit_script(script: str, sets: list[_VectorSet], non_characters: np.ndarray) -> GlyphSvm:
    """Fit one script's SVM, in which non-characters and other scripts' characters are unknown."""
    vectors = np.concatenate([each.vectors for each in sets if each.script == script])
    labels = np.concatenate([each.labels for each in sets if each.script == script])
    if script == "devanagari":
        is_regular = np.isin(labels, DEVANAGARI)
        vectors, labels = vectors[is_regular], labels[is_regular]
    foreign = {UNKNOWN: non_characters[:MIN_GLYPHS]} | _foreign_classes(script, sets)
    foreign = _without_look_alikes(foreign, vectors, labels)
    fit = _fit_syllable_svm if script == "devanagari" else GlyphSvm.fit
    svm = _fit_with_foreign(fit, vectors, labels, foreign)
    return replace(svm, labels=np.array([UNKNOWN if FOREIGN_MARK in t else t for t in svm.labels]))


def fit_svms(seed: int) -> None:
    """Fit and save every script's SVM, and the non-characters that users' own models are given."""
    rng = random.Random(f"svm {seed}")
    sets = [_sample_vectors(pool, rng) for pool in load_pools(seed)]
    [non_characters] = [each.vectors for each in sets if each.script == NON_CHARACTERS]
    packed = np.round(non_characters[:SHIPPED_NON_CHARACTERS] * NONSENSE_STEPS).clip(-127, 127)
    np.save(MODELS / "characters" / "nonsense.npy", packed.astype(np.int8))
    for script in CHARACTER_MODELS:
        svm = _fit_script(script, sets, non_characters)
        svm.save(MODELS / "characters" / f"{script}.npz")
        print(f"{script}: {len(set(svm.labels)) - 1} classes", flush=True)
