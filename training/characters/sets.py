"""The public sets of handwritten characters, split for training, validation and test."""

import zlib
from dataclasses import dataclass
from functools import cache

import numpy as np

from training.paths import data_set

SCRIPTS = {
    "devanagari": (
        "dhcd",
        "nhcd-vowels",
        "nhcd-consonants",
        "nhcd-numerals",
        "calam-syllables",
        "cmaterdb321-devanagari-numerals",
    ),
    "bangla": (
        "banglalekha-basic",
        "banglalekha-compound",
        "banglalekha-numerals",
        "cmaterdb311-bangla-numerals",
        "cmaterdb312-bangla-basic",
    ),
    "latin": ("mnist", "chars74k-hnd"),
    "tamil": ("hpl-tamil-vowels",),
    "telugu": ("cmaterdb341-telugu-numerals",),
    "gujarati": ("gujarati-numerals",),
    "gurmukhi": ("gurmukhi-numerals",),
}
# One writer in this many, or one image where writers are not named, is kept for validation.
VALIDATE_EVERY = 16


@dataclass(frozen=True)
class Samples:
    """Grey images, dark on white, and the character that each shows."""

    images: list[np.ndarray]
    labels: np.ndarray

    def __add__(self, other: "Samples") -> "Samples":
        return Samples(self.images + other.images, np.concatenate([self.labels, other.labels]))

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, chosen: np.ndarray) -> "Samples":
        """Return the samples that an index array or a boolean mask selects."""
        return Samples([self.images[n] for n in np.arange(len(self))[chosen]], self.labels[chosen])

    def at_most(self, count: int) -> "Samples":
        """Return a fixed random choice of at most `count` samples."""
        return self.take(np.random.default_rng(0).permutation(len(self))[:count])


@cache
def load(name: str, split: str) -> Samples:
    """Return the split "train", "validation" or "test" of a set, or of sets joined with a plus.

    A training image that also occurs in the test split is left out.
    """
    first, _, others = name.partition("+")
    if others:
        return load(first, split) + load(others, split)
    part = "test" if split == "test" else "train"
    with np.load(data_set(f"characters/{name}-{part}.npz")) as saved:
        samples = Samples(list(saved["images"]), saved["labels"])
        if split == "test":
            return samples
        if "writers" in saved:
            # By the writer's name, as the sets of one collection share their writers.
            writers, groups = np.unique(saved["writers"], return_inverse=True)
            if len(writers) > 100:
                groups = np.array([zlib.crc32(str(w).encode()) for w in writers])[groups]
        else:
            groups = np.array([zlib.crc32(image.tobytes()) for image in samples.images])
    test_images = {image.tobytes() for image in load(name, "test").images}
    is_not_in_test = np.array([image.tobytes() not in test_images for image in samples.images])
    is_validation = groups % VALIDATE_EVERY == VALIDATE_EVERY - 1
    return samples.take(is_not_in_test & (is_validation == (split == "validation")))
