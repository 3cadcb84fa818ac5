"""What is stored when a page that has corrections is read again."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from core.articles.text import with_text
from core.document import Box, Line, ReadPage
from core.review.corrections import Correction, Verdict, corrected

# Two readings' lines are one line if their boxes share this much of their union.
MIN_SAME_LINE_OVERLAP = 0.7


def keep_corrections(
    old: ReadPage, new: ReadPage, changes: Sequence[Correction], keep_layout: bool = False
) -> ReadPage:
    """Return the machine's reading to store, to which the corrections still apply.

    That is the new one, unless corrections or `keep_layout` need the old one's layout and ids.
    """
    if not keep_layout and all(isinstance(change, Verdict) for change in changes):
        return new
    words_now = {line.id: line.words for line in corrected(old, changes).page.lines}
    retyped = {line.id for line in old.page.lines if line.words != words_now[line.id]}
    return reread(old, new, retyped)


def reread(old: ReadPage, new: ReadPage, keep: Collection[str]) -> ReadPage:
    """Return the old layout and ids, with the new reading's words in all but the kept lines."""
    fresh = list(new.page.lines)
    if not fresh or new.page.rotation != old.page.rotation:
        return old
    boxes = np.array([line.box for line in fresh])

    def update(line: Line) -> Line:
        overlaps = _overlaps(line.box, boxes)
        if line.id in keep or overlaps.max() < MIN_SAME_LINE_OVERLAP:
            return line
        match = fresh[int(overlaps.argmax())]
        words = tuple(replace(word, id=f"{line.id}w{n}") for n, word in enumerate(match.words, 1))
        return replace(line, words=words, hyphenated=match.hyphenated)

    blocks = tuple(replace(b, lines=tuple(map(update, b.lines))) for b in old.page.blocks)
    page = replace(old.page, blocks=blocks, model=new.page.model)
    return with_text(page, old.articles, old.items)


def _overlaps(box: Box, others: np.ndarray) -> np.ndarray:
    """Return the intersection over union of the box with each of `others`, shaped (n, 4)."""
    sides = np.minimum(others[:, 2:], box[2:]) - np.maximum(others[:, :2], box[:2])
    shared = np.maximum(0, sides).prod(axis=1)
    areas = (others[:, 2:] - others[:, :2]).prod(axis=1)
    return shared / (areas + box.width * box.height - shared)
