"""The date and page number in a scan's file name, such as jagran_1998-05-12_p03.jpg."""

import datetime
from dataclasses import dataclass

import regex

_YEAR = r"(?P<year>1[89]\d\d|20\d\d)"
_DATE = regex.compile(
    rf"(?<!\d)(?:{_YEAR}(?:[-_. ](?P<month>\d\d?)[-_. ](?P<day>\d\d?)|(?P<month>\d\d)(?P<day>\d\d))"
    rf"|(?P<either>\d\d?)[-_. ](?P<either>\d\d?)[-_. ]{_YEAR})(?!\d)"
)
_MARKED_PAGE = regex.compile(
    r"(?<![\p{L}\p{M}])(?:p|pg|page|पृष्ठ|पेज|पान)[-_. ]?(\d{1,4})(?![\d\p{L}])", regex.IGNORECASE
)
_BARE_PAGE = regex.compile(r"[-_. ]+(\d{1,4})")
_TIME = regex.compile(r"[-_. T]+(?:at |\d{6}|\d\d[-_.:]\d\d)")
# Cameras and scanners name a file by the day on which it was made, which is not the paper's date.
_DEVICE = regex.compile(
    r"(?:img|image|pxl|dsc|photo|\w*scan\w*|screenshot|whatsapp|adobe|doc|document)(?!\p{L})",
    regex.IGNORECASE,
)
_EXTENSION = regex.compile(r"\.[A-Za-z][A-Za-z0-9]{1,4}$")


@dataclass(frozen=True)
class NameDetails:
    """What a file's name says. What is absent or ambiguous is None."""

    date: str | None = None
    page: int | None = None
    # The name without its page number, which the files of one issue share.
    stem: str | None = None


def read_file_name(filename: str) -> NameDetails:
    """Return the date and the page that a name gives. A day and month that could swap give no date."""
    name = _EXTENSION.sub("", filename.replace("\\", "/").rpartition("/")[2])
    name = regex.sub(r"\d", lambda digit: str(int(digit[0])), name)
    date, page = _DATE.search(name), _MARKED_PAGE.search(name)
    if date and (_TIME.match(name, date.end()) or (_DEVICE.match(name) and not page)):
        date = None
    if date and not page:
        page = _BARE_PAGE.fullmatch(name, date.end())
    number = (int(page[1]) or None) if page else None
    if not (date and (iso := _iso(date))):
        return NameDetails(None, number)
    stem = (name[: page.start()] + name[page.end() :]).casefold() if page else None
    return NameDetails(iso, number, stem)


def _iso(date: regex.Match[str]) -> str | None:
    if either := date.captures("either"):
        month, day = sorted(map(int, either))
        if day <= 12 and day != month:
            return None
    else:
        month, day = int(date["month"]), int(date["day"])
    try:
        return datetime.date(int(date["year"]), month, day).isoformat()
    except ValueError:
        return None
