"""Clean text lines for the recogniser, set in type or pasted together from scanned words."""

import random
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import regex

from core.script.printed import UNKNOWN, to_printed
from training.synth import corpus, unknown_marks
from training.synth.fonts import (
    CORE,
    HEIGHT,
    Face,
    random_line_face,
)
from training.synth.scanned_words import scanned_words

LANGUAGE_SHARES = {"hi": 0.47, "mr": 0.27, "en": 0.22, "sa": 0.04}
# The share of rendered lines that hold marks from outside the alphabet.
UNKNOWN_SHARE = 0.05
_RARE_CLUSTERS = ("ङ्ग", "ङ्ग", "ङ्ग", "ङ्क", "ङ्क", "ङ्ख", "ङ्घ", "ङ्म", "ञ्च", "ञ्ज")
_ENDINGS = ("", "ा", "ा", "ी", "ल", "ज", "ार", "ाल")
_CONJUNCT = regex.compile("(?<=[^रऱ]्)(?=[क-यल-ह])")
_CLOSING = regex.compile(" (?=[।,?!)])|(?<=[(]) ")

# A word's text, and its ink.
Piece = tuple[str, np.ndarray]


@dataclass(frozen=True)
class CleanLine:
    """A line's shapes in printed order, and its ink from 0 to 255, of shape (HEIGHT, width).

    A line that has surroundings was cut from a page, with its margins and parts of its neighbours.
    """

    printed: str
    ink: np.ndarray
    scanned: bool = False
    handwritten: bool = False
    has_surroundings: bool = False


Lines = Callable[[random.Random], CleanLine]


def set_line(words: list[str], face: Face, rng: random.Random, width: int = 10_000) -> CleanLine:
    """Set as many of the words as reach the width."""
    return join(_set_words(words, face, rng, width), rng, scanned=False)


def _set_words(words: list[str], face: Face, rng: random.Random, width: int) -> list[Piece]:
    tracking = rng.choice([1, 2]) if rng.random() < 0.06 else 0
    # Legacy newspaper fonts spell many conjuncts with a half form or a visible virama.
    joiner = rng.choices(["", "\u200d", "\u200c"], [8, 1.5, 0.3])[0]
    pieces: list[Piece] = []
    for word in words:
        parts = [word[:-1], "।"] if word[1:].endswith("।") and rng.random() < 0.4 else [word]
        pieces += [(p, face.render(_CONJUNCT.sub(joiner, p), tracking)) for p in parts]
        if sum(ink.shape[1] + 10 for _, ink in pieces) > width:
            break
    return pieces


def _random_width(rng: random.Random) -> int:
    return rng.choice([rng.randint(10, 150), *[rng.randint(200, 440)] * 6])


def scanned_words_line(rng: random.Random) -> CleanLine:
    """Return a line of random words that were scanned from one book."""
    books = scanned_words()
    book = rng.choices(books, [len(book) ** 0.7 for book in books])[0]
    return join(rng.choices(book, k=1 + _random_width(rng) // 80), rng, scanned=True)


def rendered_line(rng: random.Random) -> CleanLine:
    """Return a line in a random language and typeface."""
    language = rng.choices(list(LANGUAGE_SHARES), list(LANGUAGE_SHARES.values()))[0]
    face = random_line_face(rng, language)
    words = corpus.line_words(rng, language=language)
    if language == "en" and rng.random() < UNKNOWN_SHARE:
        words = [unknown_marks.with_accent(word, rng) for word in words]
    pieces = _set_words(words, face, rng, _random_width(rng))
    pieces = [(text.translate(unknown_marks.ACCENTED_AS_UNKNOWN), ink) for text, ink in pieces]
    if rng.random() < UNKNOWN_SHARE:
        for _ in range(rng.randint(1, 3)):
            _add_unknown_mark(pieces, rng)
    return join(pieces, rng, scanned=False)


def rare_shapes_line(rng: random.Random) -> CleanLine:
    """Return a line with what other lines seldom hold: nasal conjuncts and odd symbols."""
    words = corpus.line_words(rng)[:2]
    for _ in range(2):
        syllables = (rng.choice("कगपरमसशल"), rng.choice(_RARE_CLUSTERS), rng.choice(_ENDINGS))
        words.insert(rng.randint(0, len(words)), "".join(syllables))
    pieces = _set_words(words, random_line_face(rng, "hi"), rng, 10_000)
    mark = rng.choice([unknown_marks.rare_symbol, unknown_marks.random_mark])(rng)
    pieces.insert(rng.randint(0, len(pieces)), (UNKNOWN, mark))
    return join(pieces, rng, scanned=False)


def short_token_line(rng: random.Random) -> CleanLine:
    """Return a line that is only a number or a letter."""
    return set_line([corpus.short_token(rng)], random_line_face(rng, "hi"), rng)


def _add_unknown_mark(pieces: list[Piece], rng: random.Random) -> None:
    """Put a mark from outside the alphabet between two words, or against one."""
    mark, n = unknown_marks.random_mark(rng), rng.randrange(len(pieces))
    text, ink = pieces[n]
    gap, dice = np.zeros((HEIGHT, rng.randint(1, 3)), np.uint8), rng.random()
    if dice < 0.55 or UNKNOWN in text or mark.shape[1] > 2 * CORE:
        pieces.insert(n, (UNKNOWN, mark))
    elif dice < 0.8:
        pieces[n] = (UNKNOWN + text, np.hstack([mark, gap, ink]))
    else:
        pieces[n] = (text + UNKNOWN, np.hstack([ink, gap, mark]))


def close_up(text: str) -> str:
    """Return the text without the spaces that printers put before a danda or inside brackets."""
    return _CLOSING.sub("", text)


def join(pieces: list[Piece], rng: random.Random, scanned: bool) -> CleanLine:
    """Return words as one line, with a random width of space between them."""
    gap = CORE * rng.choices([0.14, 0.24, 0.36, 0.5, 0.8, 1.5], [1.5, 3, 4, 3, 1.5, 0.5])[0]
    columns, previous = [], " "
    for text, ink in pieces:
        # Digits and Latin letters stand apart within a word, so their word gaps are never tight.
        is_loose = text[0].isascii() or text[0].isdigit() or UNKNOWN in text or scanned
        least = 0.34 if text[0].isalpha() and not scanned else 0.42
        if text[0].isdigit() and previous[-1].isdigit():
            least = 0.5
        width = max(gap, least * CORE * is_loose) * rng.uniform(0.85, 1.15)
        columns += [np.zeros((HEIGHT, round(width)), np.uint8), ink]
        previous = text
    text = close_up(" ".join(text for text, _ in pieces))
    return CleanLine(to_printed(text), np.hstack(columns[1:]), scanned)
