"""Where paragraphs start, and which line-end hyphens only break a word."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import regex

from core.articles.line_table import LineTable
from core.document import Box, Character, Choice, Line, Word
from core.languages import language_of
from core.languages.lexicon import LanguageModel

# In core heights: the least indent, and the least room that a paragraph's last line leaves.
INDENT, SHORT = 0.8, 1.5
# With no sentence mark, a line ends a paragraph only if it leaves this much more room than the next
# word needs: the first where an indent follows, and the second where none does.
SPARE_BEFORE_INDENT, SPARE = 2, 6
# In nats: a hyphen that was only a second reading is restored if the joined word wins by this much.
FAINT_HYPHEN_MARGIN = 3.0

# The letters on each side of a break, without quotation marks or the other parts of a compound.
_HEAD = regex.compile(r"(?<![\p{L}\p{M}\d])(\p{L}[\p{L}\p{M}]*)-$")
_TAIL = regex.compile(r"\p{L}[\p{L}\p{M}]*")


def paragraphed(lines: LineTable, stacks: Sequence[Sequence[int]]) -> list[tuple[Line, ...]]:
    """Return the lines of blocks that are read one after another, with their paragraphs marked."""
    numbers = [n for stack in stacks for n in stack]
    rooms = np.concatenate([_margins(lines, stack, -lines.right) for stack in stacks])
    indents = np.concatenate([_margins(lines, stack, lines.left) for stack in stacks])
    marked: list[Line] = []
    for place, n in enumerate(numbers):
        line = lines.lines[n].line
        starts = not place or (
            not marked[-1].hyphenated
            and _starts_paragraph(lines, numbers[place - 1], n, rooms[place - 1], indents[place])
        )
        if place + 1 < len(numbers):
            next_word = lines.lines[numbers[place + 1]].line.words[0].text
            line = with_break_marked(line, next_word, language_of(lines.languages[n]).lexicon)
        marked.append(replace(line, starts_paragraph=bool(starts)))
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


def with_break_marked(line: Line, next_word: str, lexicon: LanguageModel) -> Line:
    """Return the line, marked as hyphenated if its last word and the next line's first are one."""
    last = line.words[-1]
    if last.text.endswith("-"):
        return replace(line, hyphenated=_odds_of_one_word(last.text, next_word, lexicon) > 0)
    for choice in last.alternatives:
        if choice.text == f"{last.text}-" and choice.confidence:
            odds = _odds_of_one_word(choice.text, next_word, lexicon) + math.log(choice.confidence)
            if odds > FAINT_HYPHEN_MARGIN:
                words = (*line.words[:-1], _with_hyphen(last, choice.confidence))
                return replace(line, words=words, hyphenated=True)
    return line


def _odds_of_one_word(last: str, first: str, lexicon: LanguageModel) -> float:
    """Return the log odds that a word with a final hyphen and the next are one, and no compound."""
    head_match, tail_match = _HEAD.search(last), _TAIL.match(first)
    if not head_match or not tail_match:
        return -math.inf
    # A capital after small letters starts a word, as in anti-India.
    if head_match[1][-1].islower() and first[0].isupper():
        return -math.inf
    head, tail = head_match[1].lower(), tail_match[0].lower()
    # No printer carries one letter over, so that is the link of a name such as Tehreek-e-Insaf.
    if head == tail or (len(tail) == 1 and first[1:2] == "-"):
        return -math.inf
    whole, half = lexicon.alone([head + tail, head])
    return float(whole - half - lexicon.following([head], [tail])[0])


def _with_hyphen(word: Word, confidence: float) -> Word:
    """Return the word with a final hyphen. Its reading without one becomes an alternative."""
    box, text = word.box, f"{word.text}-"
    hyphen = Character("-", Box(box.right - 1, box.top, box.right, box.bottom), confidence)
    return replace(
        word,
        text=text,
        characters=(*word.characters, hyphen),
        alternatives=tuple(
            Choice(word.text, word.confidence) if choice.text == text else choice
            for choice in word.alternatives
        ),
    )
