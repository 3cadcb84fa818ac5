"""Join each drop cap, which is read as a line of its own, to the word that it begins."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile

import regex

from core.document import Box, Line
from core.recognize.reader import ReadLine
from core.segment.tracks import Track

# A drop cap's core is at least this many times as tall as that of the text beside it.
MIN_SIZE_RATIO = 1.45
_LETTER = regex.compile(r"[\p{L}\p{N}]")
_ONE_SYLLABLE = regex.compile(r"(?:\p{L}़?्)*\p{L}\p{M}*")
# What the edge of a drop cap is read as, at the start of the lines beside it.
_EDGE_MARKS = "•#-*=.\"'\ufffd"


def join_drop_caps(lines: Sequence[ReadLine]) -> list[ReadLine]:
    """Return the lines with every drop cap moved into the first line beside it."""
    joined = dict(enumerate(lines))
    for cap_index, cap in enumerate(lines):
        if not _ONE_SYLLABLE.fullmatch(cap.line.text):
            continue
        beside = [n for n, other in joined.items() if _is_beside(cap.track, other.track)]
        if not beside:
            continue
        first = min(beside, key=lambda n: joined[n].track.y)
        for n in beside:
            line = _without_edge_marks(joined[n].line)
            if n == first:
                line = _with_initial(line, cap.line)
            track = joined[n].track.part(cap.track.left, joined[n].track.right)
            joined[n] = replace(joined[n], line=line, track=track)
        del joined[cap_index]
    return list(joined.values())


def _is_beside(cap: Track, text: Track) -> bool:
    return (
        cap.core > MIN_SIZE_RATIO * text.core
        and -text.core < text.left - cap.right < 2 * text.core
        and abs(text.ys[0] - cap.y) < 0.5 * cap.core + 0.9 * text.core
    )


def _with_initial(line: Line, cap: Line) -> Line:
    initial, (word, *rest) = cap.words[0], line.words
    word = replace(
        word,
        text=initial.text + word.text,
        box=Box.around([initial.box, word.box]),
        alternatives=(),
        confidence=min(initial.confidence, word.confidence),
        characters=initial.characters + word.characters,
    )
    return replace(line, words=(word, *rest), box=Box.around([line.box, word.box]))


def _without_edge_marks(line: Line) -> Line:
    first, *rest = [
        *dropwhile(lambda word: not _LETTER.search(word.text), line.words)
    ] or line.words
    if marks := len(first.text) - len(first.text.lstrip(_EDGE_MARKS) or first.text):
        first = replace(first, text=first.text[marks:], characters=first.characters[marks:])
    return replace(line, words=(first, *rest))
