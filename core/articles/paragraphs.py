"""Where paragraphs start, and which line-end hyphens only break a word."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import regex

from core.articles.line_table import LineTable
from core.document import Box, Character, Choice, Line, Word
from core.languages import language_of
from core.languages.lexicon import LanguageModel, word_keys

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

# Stacks of lines, by their indexes, that are read one after another.
Passage = Sequence[Sequence[int]]


class _Break(NamedTuple):
    """A hyphen at the end of a line, with the letters before and after it in lower case."""

    line: int
    head: str
    tail: str
    # The confidence of a hyphen that was only a second reading, or None for one that was read.
    faint: float | None


def paragraphed(lines: LineTable, passages: Sequence[Passage]) -> dict[int, Line]:
    """Return the passages' lines by their indexes, with paragraphs and broken words marked."""
    stacks = [stack for passage in passages for stack in passage]
    order = np.array([n for stack in stacks for n in stack], int)
    opens_stack = np.isin(order, [stack[0] for stack in stacks])
    opens_passage = np.isin(order, [passage[0][0] for passage in passages])
    marked = {n: lines.lines[n].line for n in order.tolist()}
    places = np.flatnonzero(~opens_passage)
    earlier, later = order[places - 1], order[places]
    marked |= _with_breaks_marked(lines, earlier.tolist(), later.tolist())
    rooms = _margins(lines, order, opens_stack, -lines.right)[places - 1]
    indents = _margins(lines, order, opens_stack, lines.left)[places]
    starts = opens_passage.copy()
    starts[places] = _starts_paragraph(lines, earlier, later, rooms, indents)
    starts[places] &= np.array([not marked[n].hyphenated for n in earlier.tolist()], bool)
    for n, is_start in zip(order.tolist(), starts.tolist(), strict=True):
        if marked[n].starts_paragraph != is_start:
            marked[n] = replace(marked[n], starts_paragraph=is_start)
    return marked


def _starts_paragraph(
    lines: LineTable, earlier: np.ndarray, later: np.ndarray, rooms: np.ndarray, indents: np.ndarray
) -> np.ndarray:
    """Say whether each later line starts a paragraph. `rooms` are what the earlier leave unfilled."""
    own = [lines.lines[n].line for n in later.tolist()]
    first_shares = np.array([line.words[0].box.width / max(line.box.width, 1) for line in own])
    first_words = first_shares * lines.width[later] / lines.core[later]
    return np.where(
        lines.cues["ends_sentence"][earlier] > 0,
        (rooms > SHORT) | (indents > INDENT) | (lines.cues["bullet"][later] > 0),
        rooms > first_words + np.where(indents > INDENT, SPARE_BEFORE_INDENT, SPARE),
    )


def _margins(
    lines: LineTable, order: np.ndarray, opens_stack: np.ndarray, side: np.ndarray
) -> np.ndarray:
    """Return how far each line falls short of its neighbours in its stack, in core heights.

    Only the neighbours count, since the edge of a column may follow that of a picture.
    """
    edges = side[order]
    above = np.where(opens_stack, -np.inf, np.roll(edges, 1))
    below = np.where(np.roll(opens_stack, -1), -np.inf, np.roll(edges, -1))
    neighbours = np.maximum(above, below)
    return np.where(neighbours > -np.inf, edges - neighbours, 0) / lines.core[order]


def _with_breaks_marked(lines: LineTable, earlier: list[int], later: list[int]) -> dict[int, Line]:
    """Return the earlier lines whose last word runs on into the later line, marked as hyphenated."""
    breaks: defaultdict[str, list[_Break]] = defaultdict(list)
    for n, following in zip(earlier, later, strict=True):
        last = lines.lines[n].line.words[-1]
        if (last.alternatives or last.text[-1] == "-") and (
            found := _possible_break(n, last, lines.lines[following].line.words[0].text)
        ):
            breaks[lines.languages[n]].append(found)
    marked = {}
    for code, own in breaks.items():
        numbers, heads, tails, faint = zip(*own, strict=True)
        odds = _odds_of_one_word(heads, tails, language_of(code).lexicon).tolist()
        for n, log_odds, confidence in zip(numbers, odds, faint, strict=True):
            line = lines.lines[n].line
            if confidence is None and log_odds > 0:
                marked[n] = replace(line, hyphenated=True)
            elif confidence and log_odds + math.log(confidence) > FAINT_HYPHEN_MARGIN:
                words = (*line.words[:-1], _with_hyphen(line.words[-1], confidence))
                marked[n] = replace(line, words=words, hyphenated=True)
    return marked


def _possible_break(line: int, last: Word, first: str) -> _Break | None:
    """Return the break between a line's last word and the next line's first, if they may be one."""
    text, faint = last.text, None
    if not text.endswith("-"):
        text += "-"
        faint = next((c.confidence for c in last.alternatives if c.text == text), None)
        if not faint:
            return None
    head_match, tail_match = _HEAD.search(text), _TAIL.match(first)
    # A capital after small letters starts a word, as in anti-India.
    if not head_match or not tail_match or (head_match[1][-1].islower() and first[0].isupper()):
        return None
    head, tail = head_match[1].lower(), tail_match[0].lower()
    # No printer carries one letter over, so that is the link of a name such as Tehreek-e-Insaf.
    if head == tail or (len(tail) == 1 and first[1:2] == "-"):
        return None
    return _Break(line, head, tail, faint)


def _odds_of_one_word(
    heads: Sequence[str], tails: Sequence[str], lexicon: LanguageModel
) -> np.ndarray:
    """Return the log odds that each head and tail are one word, and no compound."""
    wholes = [head + tail for head, tail in zip(heads, tails, strict=True)]
    whole, head, tail = lexicon.alone([*wholes, *heads, *tails]).reshape(3, -1)
    return whole - head - lexicon.following_keys(word_keys(heads), word_keys(tails), tail)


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
