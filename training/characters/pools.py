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

NON_CHARACTERS = "nonsense"
# Large sets are drawn from less than their size would say, and small ones more.
SIZE_EXPONENT = 0.65


@dataclass(frozen=True)
class Pool:
    """One set's characters, as crops of bright ink, with their labels."""

    script: str
    crops: list[np.ndarray]
    labels: list[str]
    weight: float = 1.0

    @property
    def share(self) -> float:
        """The relative frequency with which training draws from this pool."""
        return self.weight * len(self.labels) ** SIZE_EXPONENT

    def pick(self, rng: random.Random) -> tuple[np.ndarray, str]:
        """Return a random crop and its label."""
        n = rng.randrange(len(self.labels))
        return self.crops[n], self.labels[n]


def _real_pool(script: str, name: str) -> Pool:
    samples = load(name, "train")
    crops = [cropped(ink_of(image)) for image in samples.images]
    # Ten classes are soon learnt, and fifty are not.
    return Pool(
        script, crops, samples.labels.tolist(), 0.6 if len(set(samples.labels)) <= 10 else 1.2
    )


def _generated_pool(script: str, generated: list[tuple[np.ndarray, str]], weight: float) -> Pool:
    return Pool(script, [crop for crop, _ in generated], [text for _, text in generated], weight)


@cache
def load_pools(seed: int) -> list[Pool]:
    """Return the real and the generated pools, which are cached on disk after the first call."""
    cache_file = CHECKPOINTS / f"glyph-pools-{seed}.pickle"
    if not cache_file.exists():
        rng = random.Random(seed)
        real = [_real_pool(script, name) for script, names in SCRIPTS.items() for name in names]
        sample_crops = [crop for pool in real for crop in pool.crops[::50]]
        generated = [
            _generated_pool("devanagari", variety.make_syllables(24_000, rng), 1.1),
            _generated_pool("latin", variety.make_latin_letters(3000, rng), 0.6),
            _generated_pool(
                NON_CHARACTERS,
                [(variety.non_character(sample_crops, rng), "") for _ in range(8000)],
                0.5,
            ),
        ]
        CHECKPOINTS.mkdir(exist_ok=True)
        cache_file.write_bytes(pickle.dumps(real + generated))
    return pickle.loads(cache_file.read_bytes())
