"""Fit each script's SVM on the exported glyph network's vectors."""

import random

import numpy as np

from core.characters.distortion import distorted
from core.characters.glyphs import standardised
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
# Other scripts' characters are unknown too, unless the SVM takes them for one of its own:
# those are look-alikes, such as the zeros.
FOREIGN_A_SET, LOOK_ALIKE = 250, 0.9


def _described(pool: Pool, rng: random.Random) -> tuple[np.ndarray, np.ndarray]:
    picks = [pool.pick(rng) for _ in range(int(np.clip(2 * len(pool.labels), LEAST, MOST)))]
    glyphs = (
        distorted(crop, rng, 0.7) if n % 2 else standardised(crop[1:-1, 1:-1])
        for n, (crop, _) in enumerate(picks)
    )
    return describe(load_network("glyphs"), glyphs), np.array([text for _, text in picks])


def _syllabic(vectors: np.ndarray, labels: np.ndarray, network: str) -> GlyphSvm:
    """One SVM for the letter and one for the vowel sign, summed for each syllable.

    Most syllables have a few real examples or none, but every letter and sign has thousands.
    """
    halves = [GlyphSvm.fit(vectors, part, network) for part in np.array(list(map(split_sign, labels))).T]
    classes = [UNKNOWN, *DEVANAGARI]
    places = [
        np.searchsorted(half.labels, part)
        for half, part in zip(halves, zip(*map(split_sign, classes), strict=True), strict=True)
    ]
    weights = halves[0].weights[:, places[0]] + halves[1].weights[:, places[1]]
    bias = halves[0].bias[places[0]] + halves[1].bias[places[1]]
    return GlyphSvm(np.array(classes), weights, bias, network)


def fit_svms(seed: int) -> None:
    rng, network = random.Random(f"svm {seed}"), network_hash("glyphs")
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
        fit = _syllabic if name == "devanagari" else GlyphSvm.fit
        foreign = np.vstack([v[:FOREIGN_A_SET] for s, v, _ in sets if s not in (name, NONSENSE)])
        unknown = nonsense[:5000]
        for step in (1 + len(labels) // 15_000, 1):
            texts = np.concatenate([labels[::step], [UNKNOWN] * len(unknown)])
            svm = fit(np.vstack([vectors[::step], unknown]), texts, network)
            likeness = svm.probabilities(foreign)[:, svm.labels != UNKNOWN].max(axis=1)
            unknown = np.vstack([unknown, foreign[likeness < LOOK_ALIKE]])
        svm.save(MODELS / "characters" / f"{name}.npz")
        print(f"{name}: {len(svm.labels) - 1} classes from {len(labels)} glyphs", flush=True)
