"""Leaders: the rows of dots that lead the eye from one cell of a table to the next."""

import re
from dataclasses import replace

from core.document import Box, Word
from core.furniture.cutting import cut_words
from core.recognize.reader import ReadLine

# One full stop may end an abbreviation, and two hyphens may stand for a dash.
_LEADERS = re.compile(r"[.…](?: ?[.…])+|…|[._-]{3,}")


def is_leader(word: Word) -> bool:
    """Return whether a word is only a row of dots or dashes."""
    return bool(_LEADERS.fullmatch(word.text))


def has_leaders(read: ReadLine) -> bool:
    """Return whether a line has a row of dots or dashes anywhere."""
    return bool(_LEADERS.search(read.line.text))


def with_leaders_apart(read: ReadLine) -> ReadLine:
    """Return the line with each row of dots as one word, so that "rice....45" is three words."""
    words = list(read.line.words)
    for row in reversed(list(_LEADERS.finditer(read.line.text))):
        head, after = cut_words(words, row.end())
        before, dots = cut_words(head, row.start())
        # A word with no stored characters cannot be cut.
        if dots and is_leader(leader := _joined(dots)):
            words = [*before, leader, *after]
    return replace(read, line=replace(read.line, words=tuple(words)))


def _joined(dots: list[Word]) -> Word:
    """Return widely set dots, which are read as a word each, as one word."""
    return replace(
        dots[0],
        id=f"{dots[0].id}d",
        text="".join(word.text for word in dots),
        box=Box.around(word.box for word in dots),
        characters=tuple(character for word in dots for character in word.characters),
    )
