"""Fit each script's SVM on the exported glyph network's vectors."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core.characters.distortion import distorted
from core.characters.glyphs import undistorted
from core.characters.model import describe
from core.characters.svm import UNKNOWN, GlyphSvm
from core.characters.teaching import NONSENSE_STEPS
from core.models import load_network, network_hash
from core.options import CHARACTER_MODELS
from training.characters.pool import NONSENSE, Pool, pools
from training.characters.variety import DEVANAGARI, split_sign
from training.paths import MODELS

# Each set gives this many glyphs, half of them distorted. Its share of the real world is unknown.
MOST, LEAST = 30_000, 5_000
SHIPPED_NONSENSE = 1500
# Other scripts' characters are classes too, which all mean "unknown". One that takes this share of
# any of the script's own is a look-alike, such as a zero, and is left out.
FOREIGN, FOREIGN_A_CLASS, LOOK_ALIKE = "?", 50, 0.015


def _described(pool: Pool, rng: random.Random) -> tuple[np.ndarray, np.ndarray]:
    picks = [pool.pick(rng) for _ in range(int(np.clip(2 * len(pool.labels), LEAST, MOST)))]
    glyphs = (
        distorted(crop, rng, 0.7) if n % 2 else undistorted(crop)
        for n, (crop, _) in enumerate(picks)
    )
    return describe(load_network("glyphs"), glyphs), np.array([text for _, text in picks])


def _syllabic(vectors: np.ndarray, labels: np.ndarray, network: str) -> GlyphSvm:
    """One SVM for the letter and one for the vowel sign, summed for each syllable.

    Most syllables have a few real examples or none, but every letter and sign has thousands.
    """
    halves = [
        GlyphSvm.fit(vectors, part, network) for part in np.array(list(map(split_sign, labels))).T
    ]
    classes = [UNKNOWN, *DEVANAGARI, *(text for text in halves[0].labels if FOREIGN in text)]
    places = [
        np.searchsorted(half.labels, part)
        for half, part in zip(halves, zip(*map(split_sign, classes), strict=True), strict=True)
    ]
    weights = halves[0].weights[:, places[0]] + halves[1].weights[:, places[1]]
    bias = halves[0].bias[places[0]] + halves[1].bias[places[1]]
    return GlyphSvm(np.array(classes), weights, bias, network)


def _with_foreign(
    fit: Callable[[np.ndarray, np.ndarray, str], GlyphSvm],
    vectors: np.ndarray,
    labels: np.ndarray,
    foreign: dict[str, np.ndarray],
) -> GlyphSvm:
    texts = np.repeat(list(foreign), [len(part) for part in foreign.values()])
    return fit(
        np.vstack([vectors, *foreign.values()]), np.append(labels, texts), network_hash("glyphs")
    )


def fit_svms(seed: int) -> None:
    rng = random.Random(f"svm {seed}")
    sets = [(pool.script, *_described(pool, rng)) for pool in pools(seed)]
    [nonsense] = [vectors for script, vectors, _ in sets if script == NONSENSE]
    packed = np.round(nonsense[:SHIPPED_NONSENSE] * NONSENSE_STEPS).clip(-127, 127)
    np.save(MODELS / "characters" / "nonsense.npy", packed.astype(np.int8))
    for name in CHARACTER_MODELS:
        own = [(v, texts) for script, v, texts in sets if script == name]
        vectors, labels = (np.concatenate(part) for part in zip(*own, strict=True))
        if name == "devanagari":
            is_regular = np.isin(labels, DEVANAGARI)
            vectors, labels = vectors[is_regular], labels[is_regular]
        bases = np.array([split_sign(text)[0] for text in labels])
        fit = _syllabic if name == "devanagari" else GlyphSvm.fit
        foreign = {UNKNOWN: nonsense[:5000]} | {
            f"{FOREIGN}{text}{FOREIGN}": v[texts == text][:FOREIGN_A_CLASS]
            for script, v, texts in sets
            if script not in (name, NONSENSE)
            for text in np.unique(texts)
            if script != "devanagari" or not split_sign(text)[1]
        }
        step = 1 + len(labels) // 30_000
        trial = _with_foreign(GlyphSvm.fit, vectors[::step], bases[::step], foreign)
        read = trial.labels[(vectors @ trial.weights + trial.bias).argmax(axis=1)]
        totals = Counter(bases)
        for (truth, text), count in Counter(zip(bases, read, strict=True)).items():
            if FOREIGN in text and count > LOOK_ALIKE * totals[truth]:
                foreign.pop(text, None)
        svm = _with_foreign(fit, vectors, labels, foreign)
        svm = replace(svm, labels=np.array([UNKNOWN if FOREIGN in t else t for t in svm.labels]))
        svm.save(MODELS / "characters" / f"{name}.npz")
        print(
            f"{name}: {len(set(svm.labels)) - 1} classes, {len(foreign) - 1} foreign ones",
            flush=True,
        )
