"""The languages that Akhbar reads. Each is a folder here, so adding one is adding a folder."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec

if TYPE_CHECKING:
    from core.languages.lexicon import LanguageModel

FOLDER = Path(__file__).parent
# Text whose language is not known, such as a page stored by an earlier release, is taken as this.
DEFAULT_CODE = "hi"

Rules = TypeVar("Rules")


@dataclass(frozen=True)
class Language:
    """One language. Its `language.toml` gives these fields, and its other files give its rules."""

    # The ISO 639-1 code, which is also the tag in exports.
    code: str
    iso_639_2: str
    name: str
    # The Unicode name of its script.
    script: str
    # A regular expression for what is seldom printed within one word, and so is likely misread.
    unlikely: str
    # The texts that the lexicon is counted from. Of each, one sentence in this many is taken.
    corpora: dict[str, int] = field(compare=False)

    @property
    def folder(self) -> Path:
        return FOLDER / self.code

    @cached_property
    def lexicon(self) -> "LanguageModel":
        """The folder's `lexicon.npz`, loaded when it is first used."""
        # The command line lists the languages without waiting for NumPy.
        from core.languages.lexicon import LanguageModel

        return LanguageModel.load(self.folder / "lexicon.npz")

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
