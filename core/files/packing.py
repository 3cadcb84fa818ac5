"""Pack parts of the result tree as bytes, and load pages only when they are used."""

import zlib
from collections.abc import Callable, Sequence
from typing import TypeVar, overload

import msgspec

from core.document import Page

T = TypeVar("T")


def pack(node: object, compress: bool = True) -> bytes:
    """Return JSON with the tree's field names. It is stored, so renaming one needs a migration."""
    data = msgspec.json.encode(node)
    return zlib.compress(data, 1) if compress else data


def unpack(data: bytes, kind: type[T], compress: bool = True) -> T:
    """Return the value of this type that `pack` made the bytes from."""
    return msgspec.json.decode(zlib.decompress(data) if compress else data, type=kind)


class LazyPages(Sequence[Page]):
    """Pages that are loaded by number, from 1, each time that they are looked at."""

    def __init__(self, count: int, load: Callable[[int], Page]) -> None:
        self._numbers, self._load = range(1, count + 1), load

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> Page: ...
    @overload
    def __getitem__(self, index: slice) -> list[Page]: ...
    def __getitem__(self, index: int | slice) -> Page | list[Page]:
        if isinstance(index, slice):
            return [self._load(number) for number in self._numbers[index]]
        return self._load(self._numbers[index])
