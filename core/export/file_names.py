"""Names for output files, made from names that users chose."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from pathlib import PurePosixPath

import regex

# In bytes of UTF-8, which leaves room for a suffix within a file system's 255.
MAX_STEM = 200
_UNSAFE = regex.compile(r'[\p{Cc}\p{Cs}<>:"/\\|?*]')


def safe_stem(name: str) -> str:
    """Return the last part of a name without its extension. Hindi and spaces stay."""
    return safe_name(PurePosixPath(name.replace("\\", "/")).stem)


def safe_name(name: str) -> str:
    """Return the name as one that any file system takes, and that cannot leave its folder."""
    name = _UNSAFE.sub("_", name).strip(" .")
    return name.encode()[:MAX_STEM].decode(errors="ignore") or "document"


def comparable(name: str) -> str:
    """Return a key that is equal for names which some file system would take for the same."""
    return unicodedata.normalize("NFC", name).casefold()


class Stems:
    """A source of file names, without suffixes, that differ even on a file system that ignores case."""

    def __init__(self, is_taken: Callable[[str], bool] = lambda stem: False) -> None:
        self._is_taken = is_taken
        self._used: set[str] = set()
        # Counting on from the last copy keeps many files of one name from taking quadratic time.
        self._copies: Counter[str] = Counter()

    def claim(self, name: str) -> str:
        """Return a new stem for the file of this name."""
        return self.claim_stem(safe_stem(name))

    def claim_stem(self, wanted: str) -> str:
        """Return the wanted stem if it is free, or else that stem with ~2, ~3 and so on."""
        key = comparable(wanted)
        while True:
            self._copies[key] += 1
            stem = wanted if self._copies[key] == 1 else f"{wanted}~{self._copies[key]}"
            if comparable(stem) not in self._used and not self._is_taken(stem):
                self._used.add(comparable(stem))
                return stem
