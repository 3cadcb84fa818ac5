"""Find the texts that are one story: printed in several papers, or scanned twice."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from scipy import sparse

from core.search.keys import spelling, words_of

# Texts are compared by their runs of this many characters, of which a misread letter spoils few.
RUN = 8
# A story is a copy if another has this share of its runs, since each paper cuts and edits.
EDITED_COPY = 0.5
# Notices, tables and a paper's daily columns repeat their wording, so both texts must share this much.
EXACT_COPY = 0.8
# A text with fewer runs says too little to be an edited copy. A brief may be mostly stock phrases,
# so it is one only if the other has `EXACT_COPY` of its runs.
MIN_RUNS, BRIEF_RUNS = 80, 400
# Papers print an agency's story within this many days of each other.
MAX_DAYS_APART = 3
# Copies are looked for by this share of a text's runs. Any share over 1 - EDITED_COPY finds them all.
_RAREST = 0.6
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Printed:
    """A text, and where it was printed."""

    text: str
    is_story: bool
    title: str | None
    date: str | None
    # Names the scanned page. A page does not print one story twice.
    page: object


def group_copies(texts: Sequence[Printed]) -> list[list[int]]:
    """Return the indexes of each text and its copies, the fullest first, in the texts' order."""
    if not texts:
        return []
    runs = _runs_of([one.text for one in texts])
    sizes = np.array(list(map(len, runs)))
    candidates = _candidates(runs)
    groups: dict[int, list[int]] = {}
    for n in np.argsort(-sizes, kind="stable").tolist():
        shared = {
            m: len(np.intersect1d(runs[n], runs[m], assume_unique=True))
            for m in candidates[n]
            if m in groups and texts[n].page != texts[m].page
        }
        for fuller in sorted(shared, key=lambda m: (-shared[m], m)):
            is_exact = shared[fuller] >= EXACT_COPY * sizes[fuller]
            is_edited = (
                sizes[n] >= MIN_RUNS
                and _may_be_edited_copy(texts[n], texts[fuller])
                and shared[fuller] >= _share_needed(texts[n], texts[fuller], sizes[n]) * sizes[n]
            )
            if is_exact or is_edited:
                groups[fuller].append(n)
                break
        else:
            groups[n] = [n]
    return sorted(groups.values(), key=min)


def days_apart(one: str | None, other: str | None) -> float:
    """Return the days between two dates. A rough or unknown one is 0 from any day that it may be."""
    rough, exact = sorted((one or "", other or ""), key=len)
    if len(rough) < len("YYYY-MM-DD"):
        return 0 if exact.startswith(rough) else math.inf
    return abs((datetime.date.fromisoformat(rough) - datetime.date.fromisoformat(exact)).days)


def _runs_of(texts: Sequence[str]) -> list[np.ndarray]:
    """Return the hashes of each text's different runs of characters."""
    spelt, runs = cache(spelling), []
    for text in texts:
        letters = " ".join(map(spelt, words_of(text)))
        codes = np.frombuffer(letters.encode("utf-32-le"), np.uint32).astype(np.uint64)
        hashes = np.zeros(max(0, len(codes) - RUN + 1), np.uint64)
        for start in range(RUN):
            hashes = hashes * _HASH_FACTOR + codes[start : start + len(hashes)]
        runs.append(_different(hashes))
    return runs


def _different(values: np.ndarray) -> np.ndarray:
    """Return what `np.unique` does, which is several times slower for short arrays."""
    values = np.sort(values)
    return values[np.append(True, values[1:] != values[:-1])[: len(values)]]


def _candidates(runs: Sequence[np.ndarray]) -> list[list[int]]:
    """Return, for each text, those that may hold `EDITED_COPY` of its runs.

    Only a text's rarest runs are looked up. Few texts share those, so few pairs are ever counted.
    """
    _, columns, counts = np.unique(np.concatenate(runs), return_inverse=True, return_counts=True)
    every = np.split(columns, np.cumsum(list(map(len, runs)))[:-1])
    rarest = [own[np.argsort(counts[own])[: math.ceil(_RAREST * len(own))]] for own in every]
    shared = _table(rarest, len(counts)) @ _table(every, len(counts)).T
    found = []
    for own, rare, (start, end) in zip(every, rarest, pairwise(shared.indptr), strict=True):
        most = shared.data[start:end] + len(own) - len(rare)
        found.append(shared.indices[start:end][most >= EDITED_COPY * len(own)].tolist())
    return found


def _table(rows: Sequence[np.ndarray], width: int) -> sparse.csr_array:
    """Return a table with a 1 in the given columns of each row."""
    columns, starts = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    ones = np.ones(len(columns), np.int32)
    return sparse.csr_array((ones, columns, starts), (len(rows), width + 1))


def _share_needed(one: Printed, other: Printed, runs: int) -> float:
    is_one_issue = one.title and one.date and (one.title, one.date) == (other.title, other.date)
    return EXACT_COPY if is_one_issue or runs < BRIEF_RUNS else EDITED_COPY


def _may_be_edited_copy(one: Printed, other: Printed) -> bool:
    if not (one.is_story and other.is_story):
        return False
    most = 0 if one.title and one.title == other.title else MAX_DAYS_APART
    return days_apart(one.date, other.date) <= most
