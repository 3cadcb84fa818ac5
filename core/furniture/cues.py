"""The wordings in each language's `furniture.toml`.

Each is a regular expression, in which a space stands for any few spaces and marks, or none. The
cues of all languages are tried on every page, since papers mix them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from core.languages import all_languages

# Python's \b takes a vowel sign for the end of a word.
WORD_START = r"(?<![\p{L}\p{M}])"
WORD_END = r"(?![\p{L}\p{M}])"


@dataclass(frozen=True)
class JumpCues:
    """The wordings of pointers, in which `{page}` stands for the word "page" with its number."""

    # Every pointer has one of these in it.
    keywords: tuple[str, ...]
    page: tuple[str, ...]
    # The words for page one, page two and so on.
    numbers: tuple[str, ...]
    last: tuple[str, ...]
    next: tuple[str, ...]
    previous: tuple[str, ...]
    # "Continued on page 4". `{unread_page}` allows for a number that could not be read.
    onward: tuple[str, ...]
    # Wordings that prose also uses, which count only where something sets them off from it.
    onward_if_set_off: tuple[str, ...]
    # "See also page 4", which points to another story.
    related: tuple[str, ...]
    # "Continued from page 1".
    back: tuple[str, ...]
    back_if_set_off: tuple[str, ...]


@dataclass(frozen=True)
class Cues:
    """One language's file."""

    jumps: JumpCues


@cache
def all_cues() -> tuple[Cues, ...]:
    """Return the cues of every language."""
    return tuple(language.rules("furniture", Cues) for language in all_languages().values())


def any_of(wordings: Iterable[str]) -> str:
    """Return a regular expression for any of the wordings."""
    choices = "|".join(wordings).replace(" ?", r"\s?").replace(" ", r"[\s\p{P}\p{S}।]{0,4}?")
    return f"(?:{choices or '(?!)'})"
