"""Find the texts that are one story: printed in several papers, or scanned twice."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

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
            is_edited = (
                sizes[n] >= MIN_RUNS
                and _may_be_edited_copy(texts[n], texts[fuller])
                and shared[n, fuller] >= _share_needed(texts[n], texts[fuller], sizes[n]) * sizes[n]
            )
            if (is_exact or is_edited) and texts[n].page != texts[fuller].page:
                groups[fuller].append(n)
                break
        else:
            groups[n] = [n]
    return sorted(groups.values(), key=min)


def _shared_runs(texts: Sequence[str]) -> np.ndarray:
    """Return how many different runs of characters each pair of texts shares."""
    spelt, runs = cache(spelling), []
    for text in texts:
        letters = " ".join(map(spelt, words_of(text)))
        own = {hash(letters[n : n + RUN]) for n in range(len(letters) - RUN + 1)}
        runs.append(np.fromiter(own, np.int64))
    different, columns = np.unique(np.concatenate(runs), return_inverse=True)
    rows = np.repeat(np.arange(len(texts)), list(map(len, runs)))
    held = sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(texts), len(different) + 1))
    return (held @ held.T).toarray()


def _share_needed(one: Printed, other: Printed, runs: int) -> float:
    is_one_issue = one.title and one.date and (one.title, one.date) == (other.title, other.date)
    return EXACT_COPY if is_one_issue or runs < BRIEF_RUNS else EDITED_COPY


def _may_be_edited_copy(one: Printed, other: Printed) -> bool:
    if not (one.is_story and other.is_story):
        return False
    rough, exact = sorted((one.date or "", other.date or ""), key=len)
    if len(rough) < len("YYYY-MM-DD"):
        return exact.startswith(rough)
    apart = abs((datetime.date.fromisoformat(rough) - datetime.date.fromisoformat(exact)).days)
    return apart <= (0 if one.title and one.title == other.title else MAX_DAYS_APART)
