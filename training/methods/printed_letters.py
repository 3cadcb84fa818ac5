"""Rendered Hindi vowels and consonants for method 2, whose own data is not available."""

import random

import cv2
import numpy as np

from training.characters.sets import Samples
from training.characters.variety import CONSONANTS, VOWELS
from training.synth.fonts import DEVANAGARI, Face, find

LETTERS = (*VOWELS[:11], *CONSONANTS[:33])


def rendered(split: str, count: int) -> Samples:
    """Of every four font families, one is for the test and none of its files is for training."""
    families = [f for n, f in enumerate(DEVANAGARI) if (n % 4 == 3) == (split != "train")]
    fonts = [[font for font in find(f) if 0.06 < font.stem("प") < 0.2] for f in families]
    rng, images = random.Random(split), []
    labels = [LETTERS[n % len(LETTERS)] for n in range(count)]
    for letter in labels:
        font = rng.choice(rng.choice([files for files in fonts if files]))
        ink = Face(font, font).render(letter)
        turn = cv2.getRotationMatrix2D(
            (ink.shape[1] / 2, 30), rng.gauss(0, 1.5), rng.uniform(2.2, 2.6)
        )
        turn[:, 2] += (64 - ink.shape[1] / 2, 34)
        images.append(255 - cv2.warpAffine(ink, turn, (128, 128)))
    return Samples(images, np.array(labels))


def with_noise(samples: Samples, share: float) -> Samples:
    """Salt and pepper: this share of the pixels turns black or white at random."""
    rng, images = np.random.default_rng(0), []
    for image in samples.images:
        dice = rng.random(image.shape)
        images.append(np.where(dice < share, 255 * (dice < share / 2), image).astype(np.uint8))
    return Samples(images, samples.labels)
