"""A made-up page as the recogniser would give it: lines with places, and text with misreadings."""

import random

import numpy as np
import regex

from core.document import Band, Box, Line, Word
from core.recognize.reader import ReadLine
from core.segment.tracks import KNOTS, Track

# The core height of running text, in working pixels. Other lengths here are in those heights.
BODY = 9
# A character's mean width, in core heights.
ADVANCE = 0.58

_SYLLABLE = regex.compile(r"(?:\p{L}़?्)*.\p{M}*")
_NO_BOX, _NO_BAND = Box(0, 0, 0, 0), Band((), BODY)


class Sheet:
    """Collects the lines of a page that is `width` wide."""

    def __init__(self, width: float, rng: random.Random) -> None:
        self.width, self.rng = width, rng
        self.lines: list[ReadLine] = []

    @property
    def bottom(self) -> float:
        """The y of the lowest line."""
        return max(read.track.y for read in self.lines) / BODY

    def put(self, text: str, place: float, y: float, size: float = 1, harm: float = 0.04) -> None:
        """Add a line. `place` runs from 0, flush left, to 1, and `harm` is the chance of misreading."""
        self.put_at(text, place * (self.width - length_of(text, size)), y, size, harm)

    def put_at(self, text: str, left: float, y: float, size: float = 1, harm: float = 0.04) -> None:
        """Add a line that starts at `left`."""
        rng, right = self.rng, left + length_of(text, size)
        read = self._misread(text) if rng.random() < harm else self._well_read(text, harm)
        read = [(word, 0.1 * rng.random() if "\ufffd" in word else sure) for word, sure in read]
        if not read:
            return
        line_id = f"l{len(self.lines)}"
        words = tuple(
            Word(f"{line_id}w{n}", word, _NO_BOX, confidence)
            for n, (word, confidence) in enumerate(read)
        )
        ys = np.full(KNOTS, BODY * (y + rng.gauss(0, 0.06)))
        track = Track(BODY * left, BODY * right, ys, BODY * size * rng.uniform(0.93, 1.07))
        self.lines.append(ReadLine(Line(line_id, _NO_BOX, words, _NO_BAND), track))

    def put_logo(self, text: str, place: float, y: float, size: float, harm: float) -> None:
        """Add a name whose words may be traced apart, round an emblem, or lost."""
        rng, words = self.rng, text.split()
        if len(words) > 1 and rng.random() < 0.08:
            # An emblem that touches a word is read as part of it, and makes it doubtful.
            self.put(text.replace(" ", " \ufffd", 1), place, y, size, harm)
            return
        if len(words) < 2 or rng.random() > 0.3:
            emblem = rng.choice(["", "", "", "", "", "", " \ufffd", " @", " ०"])
            self.put(text.replace(" ", f"{emblem} ", 1), place, y, size, harm)
            return
        gap = size * rng.uniform(0.5, 2.8)
        left = place * (self.width - length_of(text, size) - gap * (len(words) - 1))
        for word in words:
            if rng.random() > harm / 4:
                self.put_at(word, left, y, size, 0.7 * harm)
            left += length_of(word, size) + gap

    def put_noise(self, y: float) -> None:
        """Add what a picture, an ornament or a rule is read as."""
        rng = self.rng
        scrap = rng.choice(
            [
                "1",
                "I",
                "II",
                "7",
                "8",
                "०",
                "V",
                "x",
                self._garbled("कककक"[: rng.randint(1, 4)], 1),
                self._garbled("aaaaa", 1),
            ]
        )
        self.put(scrap, rng.random(), y, rng.uniform(0.7, 4), 0)
        read = self.lines[-1]
        words = tuple(Word(w.id, w.text, w.box, rng.random() ** 3) for w in read.line.words)
        self.lines[-1] = ReadLine(Line(read.line.id, _NO_BOX, words, _NO_BAND), read.track)

    def _well_read(self, text: str, harm: float) -> list[tuple[str, float]]:
        """Return the words, of which some are doubted although they are right."""
        rng = self.rng
        return [
            (
                word,
                rng.uniform(0.15, 0.9)
                if rng.random() < 0.05 + 0.7 * harm
                else rng.uniform(0.88, 1),
            )
            for word in text.split()
        ]

    def _misread(self, text: str) -> list[tuple[str, float]]:
        """Return the words with one of the faults that real lines have."""
        rng, read = self.rng, self._well_read(text, 0.2)
        if not read:
            return []
        n, dice = rng.randrange(len(read)), rng.random()
        doubt = rng.uniform(0.5, 1) if rng.random() < 0.08 else 0.6 * rng.random() ** 2
        if dice < 0.4:
            read[n] = self._garbled(read[n][0], 0.1), doubt
        elif dice < 0.62:
            read = [(self._garbled(word, 0.5), 0.4 * rng.random() ** 3) for word, _ in read]
        elif dice < 0.74:
            # A first letter that touches an emblem is lost, and the rest may be read surely.
            first = "".join(_SYLLABLE.findall(read[0][0])[1:])
            read[0] = first, rng.choice([doubt, read[0][1]])
        elif dice < 0.8:
            read.pop(rng.choice([0, -1]))
        elif dice < 0.9:
            scrap = self._garbled("a" if text.isascii() else "क", 1), 0.4 * rng.random()
            read.insert(rng.choice([0, len(read)]), scrap)
        elif dice < 0.94 and len(read) > 1:
            read[:2] = [(read[0][0] + read[1][0], rng.random())]
        else:
            return []
        return [(word, confidence) for word, confidence in read if word]

    def _garbled(self, word: str, share: float) -> str:
        """Return a word with at least one syllable changed, and about this share of the others."""
        rng, syllables = self.rng, _SYLLABLE.findall(word)
        chosen = rng.randrange(len(syllables))
        for n, old in enumerate(syllables):
            if n != chosen and rng.random() > share:
                continue
            if old.isdecimal():
                syllables[n] = rng.choice("0123456789")
            elif old.isascii():
                syllables[n] = rng.choice("IlTnrcoeHEsa")
            else:
                sign = rng.choice([old[1:], old[1:], "", "ा", "ि", "े"])
                syllables[n] = rng.choice("कखगघचजटडतदधनपबभमयरलवसह") + sign
        return "".join(syllables)


def length_of(text: str, size: float) -> float:
    """Return the width of a text, in core heights of running text."""
    return len(text) * ADVANCE * size
