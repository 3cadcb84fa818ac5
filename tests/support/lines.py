"""Read lines made from text and a position, for rules that need no image."""

import numpy as np

from core.document import Band, Box, Character, Line, Word
from core.recognize.reader import ReadLine
from core.segment.tracks import KNOTS, Track


def read_line(text, left=0, y=20, core=10, confidence=0.99):
    """Return a line whose characters are each half a core wide. Working and page pixels are the same."""
    name, step, words, x = f"l{left}.{y}", core // 2, [], left
    for n, word in enumerate(text.split(" ")):
        characters = tuple(
            Character(letter, Box(x + m * step, y - core, x + (m + 1) * step, y + core), confidence)
            for m, letter in enumerate(word)
        )
        if word:
            box = Box.around(character.box for character in characters)
            words.append(Word(f"{name}w{n}", word, box, confidence, characters))
        x += (len(word) + 1) * step
    box = Box.around(word.box for word in words)
    line = Line(name, box, tuple(words), Band(((box.left, y), (box.right, y)), core))
    track = Track(box.left, box.right, np.full(KNOTS, float(y)), core)
    return ReadLine(line, track, 0.15, 250, 0.7, confidence)
