"""Names for output files, made from names that users chose."""

import unicodedata
from collections.abc import Callable
from pathlib import PurePosixPath

import regex

# In bytes of UTF-8, which leaves room for a suffix within a file system's 255.
MAX_STEM = 200
_UNSAFE = regex.compile(r'[\p{Cc}\p{Cs}<>:"/\\|?*]')


def safe_stem(name: str) -> str:
    """The last part of a name without its extension. Hindi and spaces stay."""
    stem = _UNSAFE.sub("_", PurePosixPath(name.replace("\\", "/")).stem).strip(" .")
    return stem.encode()[:MAX_STEM].decode(errors="ignore") or "document"


class Stems:
    """Hands out stems that differ even on a file system that ignores case."""

    def __init__(self, is_taken: Callable[[str], bool] = lambda stem: False) -> None:
        self._is_taken, self._used = is_taken, set[str]()

    def claim(self, name: str) -> str:
        stem = base = safe_stem(name)
        copy = 1
        while (
            key := unicodedata.normalize("NFC", stem).casefold()
        ) in self._used or self._is_taken(stem):
            copy += 1
            stem = f"{base}~{copy}"
        self._used.add(key)
        return stem
