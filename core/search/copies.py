"""Find the texts that are one story: printed in several papers, or scanned twice."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from core.search.keys import word_key, words_of

# Texts are compared by their runs of this many words.
RUN = 3
# A story is a copy if another has this share of its runs, since each paper cuts and edits.
EDITED_COPY = 0.5
# Notices, tables and a paper's daily columns repeat their wording, so both texts must share this much.
EXACT_COPY = 0.8
# A text with fewer runs says too little to be an edited copy.
MIN_RUNS = 15
# Papers print an agency's story within this many days of each other.
MAX_DAYS_APART = 3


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
    shared = _shared_runs([one.text for one in texts])
    sizes = shared.diagonal()
    groups: dict[int, list[int]] = {}
    for n in np.argsort(-sizes, kind="stable").tolist():
        alike = np.flatnonzero((shared[n] > 0) & (shared[n] >= EDITED_COPY * sizes[n])).tolist()
        for fuller in sorted((m for m in alike if m in groups), key=lambda m: -shared[n, m]):
            is_exact = shared[n, fuller] >= EXACT_COPY * sizes[fuller]
            is_edited = sizes[n] >= MIN_RUNS and _may_be_edited_copy(texts[n], texts[fuller])
            if (is_exact or is_edited) and texts[n].page != texts[fuller].page:
                groups[fuller].append(n)
                break
        else:
            groups[n] = [n]
    return sorted(groups.values(), key=min)


def _shared_runs(texts: Sequence[str]) -> np.ndarray:
    """Return how many different runs of words each pair of texts shares."""
    numbers: dict[tuple[str, ...], int] = {}
    rows, columns = [], []
    for row, text in enumerate(texts):
        keys = list(map(word_key, words_of(text)))
        runs = {tuple(keys[n : n + RUN]) for n in range(len(keys) - RUN + 1)}
        columns += [numbers.setdefault(run, len(numbers)) for run in runs]
        rows += [row] * len(runs)
    held = sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(texts), len(numbers) + 1))
    return (held @ held.T).toarray()


def _may_be_edited_copy(one: Printed, other: Printed) -> bool:
    if not (one.is_story and other.is_story):
        return False
    days = [
        datetime.date.fromisoformat(p.date) for p in (one, other) if p.date and len(p.date) == 10
    ]
    apart = abs((days[0] - days[1]).days) if len(days) == 2 else 0
    return apart <= (0 if one.title and one.title == other.title else MAX_DAYS_APART)
