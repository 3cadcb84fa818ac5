"""The languages that Akhbar reads. Each is a folder here, so adding one is adding a folder."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

FOLDER = Path(__file__).parent
# Text whose language is not known, such as a page stored by an earlier release, is taken as this.
DEFAULT_CODE = "hi"

Rules = TypeVar("Rules")


@dataclass(frozen=True)
class Language:
    """One language. Its `language.toml` gives these fields, and its other files give its rules."""

    code: str
    name: str
    # The Unicode name of its script.
    script: str

    @property
    def folder(self) -> Path:
        return FOLDER / self.code

    def rules(self, name: str, kind: type[Rules]) -> Rules:
        """Return the folder's file `NAME.toml`, checked against the dataclass that describes it."""
        return _decode(self.folder / f"{name}.toml", kind)  # type: ignore[arg-type]


@cache
def _decode(path: Path, kind: type[Rules]) -> Rules:
    return msgspec.toml.decode(path.read_bytes(), type=kind)


@cache
def all_languages() -> dict[str, Language]:
    """Return every shipped language by its code, the default one first."""
    languages = [_decode(path, Language) for path in sorted(FOLDER.glob("*/language.toml"))]
    languages.sort(key=lambda language: language.code != DEFAULT_CODE)
    return {language.code: language for language in languages}


def language_of(code: str | None) -> Language:
    """Return the language with this code, or the default one where there is no code."""
    return all_languages()[code or DEFAULT_CODE]
