"""A page on which every line has its story, role and order. It is saved as JSON beside its image."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from core.errors import UnreadableFileError

# `ignore` is for what is neither right nor wrong anywhere, such as a cut-off neighbouring story.
Kind = Literal["article", "photo", "advert", "table", "masthead", "ignore"]
PartRole = Literal[
    "headline",
    "subhead",
    "byline",
    "body",
    "crosshead",
    "caption",
    "sidebar",
    "table",
    "jump",
    "other",
]


@dataclass(frozen=True)
class LabelledLine:
    """One printed line, in the pixels of the upright image."""

    # A machine's reading unless `verified`, and empty where the machine missed the line.
    text: str
    # Along the middle of the letters' core, from left to right.
    points: tuple[tuple[float, float], ...]
    height: float
    # The line belongs to a test set for recognition, which must not be trained on it.
    test: bool = False
    verified: bool = False


@dataclass(frozen=True)
class LabelledPart:
    """Lines of one role, in reading order. `areas` are rough rectangles: left, top, right, bottom."""

    role: PartRole
    lines: tuple[LabelledLine, ...]
    areas: tuple[tuple[float, float, float, float], ...] = ()


@dataclass(frozen=True)
class LabelledItem:
    """A story or some other unit of the page. A story's body parts are in reading order."""

    kind: Kind
    parts: tuple[LabelledPart, ...]
    headline: str | None = None


@dataclass(frozen=True)
class LabelledPage:
    """The paper's name, its date and the page's number are as printed, or None if not known."""

    width: int
    height: int
    items: tuple[LabelledItem, ...]
    title: str | None = None
    date: str | None = None
    page: str | None = None
    # A book or magazine is read column by column, and a newspaper story by story.
    is_book: bool = False
    # Someone has checked the stories, roles and headlines. If not, they may be a machine's own.
    is_checked: bool = True

    @classmethod
    def load(cls, path: Path) -> "LabelledPage":
        """Read a label file, and say what is wrong with one that is not in this form."""
        try:
            return msgspec.json.decode(path.read_text("utf-8-sig"), type=cls)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise UnreadableFileError(
                "%(name)s is not a labelled page: %(reason)s", name=path.name, reason=error
            ) from error

    def to_json(self) -> bytes:
        return msgspec.json.encode(self)
