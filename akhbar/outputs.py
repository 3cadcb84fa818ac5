"""Where the command line's results go."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import IO

from core.errors import AkhbarError
from core.export.file_names import Stems


class OutputFolder:
    """Names its files after the inputs, and never overwrites an input."""

    def __init__(self, folder: Path, suffixes: Sequence[str], inputs: Iterable[Path]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._inputs = {_identity(path) for path in inputs} - {None}
        self.stems = Stems(lambda stem: any(self._is_input(stem + suffix) for suffix in suffixes))

    def _is_input(self, name: str) -> bool:
        return _identity(self._folder / name) in self._inputs

    def write(self, name: str, fill: Callable[[IO[bytes]], object]) -> None:
        """The file appears whole or not at all."""
        if self._is_input(name):
            raise AkhbarError(f"{self._folder / name} is an input. Choose another --out.")
        partial = self._folder / f".{secrets.token_hex(8)}.part"
        try:
            with partial.open("wb") as file:
                fill(file)
            partial.replace(self._folder / name)
        finally:
            partial.unlink(missing_ok=True)


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of one file, whatever its case or links."""
    if not path.exists():
        return None
    status = path.stat()
    return status.st_dev, status.st_ino
