from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.document import Box, Role
from store.readings.columns import from_columns, pack, to_columns, unpack


@dataclass(frozen=True)
class Before:
    text: str
    dropped: int
    size: float


@dataclass(frozen=True)
class After:
    size: float
    added: int = 7
    text: str = ""


@dataclass(frozen=True)
class Mixed:
    text: str
    number: int
    share: float
    box: Box
    pairs: tuple[tuple[str, bool], ...]
    role: Role | None


def repacked(values, kind, as_kind=None):
    return from_columns(unpack(pack(to_columns(values, kind))), as_kind or kind, len(values))


def test_fields_are_unpacked_by_name_whatever_is_added_dropped_or_moved():
    assert repacked([Before("एक", 1, 0.5)], Before, After) == [After(0.5, 7, "एक")]


def test_a_new_field_with_no_default_is_an_error_and_takes_no_other_value():
    with pytest.raises(KeyError, match="dropped"):
        repacked([After(0.5)], After, Before)


NUMBERS = st.integers(-(2**40), 2**40)
SHARES = st.floats(allow_nan=False) | st.integers(0, 1000).map(lambda n: n / 1000)
BOXES = st.builds(Box, NUMBERS, NUMBERS, NUMBERS, NUMBERS)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.builds(Mixed, number=NUMBERS, share=SHARES, box=BOXES), max_size=5))
def test_any_values_come_back_the_same(values):
    assert repacked(values, Mixed) == values


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64])
def test_arrays_keep_their_shapes_and_types(dtype):
    arrays = [(np.arange(6).reshape(2, 3) * 1.1).astype(dtype), np.zeros(0, dtype)]
    for before, after in zip(arrays, repacked(arrays, np.ndarray), strict=True):
        np.testing.assert_array_equal(before, after, strict=True)
