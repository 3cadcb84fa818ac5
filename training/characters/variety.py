"""More characters than the sets hold: composed syllables, and things that are none."""

import random
import string

import cv2
import numpy as np

from core.characters.glyphs import cropped, glyph_of
from training.synth import pen
from training.synth.fonts import random_face

CONSONANTS = (*"कखगघङचछजझञटठडढणतथदधनपफबभमयरलवशषसह", "क्ष", "त्र", "ज्ञ")
VOWELS = ("अ", "आ", "इ", "ई", "उ", "ऊ", "ऋ", "ए", "ऐ", "ओ", "औ", "अं", "अः")
SIGNS = ("", *"ािीुूृेैोौंः्")
DEVANAGARI = (*VOWELS, *"०१२३४५६७८९", *(c + sign for c in CONSONANTS for sign in SIGNS))


def split_sign(text: str) -> tuple[str, str]:
    """Return a Devanagari syllable's letter and vowel sign. Any other character has no sign."""
    return (text[:-1], text[-1]) if text[1:] and text[-1] in SIGNS else (text, "")


def make_syllables(count: int, rng: random.Random) -> list[tuple[np.ndarray, str]]:
    """Return generated crops with their texts, as the real sets have few vowels and syllables."""
    syllables = []
    for _ in range(count):
        text = rng.choice(VOWELS if rng.random() < 0.12 else DEVANAGARI)
        if pen.can_compose(text) and rng.random() < 0.75:
            skeleton = pen.compose(text, rng)
        else:
            skeleton = pen.trace(text, random_face(rng, (0.05, 0.17)))
        syllables.append((cropped(pen.inked(skeleton, rng.choice([1, 1, 2, 2, 3, 4]))), text))
    return syllables


def make_latin_letters(count: int, rng: random.Random) -> list[tuple[np.ndarray, str]]:
    """Return letters traced from type with a pen, so that a fine line does not mean a digit."""
    return [
        (cropped(pen.inked(pen.trace(text, random_face(rng)), rng.randint(1, 4))), text)
        for text in rng.choices(string.ascii_letters, k=count)
    ]


def non_character(crops: list[np.ndarray], rng: random.Random) -> np.ndarray:
    """Return a scribble, a blot, a doodle, grain, or several of the crops at once."""
    ink: np.ndarray = np.zeros((48, 48), np.uint8)
    kind, thickness = rng.random(), rng.randint(1, 3)

    def random_points(count: int) -> np.ndarray:
        return np.array([rng.sample(range(2, 46), 2) for _ in range(count)], np.int32)

    if kind < 0.3:
        cv2.polylines(
            ink, [random_points(rng.randint(8, 24))], False, (255,), thickness, cv2.LINE_AA
        )
    elif kind < 0.4:
        cv2.fillConvexPoly(ink, cv2.convexHull(random_points(rng.randint(5, 20))), (255,))
    elif kind < 0.55:
        corners, skip = rng.choice([(3, 1), (4, 1), (5, 2), (7, 3), (7, 2)])
        angles = np.arange(corners) * skip * 2 * np.pi / corners + rng.uniform(0, 7)
        star = (24 + 20 * np.stack([np.cos(angles), np.sin(angles)], 1)).astype(np.int32)
        cv2.polylines(ink, [star], True, (255,), thickness, cv2.LINE_AA)
        if corners < 5:
            cv2.polylines(ink, [star[[0, 2, 1, -1]]], False, (255,), thickness, cv2.LINE_AA)
    elif kind < 0.75:
        side = rng.randint(6, 48)
        grain = np.random.default_rng(rng.getrandbits(32)).normal(
            rng.uniform(0, 120), 110, (side, side)
        )
        ink = cv2.resize(grain.clip(0, 255).astype(np.uint8), (48, 48))
    else:
        rows, columns = rng.choice([(1, 2), (1, 3), (1, 4), (2, 1), (2, 2), (3, 3)])
        gap = rng.randint(3, 10)
        ink = np.block(
            [
                [np.pad(glyph_of(crop), gap) for crop in rng.sample(crops, columns)]
                for _ in range(rows)
            ]
        )
        ink = cv2.resize(
            ink, None, fx=56 / max(ink.shape), fy=56 / max(ink.shape), interpolation=cv2.INTER_AREA
        )
        ink = cv2.normalize(ink, ink, 0, 255, cv2.NORM_MINMAX)
    return cropped(ink)
