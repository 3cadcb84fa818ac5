"""Where a page's paper, date, edition or number came from."""

from enum import StrEnum
from typing import NamedTuple

# What a user gives in place of a value that is not known. It overrules the machine's guess.
UNKNOWN = "unknown"


class Origin(StrEnum):
    """The sources of a page's details. One that is listed earlier outranks those after it."""

    # A user said that the value is not known, so it is None.
    UNKNOWN = UNKNOWN
    GIVEN = "given"
    # A reviewer corrected the masthead or folio.
    CORRECTED = "corrected"
    PRINTED = "printed"
    # It was copied or counted from other pages of the same file.
    OTHER_PAGES = "other_pages"
    FILE_NAME = "file_name"
    # It was copied or counted from the owner's other files of the same day.
    OTHER_FILES = "other_files"
    # Nothing tells the number, so the file's pages are counted from 1.
    POSITION = "position"
    # A page that stands alone is plainly a front page, so it is page 1.
    FRONT_PAGE = "front_page"


# The origins of a number that counting from other files overrules, and never starts from.
INFERRED_NUMBERS = (Origin.POSITION, Origin.FRONT_PAGE)


class Given(NamedTuple):
    """What a user said about a file. Each value may be `UNKNOWN`, and is None if it was not given."""

    title: str | None = None
    date: str | None = None
    edition: str | None = None
    # The number of the file's first page.
    label: str | None = None
