"""New text for a line, which keeps its words' boxes and ids."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate, count, pairwise

import numpy as np

from core.articles.text import with_text
from core.document import Box, Line, ReadPage, Word

# Two readings' lines are one line if their boxes share this much of their union.
MIN_SAME_LINE_OVERLAP = 0.7


def retyped(line: Line, text: str, mark: str, word: int | None = None) -> Line:
    """Replace the whole line, or only the word at an index. `mark` makes new ids unique."""
    new_ids = (f"{line.id}{mark}w{n}" for n in count(1))
    old, texts = line.words, text.split()
    if word is not None:
        edits = [(old[word : word + 1], texts)]
    else:
        matcher = SequenceMatcher(None, [w.text for w in old], texts, autojunk=False)
        edits = [(old[a:b], texts[c:d]) for _, a, b, c, d in matcher.get_opcodes()]
    words = [] if word is None else list(old[:word])
    used = len(words)
    for before, after in edits:
        used += len(before)
        if len(before) == len(after):
            boxes = [w.box for w in before]
        elif before:
            boxes = _divide_box(Box.around(w.box for w in before), after)
        else:
            left = words[-1].box.right if words else line.box.left
            right = old[used].box.left if used < len(old) else line.box.right
            boxes = _divide_box(line.box._replace(left=min(left, right - 1), right=right), after)
        for n, (new, box) in enumerate(zip(after, boxes, strict=True)):
            same = n < len(before) and before[n].text == new
            word_id = before[n].id if n < len(before) else next(new_ids)
            words.append(
                Word(word_id, new, box, 1.0, before[n].characters if same else (), corrected=True)
            )
    words += old[used:]
    return replace(
        line,
        words=tuple(words),
        hyphenated=line.hyphenated and bool(words) and words[-1].text.endswith("-"),
    )


def _divide_box(box: Box, texts: Sequence[str]) -> list[Box]:
    """Return a part of the box for each text, as wide as its share of the letters."""
    ends = list(accumulate((len(text) for text in texts), initial=0))
    edges = [max(0, box.left + box.width * end // max(ends[-1], 1)) for end in ends]
    return [box._replace(left=left, right=max(right, left + 1)) for left, right in pairwise(edges)]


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
