"""The four fixed folds of the labelled newspapers. No paper's design is in two of them."""

from collections import Counter
from collections.abc import Sequence

import regex

from training.articles.samples import Sample

# The beginnings of the files' names. The clippings print one story many times and include Dainik
# Bhaskar's, so they share its fold. Agrasen Times and Vikrand Times share a design.
FOLDS = (
    ("hi-prayag-darpan",),
    ("hi-prakhar-gyan", "hi-voice-of-jaipur", "mr-loksatta"),
    ("hi-dainik-bhaskar", "hi-bhaskar-photo", "clip", "hi-indore-samachar", "mr-pratahkal"),
    (
        "hi-dimple",
        "hi-jansatta",
        "hi-nbt",
        "mr-agrasen-times",
        "mr-vikrand-times",
        "en-the-pioneer",
    ),
)


def fold_of(name: str) -> int | None:
    """Return the fold of a real page, or None for a page that is in none and is always trained on."""
    return next((n for n, papers in enumerate(FOLDS) if name.startswith(papers)), None)


def drawing_weights(samples: Sequence[Sample]) -> list[float]:
    """Return how often to draw each real page, so that a paper with many does not drown the rest."""
    papers = [regex.sub(r"(-\w?\d+)+$", "", sample.source or "") for sample in samples]
    blocks = Counter[str]()
    for paper, sample in zip(papers, samples, strict=True):
        blocks[paper] += len(sample.graphs[0].blocks)
    return [blocks[paper] ** -0.4 for paper in papers]
