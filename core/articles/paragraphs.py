"""Where paragraphs start, and which line-end hyphens only break a word."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.articles.sheet import Sheet
from core.document import Line
from core.recognize.language import LanguageModel

# In core heights: the least indent, and the least room that a paragraph's last line leaves.
INDENT, SHORT = 0.8, 1.5


def paragraphed(sheet: Sheet, stacks: Sequence[Sequence[int]]) -> list[tuple[Line, ...]]:
    """The lines of blocks that are read one after another."""
    numbers = [n for stack in stacks for n in stack]
    rooms, indents = (
        np.concatenate([_margins(sheet, stack, side) for stack in stacks])
        for side in (-sheet.right, sheet.left)
    )
    lines = []
    for place, n in enumerate(numbers):
        line, starts = sheet.lines[n].line, place == 0
        if place:
            room = rooms[place - 1]
            if sheet.cues["ends"][numbers[place - 1]]:
                starts = room > SHORT or indents[place] > INDENT or sheet.cues["bullet"][n]
            else:
                # With no danda, only room enough for the next word shows that a paragraph has ended.
                next_word = (
                    line.words[0].box.width / line.box.width * sheet.width[n] / sheet.core[n]
                )
                starts = room > next_word + (2 if indents[place] > INDENT else 6)
        following = sheet.lines[numbers[place + 1]].line if place + 1 < len(numbers) else None
        hyphenated = following is not None and breaks_word(
            line.words[-1].text, following.words[0].text, sheet.language
        )
        lines.append(replace(line, starts_paragraph=bool(starts), hyphenated=hyphenated))
    ends = np.cumsum([len(stack) for stack in stacks])
    return [tuple(lines[end - len(stack) : end]) for stack, end in zip(stacks, ends, strict=True)]


def _margins(sheet: Sheet, stack: Sequence[int], side: np.ndarray) -> np.ndarray:
    """How far each line falls short of both its neighbours, which follow any wrap round a picture."""
    edges = np.pad(side[stack], 1, mode="reflect")
    return (edges[1:-1] - np.maximum(edges[:-2], edges[2:])) / sheet.core[stack]


def breaks_word(last: str, first: str, language: LanguageModel) -> bool:
    head, tail = last[:-1].lower(), first.rstrip("।,.?!'\")").lower()
    if not last.endswith("-") or not head or not tail or head == tail or not head[0].isalpha():
        return False
    whole, half = language.alone([head + tail, head])
    return bool(whole > half + language.following([head], [tail])[0])
