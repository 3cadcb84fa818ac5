"""Fit a user's own character model on the shipped network. Needs no torch."""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np

from core.characters.distortion import distorted
from core.characters.glyphs import undistorted
from core.characters.model import glyph_vectors
from core.characters.svm import UNKNOWN, GlyphSvm
from core.errors import AkhbarError
from core.models import FOLDER, load_network, network_hash

MIN_EXAMPLES = 2
# A class with fewer examples than this is made up to it with distorted copies.
FULL_CLASS = 200
# The shipped vectors of things that are no character are stored as bytes, multiplied by this.
NONSENSE_STEPS = 16
# The network may never have seen these shapes, so the SVM is regularised less than a shipped one.
COST = 0.02


def fit_user_model(crops: Sequence[np.ndarray], labels: Sequence[str]) -> GlyphSvm:
    """Return an SVM that tells these labelled crops apart, and from what is no character."""
    counts = Counter(labels)
    if len(counts) < 2:
        raise AkhbarError("A model needs at least two characters, each in its own folder.")
    if few := [label for label, count in counts.items() if count < MIN_EXAMPLES]:
        raise AkhbarError(
            "Each character needs at least %(least)s images. These have fewer: %(names)s.",
            least=MIN_EXAMPLES,
            names=", ".join(few),
        )
    rng, glyphs, classes = random.Random(0), [], []
    for crop, label in zip(crops, labels, strict=True):
        copies = FULL_CLASS // counts[label]
        glyphs += [undistorted(crop), *(distorted(crop, rng) for _ in range(copies))]
        classes += [label] * (1 + copies)
    nonsense = np.load(FOLDER / "characters" / "nonsense.npy") / NONSENSE_STEPS
    return GlyphSvm.fit(
        np.vstack([glyph_vectors(load_network("glyphs"), glyphs), nonsense]),
        np.array(classes + [UNKNOWN] * len(nonsense)),
        network_hash("glyphs"),
        COST,
    )
