"""Pack many objects of one type as a column of values for each field.

Like values side by side compress to a fraction of their size, and each column is decompressed only
when it is read. Columns are stored under their fields' names. A field that was added since takes
its default, and one that was removed is ignored. Changing a field's name or type needs a migration.
"""

import dataclasses
import inspect
import math
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from typing import Any, get_args, get_origin, get_type_hints

import msgspec
import numpy as np
import zstandard
from msgspec.msgpack import Ext

from core.document import Box

# One column, or a dict of columns by name. A column is an array of numbers, a list of texts, or
# the bytes of MessagePack for values of any other type. After `unpack` it is still compressed.
Columns = Any

# Decimal and binary fractions are stored as whole numbers, if one of these factors makes them so.
_FACTORS = (1, 8, 10, 100, 1000, 1024)
# Higher levels of zstd take much longer, and save little.
_LEVEL = 5
# The code of a stored column says how it is encoded.
_NUMBERS, _TEXTS, _BYTES = 1, 2, 3


class _Numbers(msgspec.Struct, omit_defaults=True):
    """A column of numbers, each stored as 64 bits, of which the high bytes that are all 0 are left out."""

    # The lowest byte of every number, then the next byte of every number, and so on, each compressed.
    planes: list[bytes]
    # What the numbers were multiplied by to make them whole. With 0, the bytes are of 64-bit floats.
    factor: int = 1
    # Each is stored as its difference from this or, with None, from the number before it.
    base: int | None = None


class _Texts(msgspec.Struct):
    """Texts as their lengths, and each letter's place in an alphabet, which mostly takes one byte."""

    alphabet: str
    lengths: _Numbers
    letters: _Numbers


def to_columns(values: Sequence[Any], kind: Any) -> Columns:  # noqa: ANN401
    """Return the columns of values whose type is `kind`. A tuple has `counts` and `items`."""
    if not values:
        return {}
    if kind in (bool, int, float):
        return np.array(values, kind)
    if kind is str:
        return list(values)
    if kind is Box:
        return box_columns(np.fromiter(chain.from_iterable(values), int).reshape(-1, 4))
    if kind is np.ndarray:
        return {
            "dtype": [array.dtype.str for array in values],
            "shape": to_columns([array.shape for array in values], tuple[int, ...]),
            "values": np.concatenate([array.ravel() for array in values]),
        }
    if get_origin(kind) is tuple and (parts := get_args(kind))[-1] is ...:
        items = to_columns(list(chain.from_iterable(values)), parts[0])
        return {"counts": np.fromiter(map(len, values), int), "items": items}
    if get_origin(kind) is tuple:
        places = zip(zip(*values, strict=True), get_args(kind), strict=True)
        return {str(n): to_columns(*place) for n, place in enumerate(places)}
    if fields := _fields_of(kind):
        return {
            name: to_columns(list(map(attrgetter(name), values)), field.annotation)
            for name, field in fields.items()
        }
    return msgspec.msgpack.encode(values)


def box_columns(boxes: np.ndarray) -> Columns:
    """Return the columns of (N, 4) boxes. Each is placed by its gap from the one before it."""
    left, top, right, bottom = boxes.T
    gap = left - np.concatenate([[0], right[:-1]])
    return {"gap": gap, "width": right - left, "top": top, "height": bottom - top}


def from_columns(columns: Columns, kind: Any, count: int) -> list[Any]:  # noqa: ANN401
    """Return the `count` values in unpacked columns. A list in a column's place is taken as it is."""
    if isinstance(columns, list):
        return columns
    if not count:
        return []
    if kind in (bool, int, float):
        return list(numbers(columns).astype(kind).tolist())
    if kind is str:
        return _unpack_texts(msgspec.msgpack.decode(columns.data, type=_Texts))
    if kind is Box:
        gap, width, top, height = (numbers(columns[n]) for n in ("gap", "width", "top", "height"))
        right = np.cumsum(gap + width)
        edges = (edge.tolist() for edge in (right - width, top, right, top + height))
        return list(map(Box._make, zip(*edges, strict=True)))
    if kind is np.ndarray:
        return _arrays(columns, count)
    if get_origin(kind) is tuple and (parts := get_args(kind))[-1] is ...:
        counts = numbers(columns["counts"]).tolist()
        return in_runs(tuple(from_columns(columns["items"], parts[0], sum(counts))), counts)
    if get_origin(kind) is tuple:
        places = (from_columns(columns[str(n)], k, count) for n, k in enumerate(get_args(kind)))
        return list(zip(*places, strict=True))
    if fields := _fields_of(kind):
        arguments = [
            [field.default] * count
            if name not in columns and field.default is not field.empty
            else from_columns(columns[name], field.annotation, count)
            for name, field in fields.items()
        ]
        return list(map(kind, *arguments))
    return msgspec.msgpack.decode(zstandard.decompress(columns.data), type=list[kind])


