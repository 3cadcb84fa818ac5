"""A CSV manifest of file, title, date and collection, as a spreadsheet saves it."""

import csv
import datetime
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import regex

from core.articles.dates import MONTHS
from core.errors import AkhbarError
from core.script.one_line import one_line
from store.details import Details

_HEADINGS = {
    "file": ("file", "filename", "path", "फ़ाइल", "फाइल"),
    "title": ("title", "paper", "newspaper", "शीर्षक", "अखबार", "अख़बार"),
    "date": ("date", "तारीख", "तारीख़", "दिनांक"),
    "collection": ("collection", "संग्रह"),
}
_COLUMN_OF = {
    one_line(heading): column for column, headings in _HEADINGS.items() for heading in headings
}
_TIME = regex.compile(r"[ T]\d{1,2}:\d\d.*$")
_NUMERIC = regex.compile(r"(\d{1,2})[-/. ]+(\d{1,2})[-/. ]+(\d{4})")
_YEAR_FIRST = regex.compile(r"(\d{4})[-/. ]*(\d{1,2})[-/. ]*(\d{1,2})")


@dataclass(frozen=True)
class Entry:
    """`where` names the row. A row that cannot be used has a `problem`."""

    path: Path
    details: Details
    where: str
    problem: str | None = None


def read_manifest(path: Path, date_order: str | None = None) -> list[Entry]:
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeError as error:
        raise AkhbarError(f'{path} is not UTF-8. Save it as "CSV UTF-8".') from error
    rows = _rows(text, path)
    # A spreadsheet writes all its dates one way, so one that can be read only one way settles the rest.
    pairs = [
        (int(m[1]), int(m[2]))
        for _, row in rows
        if (m := _NUMERIC.fullmatch(_TIME.sub("", row.get("date", ""))))
    ]
    shown = {"dmy" if a > 12 else "mdy" for a, b in pairs if (a > 12) != (b > 12)}
    date_order = date_order or (shown.pop() if len(shown) == 1 else None)
    entries = []
    for line, row in rows:
        file, where = path.parent / row.get("file", "").replace("\\", "/"), f"{path}, line {line}"
        try:
            if not row.get("file"):
                raise AkhbarError("The row names no file.")
            entries.append(
                Entry(
                    file,
                    Details.clean(
                        row.get("title"),
                        _date(row.get("date", ""), date_order),
                        row.get("collection"),
                    ),
                    where,
                )
            )
        except AkhbarError as error:
            entries.append(Entry(file, Details(), where, str(error)))
    return entries


def _columns(cells: Sequence[str]) -> list[str | None]:
    return [_COLUMN_OF.get(regex.sub(r"[\s_:*-]", "", one_line(cell).lower())) for cell in cells]


def _rows(text: str, path: Path) -> list[tuple[int, dict[str, str]]]:
    """The rows under the heading row, which also shows what separates the cells."""
    readings = []
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            table = [(reader.line_num, cells) for cells in reader]
        except csv.Error as error:
            raise AkhbarError(f"{path}, line {reader.line_num}: {error}.") from error
        for n, (_, cells) in enumerate(table[:50]):
            if "file" in (columns := _columns(cells)):
                readings.append((sum(map(bool, columns)), columns, table[n + 1 :]))
    if not readings:
        raise AkhbarError(
            f'{path} has no column headed "file". The others may be title, date and collection.'
        )
    known, columns, table = max(readings, key=lambda reading: reading[0])
    if known > len(set(columns) - {None}):
        raise AkhbarError(f"{path} has two columns with the same heading.")
    rows = [
        (
            line,
            {column: cell.strip() for column, cell in zip(columns, cells, strict=False) if column},
        )
        for line, cells in table
        if _columns(cells) != columns and not "".join(cells).startswith("#")
    ]
    return [(line, row) for line, row in rows if any(row.values())]


def _date(cell: str, order: str | None) -> str | None:
    text = _TIME.sub("", one_line(cell)).lower()
    if not text:
        return None
    numbers = regex.findall(r"\d+", text)
    named = [n for n, names in enumerate(MONTHS, 1) if regex.search(names, text)]
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = map(int, match.groups())
    elif match := _NUMERIC.fullmatch(text):
        day, month, year = map(int, match.groups())
        if order is None and day != month and max(day, month) <= 12:
            raise AkhbarError(
                f"The date {cell} may have the day or the month"
                f" first. Give --date-order, or write YYYY-MM-DD."
            )
        if order == "mdy" or (order is None and month > 12):
            day, month = month, day
    elif len(named) == 1 and sorted(len(n) == 4 for n in numbers) == [False, True]:
        month, (day, year) = named[0], sorted(map(int, numbers))
    else:
        raise AkhbarError(
            f"The date {cell} needs a day, a month and a year of four digits, as in 1998-05-11."
        )
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError as error:
        raise AkhbarError(f"There is no such date as {cell}.") from error
