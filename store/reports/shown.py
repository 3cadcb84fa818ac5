"""Name what a page showed in few characters, so that its download holds nothing that came later."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

# A thousand marks fit in an address. Among so many, one newcomer in a thousand is taken for shown.
MARK_LENGTH = 5


def _mark(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:MARK_LENGTH]


@dataclass(frozen=True)
class Shown:
    """A set of names, such as permanent ids, of which only short hashes are kept."""

    marks: frozenset[str]

    @classmethod
    def of(cls, names: Iterable[str]) -> Self:
        return cls(frozenset(map(_mark, names)))

    @classmethod
    def parse(cls, text: str | None) -> Self | None:
        """Return the set that `str` wrote, or None if there is no text."""
        if not text:
            return None
        marks = (text[n : n + MARK_LENGTH] for n in range(0, len(text), MARK_LENGTH))
        return cls(frozenset(mark for mark in marks if len(mark) == MARK_LENGTH and mark.isalnum()))

    def __str__(self) -> str:
        """Return the marks as one word. It is never empty, as an address would then leave it out."""
        return "".join(sorted(self.marks)) or "-"

    def __contains__(self, name: str) -> bool:
        return _mark(name) in self.marks
