"""Everything that the glyph network and the shipped SVMs learn from."""

import pickle
import random
from dataclasses import dataclass
from functools import cache

import numpy as np

from core.characters.glyphs import cropped, ink_of
from training.characters import variety
from training.characters.sets import SCRIPTS, load
from training.paths import CHECKPOINTS

NONSENSE = "nonsense"
# Large sets are drawn from less than their size would say, and small ones more.
_BALANCE = 0.65


@dataclass(frozen=True)
class Pool:
    script: str
    crops: list[np.ndarray]
    labels: list[str]
    weight: float = 1.0

    @property
    def share(self) -> float:
        return self.weight * len(self.labels) ** _BALANCE

    def pick(self, rng: random.Random) -> tuple[np.ndarray, str]:
        n = rng.randrange(len(self.labels))
        return self.crops[n], self.labels[n]


def _real(script: str, name: str) -> Pool:
    samples = load(name, "train")
    crops = [cropped(ink_of(image)) for image in samples.images]
    # Ten classes are soon learnt, and fifty are not.
    return Pool(
        script, crops, samples.labels.tolist(), 0.6 if len(set(samples.labels)) <= 10 else 1.2
    )


def _made(script: str, made: list[tuple[np.ndarray, str]], weight: float) -> Pool:
    return Pool(script, [crop for crop, _ in made], [text for _, text in made], weight)


@cache
def pools(seed: int) -> list[Pool]:
    saved = CHECKPOINTS / f"glyph-pools-{seed}.pickle"
    if not saved.exists():
        rng = random.Random(seed)
        real = [_real(script, name) for script, names in SCRIPTS.items() for name in names]
        some = [crop for pool in real for crop in pool.crops[::50]]
        made = [
            _made("devanagari", variety.syllables(24_000, rng), 1.1),
            _made("latin", variety.latin_letters(3000, rng), 0.6),
            _made(NONSENSE, [(variety.nonsense(some, rng), "") for _ in range(8000)], 0.5),
        ]
        CHECKPOINTS.mkdir(exist_ok=True)
        saved.write_bytes(pickle.dumps(real + made))
    return pickle.loads(saved.read_bytes())
