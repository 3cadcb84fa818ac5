"""A page's lines as columns of numbers, for the classifiers. Lengths are in working pixels."""

from collections.abc import Sequence

import numpy as np

from core.articles import cues
from core.preprocess.survey import weighted_median
from core.recognize.language import LanguageModel
from core.recognize.reader import ReadLine
from core.segment.layout import Layout
from core.segment.maps import STRIDE


class Sheet:
    def __init__(self, lines: Sequence[ReadLine], layout: Layout, language: LanguageModel) -> None:
        self.lines, self.layout, self.language = lines, layout, language
        self.texts = [line.line.text for line in lines]
        measures = [
            (
                t.left,
                t.right,
                t.y,
                t.ys[0],
                t.ys[-1],
                t.core,
                t.reversed,
                r.weight,
                r.paper,
                r.advance,
                r.confidence,
            )
            for r in lines
            for t in [r.track]
        ]
        (
            self.left,
            self.right,
            self.y,
            self.y_left,
            self.y_right,
            self.core,
            self.reversed,
            weight,
            paper,
            advance,
            self.confidence,
        ) = np.array(measures, float).T
        self.width = self.right - self.left
        self.cues = cues.line_cues(self.texts)
        self.firsts, self.lasts = cues.edge_words(self.texts)
        self.opens = cues.opens_sentence(language, self.firsts)
        # Prose sets the standard, however much small print the adverts hold.
        letters = self.width / self.core * self.confidence**2 * (1.02 - self.cues["latin"]) + 1e-6
        self.body = weighted_median(self.core, letters)
        self.size = np.log(self.core / self.body)
        weight, advance = np.log(weight + 0.01), np.log(advance + 0.01)
        self.weight = weight - weighted_median(weight, letters)
        self.advance = advance - weighted_median(advance, letters)
        self.paper = np.maximum(paper - weighted_median(paper, letters), -70) / 20

    def y_at(self, lines: np.ndarray, x: np.ndarray) -> np.ndarray:
        along = np.clip((x - self.left[lines]) / self.width[lines], 0, 1)
        return self.y_left[lines] + along * (self.y_right[lines] - self.y_left[lines])


def patch(plane: np.ndarray, left: float, top: float, right: float, bottom: float) -> np.ndarray:
    """The cells of a map under a box: always at least one."""
    rows, columns = plane.shape
    x, y = min(max(int(left / STRIDE), 0), columns - 1), min(max(int(top / STRIDE), 0), rows - 1)
    return plane[y : max(y, int(bottom / STRIDE)) + 1, x : max(x, int(right / STRIDE)) + 1]


def cover(plane: np.ndarray, left: float, top: float, right: float, bottom: float) -> float:
    cells = patch(plane, left, top, right, bottom)
    return int(cells.sum()) / cells.size / 255


def across(plane: np.ndarray, left: float, top: float, right: float, bottom: float) -> float:
    """How fully something runs from the left to the right of a box."""
    cells = patch(plane, left, top, right, bottom).max(axis=0)
    return int(cells.sum()) / cells.size / 255


def down(plane: np.ndarray, left: float, top: float, right: float, bottom: float) -> float:
    return across(plane.T, top, left, bottom, right)
