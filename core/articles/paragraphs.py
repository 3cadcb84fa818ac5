"""Where paragraphs start, and which line-end hyphens only break a word."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.articles.line_table import LineTable
from core.document import Line
from core.languages import language_of
from core.languages.lexicon import LanguageModel

# In core heights: the least indent, and the least room that a paragraph's last line leaves.
INDENT, SHORT = 0.8, 1.5
# With no sentence mark, a line ends a paragraph only if it leaves this much more room than the next
# word needs: the first where an indent follows, and the second where none does.
SPARE_BEFORE_INDENT, SPARE = 2, 6


def paragraphed(lines: LineTable, stacks: Sequence[Sequence[int]]) -> list[tuple[Line, ...]]:
    """Return the lines of blocks that are read one after another, with their paragraphs marked."""
    numbers = [n for stack in stacks for n in stack]
    rooms = np.concatenate([_margins(lines, stack, -lines.right) for stack in stacks])
    indents = np.concatenate([_margins(lines, stack, lines.left) for stack in stacks])
    marked = []
    for place, n in enumerate(numbers):
        read = lines.lines[n]
        starts = not place or _starts_paragraph(
            lines, numbers[place - 1], n, rooms[place - 1], indents[place]
        )
        hyphenated = place + 1 < len(numbers) and breaks_word(
            read.line.words[-1].text,
            lines.lines[numbers[place + 1]].line.words[0].text,
            language_of(read.language).lexicon,
        )
        marked.append(replace(read.line, starts_paragraph=bool(starts), hyphenated=hyphenated))
    ends = np.cumsum([len(stack) for stack in stacks])
    return [tuple(marked[end - len(stack) : end]) for stack, end in zip(stacks, ends, strict=True)]


def _starts_paragraph(lines: LineTable, previous: int, n: int, room: float, indent: float) -> bool:
    """Say whether line `n` starts a paragraph. `room` is what the previous line leaves unfilled."""
    if lines.cues["ends_sentence"][previous]:
        return room > SHORT or indent > INDENT or lines.cues["bullet"][n]
    line = lines.lines[n].line
    next_word = line.words[0].box.width / line.box.width * lines.width[n] / lines.core[n]
    return room > next_word + (SPARE_BEFORE_INDENT if indent > INDENT else SPARE)


def _margins(lines: LineTable, stack: Sequence[int], side: np.ndarray) -> np.ndarray:
    """Return how far each line falls short of both its neighbours, which follow a picture's edge too."""
    edges = np.pad(side[stack], 1, mode="reflect")
    return (edges[1:-1] - np.maximum(edges[:-2], edges[2:])) / lines.core[stack]


def breaks_word(last: str, first: str, lexicon: LanguageModel) -> bool:
    """Say whether a line's last word and the next line's first are one word, broken by a hyphen."""
    head, tail = last[:-1].lower(), first.rstrip("।,.?!'\")").lower()
    if not last.endswith("-") or not head or not tail or head == tail or not head[0].isalpha():
        return False
    whole, half = lexicon.alone([head + tail, head])
    return bool(whole > half + lexicon.following([head], [tail])[0])
