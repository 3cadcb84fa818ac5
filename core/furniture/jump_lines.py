"""Take the pointers to other pages out of a page's lines, so that none is part of a story's text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.document import Block, Box, Role
from core.furniture.cutting import cut_words, part_of_line
from core.furniture.pointers import Direction, Pointer, find_pointer, lines_with_keywords
from core.recognize.reader import ReadLine

# The next line of a paragraph is at most this many core heights lower.
MAX_LINE_PITCH = 3.2
# A pointer's type is about the size of its story's.
MAX_SIZE_RATIO = 1.6
# What is left of a pointer that runs over into another line has at most this many words.
MAX_POINTER_WORDS = 6


@dataclass(frozen=True)
class Jump:
    """A pointer as it is printed: one line, or two where it runs over the end of a line."""

    lines: tuple[ReadLine, ...]
    direction: Direction

    @property
    def block(self) -> Block:
        """The pointer as a block, which has no id yet."""
        lines = tuple(read.line for read in self.lines)
        return Block("", Role.JUMP, Box.around(line.box for line in lines), lines)


def split_off_jumps(lines: Sequence[ReadLine]) -> tuple[list[ReadLine], list[Jump]]:
    """Return the lines without their pointers, in the order given, and the pointers."""
    remaining: dict[int, ReadLine] = dict(enumerate(lines))
    places = np.array([(t.left, t.right, t.y, t.core) for t in (read.track for read in lines)])
    jumps = []
    for n in lines_with_keywords([read.line.text for read in lines]):
        for run in _runs_through(n, places):
            if not all(m in remaining for m in run):
                continue
            pointer = _pointer_in([remaining[m] for m in run], run.index(n))
            if pointer and (taken := _take_out(pointer, run, remaining)):
                jumps.append(Jump(taken, pointer.direction))
                break
    return [remaining[n] for n in sorted(remaining)], jumps


def _runs_through(n: int, places: np.ndarray) -> list[list[int]]:
    """Return line `n` with the line above it, with the line below it, and alone."""
    lefts, rights, ys, cores = places.T
    alike = np.maximum(cores, cores[n]) < MAX_SIZE_RATIO * np.minimum(cores, cores[n])
    overlapping = alike & (lefts < rights[n]) & (rights > lefts[n])
    runs = []
    for side in (-1, 1):
        distances = side * (ys - ys[n]) / np.maximum(cores, cores[n])
        near = np.flatnonzero(overlapping & (distances > 1) & (distances < MAX_LINE_PITCH))
        if len(near):
            runs.append([n, int(near[distances[near].argmin()])][::side])
    return [*runs, [n]]


def _pointer_in(run: Sequence[ReadLine], own: int) -> Pointer | None:
    """Return a pointer that lies at least partly in line `own` of a run of one or two lines."""
    texts = [read.line.text for read in run]
    if len(run) == 1:
        return find_pointer(texts[0])
    if len(run[1].line.words) > MAX_POINTER_WORDS:
        return None
    pointer = find_pointer(" ".join(texts))
    if pointer is None or pointer.end < len(" ".join(texts)):
        return None
    in_upper = any(map(str.isalpha, texts[0][pointer.start :]))
    # The upper line's own pointer does not take in the line beneath it.
    if in_upper and (upper := find_pointer(texts[0])) and upper.direction is Direction.BACK:
        return None
    return pointer if own == 1 or in_upper else None


def _take_out(
    pointer: Pointer, run: list[int], remaining: dict[int, ReadLine]
) -> tuple[ReadLine, ...]:
    """Remove the pointer's words from the lines of `remaining` that `run` names, and return them.

    Nothing is returned for a pointer that is the end of a word that cannot be cut.
    """
    taken, offset = [], 0
    for n in run:
        read = remaining[n]
        head, after = cut_words(read.line.words, pointer.end - offset)
        before, inside = cut_words(head, pointer.start - offset)
        offset += len(read.line.text) + 1
        if not inside:
            continue
        if before or after:
            remaining[n] = part_of_line(read, before or after, "")
            taken.append(part_of_line(read, inside, "j"))
        else:
            taken.append(remaining.pop(n))
    return tuple(taken)