def in_runs(values: Sequence[Any], lengths: Sequence[int]) -> list[Any]:
    """Return the values cut into slices of these lengths."""
    return [values[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]


def pack(columns: Columns) -> bytes:
    """Return columns as bytes."""
    return zstandard.compress(msgspec.msgpack.encode(_compressed(columns)), 1)


def unpack(data: bytes) -> Columns:
    """Return the columns that `pack` packed, each of them still compressed."""
    return msgspec.msgpack.decode(zstandard.decompress(data))


def numbers(column: Ext | np.ndarray) -> np.ndarray:
    """Return the values in a column of numbers."""
    if isinstance(column, np.ndarray):
        return column
    if column.code == _BYTES:
        return np.frombuffer(zstandard.decompress(bytes(column.data)), np.uint8)
    return _unpack_numbers(msgspec.msgpack.decode(column.data, type=_Numbers))


@cache
def _fields_of(kind: Any) -> dict[str, inspect.Parameter]:  # noqa: ANN401
    """Return the fields of a dataclass or Struct in order, by name. Other types have none."""
    is_struct = isinstance(kind, type) and issubclass(kind, msgspec.Struct)
    if not (is_struct or dataclasses.is_dataclass(kind)):
        return {}
    hints, parameters = get_type_hints(kind), inspect.signature(kind).parameters
    return {name: one.replace(annotation=hints[name]) for name, one in parameters.items()}


def _arrays(columns: Columns, count: int) -> list[np.ndarray]:
    shapes = from_columns(columns["shape"], tuple[int, ...], count)
    flat = in_runs(numbers(columns["values"]), list(map(math.prod, shapes)))  # type: ignore[arg-type]
    dtypes = from_columns(columns["dtype"], str, count)
    return [
        values.astype(dtype).reshape(shape)
        for values, dtype, shape in zip(flat, dtypes, shapes, strict=True)
    ]


def _compressed(columns: Columns) -> Columns:
    if isinstance(columns, dict):
        return {name: _compressed(column) for name, column in columns.items()}
    if isinstance(columns, list):
        return Ext(_TEXTS, msgspec.msgpack.encode(_pack_texts(columns)))
    if isinstance(columns, np.ndarray) and columns.dtype != np.uint8:
        return Ext(_NUMBERS, msgspec.msgpack.encode(_pack_numbers(columns)))
    return Ext(_BYTES, zstandard.compress(bytes(columns), _LEVEL))


def _pack_numbers(values: np.ndarray) -> _Numbers:
    if values.dtype.kind != "f":
        return _pack_whole_numbers(values.astype(np.int64))
    values = values.astype("<f8")
    for factor in _FACTORS if np.abs(values).max(initial=0) < 1e12 else ():
        if np.array_equal((whole := np.rint(values * factor)) / factor, values):
            return msgspec.structs.replace(_pack_numbers(whole.astype(np.int64)), factor=factor)
    return _Numbers(_planes(values.view("<u8")), factor=0)


def _pack_whole_numbers(values: np.ndarray) -> _Numbers:
    """Store the differences from the median or from each other, whichever take fewer bits."""
    median = int(np.partition(values, len(values) // 2)[len(values) // 2]) if len(values) else 0
    steps = values.copy()
    steps[1:] -= values[:-1]
    choices = [(median, values - median), (None, steps)]
    base, small = min(choices, key=lambda one: np.log1p(np.abs(one[1]), dtype=np.float32).sum())
    # 0, -1, 1, -2 and so on become 0, 1, 2, 3, so that small differences have only a low byte.
    return _Numbers(_planes((small << 1 ^ small >> 63).view(np.uint64)), base=base)


def _planes(values: np.ndarray) -> list[bytes]:
    width = max(1, (int(values.max(initial=0)).bit_length() + 7) // 8)
    planes = values.astype("<u8", copy=False).view(np.uint8).reshape(-1, 8).T[:width]
    return [zstandard.compress(plane.tobytes(), _LEVEL) for plane in planes]


def _unpack_numbers(packed: _Numbers) -> np.ndarray:
    planes = [np.frombuffer(zstandard.decompress(plane), np.uint8) for plane in packed.planes]
    raw = np.zeros((len(planes[0]), 8), np.uint8)
    raw.T[: len(planes)] = planes
    if not packed.factor:
        return raw.view("<f8").ravel()
    stored = raw.view("<i8").ravel()
    small = stored >> 1 ^ -(stored & 1)
    whole = np.cumsum(small) if packed.base is None else small + packed.base
    return whole if packed.factor == 1 else whole / packed.factor


def _pack_texts(texts: Sequence[str]) -> _Texts:
    points = np.frombuffer("".join(texts).encode("utf-32-le"), "<u4")
    alphabet, letters = np.unique(points, return_inverse=True)
    return _Texts(
        alphabet.tobytes().decode("utf-32-le"),
        _pack_numbers(np.fromiter(map(len, texts), int)),
        _Numbers(_planes(letters.astype(np.uint64) << 1), base=0),
    )


def _unpack_texts(packed: _Texts) -> list[str]:
    alphabet = np.frombuffer(packed.alphabet.encode("utf-32-le"), "<u4")
    text = alphabet[_unpack_numbers(packed.letters)].tobytes().decode("utf-32-le")
    return in_runs(text, _unpack_numbers(packed.lengths).tolist())
