"""Match each word of a reading to the labelled line that it lies on, whatever it was read as."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from core.document import Page, Role, Word
from core.labels.page import Kind, LabelledLine, LabelledPage, PartRole

# A word's centre may lie this many line heights past either end of its line.
END_MARGIN = 0.3
# The words of a line fill at least this share of it. Less means that some of them were lost.
MIN_FILL = 0.5


@dataclass(frozen=True, eq=False)
class TrueLine:
    """A labelled line, with its place in the page's labels. `number` counts in reading order."""

    number: int
    item: int
    kind: Kind
    role: PartRole
    label: LabelledLine
    length: float


@dataclass(frozen=True)
class AlignedWord:
    """A word that lies on a labelled line. `x` and `width` are in the labels' pixels."""

    text: str
    line: TrueLine
    block_role: Role
    x: float
    width: float


class WordAlignment:
    """The words of one page, each on its labelled line. Words that lie on none are left out."""

    def __init__(self, labels: LabelledPage, page: Page) -> None:
        self.lines = true_lines(labels)
        self._blocks: dict[str, list[AlignedWord]] = {block.id: [] for block in page.blocks}
        self._width_read: defaultdict[TrueLine, float] = defaultdict(float)
        words = [(b, word) for b in page.blocks for line in b.lines for word in line.words]
        boxes = _scaled_boxes((word for _, word in words), page, labels)
        centres = (boxes[:, :2] + boxes[:, 2:]) / 2
        for (block, word), box, centre, number in zip(
            words, boxes, centres, nearest_lines(self.lines, centres), strict=True
        ):
            if number >= 0:
                line, width = self.lines[number], max(box[2] - box[0], 1)
                self._blocks[block.id].append(
                    AlignedWord(word.text, line, block.role, centre[0], width)
                )
                self._width_read[line] += width

    def words(self, block_ids: Iterable[str], role: Role | None = None) -> list[AlignedWord]:
        """Return the words of these blocks in order, or only of those that have this role."""
        words = (word for block_id in block_ids for word in self._blocks[block_id])
        return [word for word in words if role in (None, word.block_role)]

    def coverage(self, words: Iterable[AlignedWord]) -> dict[TrueLine, float]:
        """Return how much of each labelled line's length, in pixels, these words cover."""
        lengths: dict[TrueLine, float] = {}
        for word in words:
            line = word.line
            share = word.width / max(self._width_read[line], MIN_FILL * line.length)
            lengths[line] = lengths.get(line, 0.0) + share * line.length
        return lengths


def true_lines(labels: LabelledPage) -> list[TrueLine]:
    """Return the page's labelled lines in order."""
    lines: list[TrueLine] = []
    for index, item in enumerate(labels.items):
        for part in item.parts:
            for line in part.lines:
                xs = [x for x, _ in line.points]
                length = max(xs) - min(xs)
                lines.append(TrueLine(len(lines), index, item.kind, part.role, line, length))
    return lines


def _scaled_boxes(words: Iterable[Word], page: Page, labels: LabelledPage) -> np.ndarray:
    """Return the words' boxes in the labels' pixels, with the shape (words, 4)."""
    scale = np.tile([labels.width / page.width, labels.height / page.height], 2)
    return np.array([word.box for word in words], float).reshape(-1, 4) * scale


def nearest_lines(lines: list[TrueLine], centres: np.ndarray) -> np.ndarray:
    """Return the number of the line under each centre, or -1.

    Ignored lines and lettering in pictures may overlap real lines, so they get only what is left.
    """
    xs, ys = centres.T
    numbers = np.full(len(centres), -1)
    for is_second_choice in (False, True):
        distances = np.where(numbers < 0, np.inf, -np.inf)
        for line in lines:
            if is_second_choice != (line.kind == "ignore" or line.role == "other"):
                continue
            along, level = np.array(line.label.points).T
            height = max(line.label.height, 1)
            margin = END_MARGIN * height
            distance = np.abs(ys - np.interp(xs, along, level))
            is_beside = (xs >= along[0] - margin) & (xs <= along[-1] + margin)
            is_nearest = is_beside & (distance < np.minimum(height, distances))
            numbers[is_nearest], distances[is_nearest] = line.number, distance[is_nearest]
    return numbers
