from itertools import groupby

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core import runs

PAIRS = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=12)


def columns(pairs):
    return np.array(pairs, int).reshape(-1, 2).T


@given(PAIRS)
def test_ranges_are_listed_one_after_another(pairs):
    owners, numbers = runs.pairs_in_ranges(*columns(pairs))
    assert list(zip(numbers, owners, strict=True)) == [
        (number, n) for n, pair in enumerate(pairs) for number in range(*pair)
    ]


@given(PAIRS)
def test_each_run_has_its_ranks_and_its_first_best_row(pairs):
    owners, scores = columns(sorted(pairs, key=lambda pair: pair[0]))
    groups = [list(rows) for _, rows in groupby(range(len(owners)), owners.__getitem__)]
    assert runs.rank_in_run(owners).tolist() == [n for rows in groups for n in range(len(rows))]
    assert runs.best_of_each(owners, scores).tolist() == [
        max(rows, key=scores.__getitem__) for rows in groups
    ]
