"""Blocks of lines as columns of numbers, and how they lie to each other."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from core.articles.sheet import Sheet

NONE = -1


class Blocks:
    def __init__(self, sheet: Sheet, stacks: Sequence[Sequence[int]]) -> None:
        self.sheet, self.stacks = sheet, stacks
        self.count = np.array([len(stack) for stack in stacks])
        self._lines = np.concatenate(stacks)
        self._starts = self.count.cumsum() - self.count
        self.first, self.last = (
            self._lines[self._starts],
            self._lines[self._starts + self.count - 1],
        )
        self.left = np.minimum.reduceat(sheet.left[self._lines], self._starts)
        self.right = np.maximum.reduceat(sheet.right[self._lines], self._starts)
        self.width = self.right - self.left
        self.core = self.mean(sheet.core)
        self.top = sheet.y[self.first] - 0.5 * self.core
        self.bottom = sheet.y[self.last] + 0.5 * self.core
        self.size, self.weight, self.advance, self.paper = map(
            self.mean, (sheet.size, sheet.weight, sheet.advance, sheet.paper)
        )
        pitch = (sheet.y[self.last] - sheet.y[self.first]) / np.maximum(self.count - 1, 1)
        several = self.count > 1
        usual = (
            np.median(np.repeat((pitch / self.core)[several], self.count[several]))
            if several.any()
            else 2
        )
        self.leading = np.log(
            np.where(several, np.maximum(pitch / self.core, 1), usual) / max(usual, 1)
        )

    def __len__(self) -> int:
        return len(self.stacks)

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values[self._lines], self._starts)

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Over each block's lines, the longer counting for more."""
        return self.total(values * self.sheet.width) / self.total(self.sheet.width)

    @cached_property
    def boxes(self) -> np.ndarray:
        return np.column_stack([self.left, self.top, self.right, self.bottom])

    @cached_property
    def raggedness(self) -> np.ndarray:
        """For the left and the right edge, the share of lines that do not follow the one above."""
        shares = np.zeros((len(self), 2))
        for n in np.flatnonzero(self.count > 1).tolist():
            edges = np.array([self.sheet.left[self.stacks[n]], self.sheet.right[self.stacks[n]]])
            shares[n] = np.mean(np.abs(np.diff(edges)) > 0.6 * self.core[n], axis=1)
        return shares

    @cached_property
    def overlap(self) -> np.ndarray:
        """[a, b]: the width that the two blocks share, as a share of the narrower."""
        shared = np.minimum.outer(self.right, self.right) - np.maximum.outer(self.left, self.left)
        return shared / np.minimum.outer(self.width, self.width)

    @cached_property
    def drop(self) -> np.ndarray:
        """[a, b]: the distance from a down to b in body core heights; infinite unless b is under a."""
        gap = (self.top[None, :] - self.bottom[:, None]) / self.sheet.body
        under = (self.overlap > 0.25) & (gap > -1.2) & (self.top[None, :] > self.top[:, None] + 1)
        return np.where(under, gap, np.inf)

    @cached_property
    def stride(self) -> np.ndarray:
        """[a, b]: likewise from a rightwards to b."""
        gap = (self.left[None, :] - self.right[:, None]) / self.sheet.body
        level = np.minimum.outer(self.bottom, self.bottom) > np.maximum.outer(self.top, self.top)
        return np.where(
            level & (self.overlap < 0.25) & (self.left[None, :] > self.left[:, None]), gap, np.inf
        )


def nearest(
    distances: np.ndarray, among: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For each column, the row at the least distance (or NONE), and that distance."""
    if among is not None:
        distances = np.where(among[:, None], distances, np.inf)
    least = distances.min(axis=0)
    return np.where(np.isfinite(least), distances.argmin(axis=0), NONE), least


def pick(table: np.ndarray, index: np.ndarray) -> np.ndarray:
    """Rows of a table, with zeros for NONE."""
    return np.concatenate([table, np.zeros_like(table[:1])])[index]
