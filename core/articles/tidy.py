"""Before layout analysis: drop what is not text, and give drop caps and jump lines their place."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile

import regex

from core.articles.cues import JUMP
from core.articles.sheet import cover
from core.document import Box, Line
from core.recognize.reader import ReadLine
from core.segment.layout import Layout

_LETTER = regex.compile(r"[\p{L}\p{N}]")
_ONE_SYLLABLE = regex.compile(r"(?:\p{L}़?्)*\p{L}\p{M}*")
DROP_CAP_SIZE = 1.45
_EDGE_MARKS = "•#-*=.\"'"


def without_noise(lines: Sequence[ReadLine], layout: Layout) -> list[ReadLine]:
    return [line for line in lines if _is_text(line, layout)]


def in_picture(read: ReadLine, layout: Layout) -> bool:
    track = read.track
    return (
        cover(layout.picture, track.left, track.y - track.core, track.right, track.y + track.core)
        > 0.6
    )


def _is_text(read: ReadLine, layout: Layout) -> bool:
    found = _LETTER.findall(read.line.text)
    letters = len(found)
    # A rule of ticks or dots reads as one letter over and over.
    if len(set(found)) < (3 if letters > 12 else 2 if letters > 7 else 0):
        return False
    # A signboard in a photograph is no part of the story, but a headline printed over one is.
    if in_picture(read, layout):
        return letters >= 8 and read.confidence > 0.8
    return letters > 0 and read.confidence > (0.45 if letters < 3 else 0.2 if letters < 8 else 0.04)


def join_drop_caps(lines: Sequence[ReadLine]) -> list[ReadLine]:
    joined: dict[int, ReadLine] = dict(enumerate(lines))
    for n, cap in enumerate(lines):
        if not _ONE_SYLLABLE.fullmatch(cap.line.text):
            continue
        big = cap.track
        beside = [
            m
            for m, other in joined.items()
            if big.core > DROP_CAP_SIZE * other.track.core
            and -other.track.core < other.track.left - big.right < 2 * other.track.core
            and abs(other.track.ys[0] - big.y) < 0.5 * big.core + 0.9 * other.track.core
        ]
        if not beside:
            continue
        for m in beside:
            joined[m] = replace(joined[m], line=_without_lead(joined[m].line))
        first = min(beside, key=lambda m: joined[m].track.y)
        letter, (word, *rest) = cap.line.words[0], joined[first].line.words
        word = replace(
            word,
            text=letter.text + word.text,
            box=Box.around([letter.box, word.box]),
            alternatives=(),
            confidence=min(letter.confidence, word.confidence),
            characters=letter.characters + word.characters,
        )
        line = replace(
            joined[first].line,
            words=(word, *rest),
            box=Box.around([joined[first].line.box, word.box]),
        )
        joined[first] = replace(joined[first], line=line)
        for m in beside:
            joined[m] = replace(
                joined[m], track=joined[m].track.part(big.left, joined[m].track.right)
            )
        del joined[n]
    return list(joined.values())


def _without_lead(line: Line) -> Line:
    """The edge of a drop cap is read as a mark before the lines beside it."""
    words = [*dropwhile(lambda word: not _LETTER.search(word.text), line.words)] or [*line.words]
    if marks := len(words[0].text) - len(words[0].text.lstrip(_EDGE_MARKS) or words[0].text):
        first = words[0]
        words[0] = replace(first, text=first.text[marks:], characters=first.characters[marks:])
    return replace(line, words=tuple(words))


def split_off_jumps(lines: Sequence[ReadLine]) -> tuple[list[ReadLine], list[ReadLine]]:
    """The lines without their "continued on page 9", and those words as lines of their own."""
    text: list[ReadLine] = []
    jumps: list[ReadLine] = []
    for read in lines:
        line = read.line
        match = (
            JUMP.search(line.text) if any(key in line.text for key in ("पेज", "पृ", "अंदर")) else None
        )
        if not match:
            text.append(read)
            continue
        kept = len(line.text[: match.start()].split())
        for words, suffix, target in (
            (line.words[:kept], "", text),
            (line.words[kept:], "j", jumps),
        ):
            if words:
                part = replace(
                    line, id=line.id + suffix, words=words, box=Box.around(w.box for w in words)
                )
                target.append(replace(read, line=part))
    return text, jumps
