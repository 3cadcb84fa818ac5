"""Arithmetic on arrays whose rows come in runs, such as the frames of each word of a page."""

import numpy as np


def begins_run(owners: np.ndarray) -> np.ndarray:
    """Return whether each row has another owner than the row before it."""
    begins = np.ones(len(owners), bool)
    np.not_equal(owners[1:], owners[:-1], out=begins[1:])
    return begins


def rank_in_run(owners: np.ndarray) -> np.ndarray:
    """Return each row's place, from 0, among the rows of its owner. The owners are sorted."""
    rows = np.arange(len(owners))
    return rows - np.maximum.accumulate(rows * begins_run(owners))


def best_first(owners: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return the rows in order of their owners, and those of one owner by falling score."""
    return np.lexsort((-scores, owners))


def best_of_each(owners: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return the first row with the highest score in each run of one owner."""
    begins = begins_run(owners)
    highest = np.maximum.reduceat(scores, np.flatnonzero(begins))
    rows = np.flatnonzero(scores == highest[begins.cumsum() - 1])
    return rows[begins_run(owners[rows])]


def pairs_in_ranges(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return every n and m for which m is in `range(starts[n], ends[n])`, in that order.

    For example, the starts 2 and 7 with the ends 4 and 8 give [0, 0, 1] and [2, 3, 7].
    """
    lengths = np.maximum(ends - starts, 0)
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts + lengths - lengths.cumsum())[owners]


def preceding(values: np.ndarray, before_first: float = 0) -> np.ndarray:
    """Return for each row the value of the row before it."""
    moved = np.empty_like(values)
    moved[:1], moved[1:] = before_first, values[:-1]
    return moved


def succeeding(values: np.ndarray, after_last: float = 0) -> np.ndarray:
    """Return for each row the value of the row after it."""
    return preceding(values[::-1], after_last)[::-1]
