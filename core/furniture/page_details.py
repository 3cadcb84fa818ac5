"""Decide each page's paper, date, edition and number from what its own file says.

`core.furniture.other_files` then fills the gaps from the other files of the same day.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from core.document import PageHeader
from core.furniture.file_names import read_file_name
from core.furniture.issues import split_into_issues
from core.furniture.masthead import document_masthead
from core.furniture.origins import UNKNOWN, Given, Origin
from core.furniture.page_numbers import fill_labels, label_after, printed_number

_DAY = len("YYYY-MM-DD")


class Detail(NamedTuple):
    """A value and where it came from. Both are None if nothing tells it."""

    value: str | None = None
    origin: Origin | None = None


class PageDetails(NamedTuple):
    """How a page is cited. The fields have the names and order of those of `PageHeader`."""

    title: Detail
    date: Detail
    edition: Detail
    label: Detail


@dataclass(frozen=True)
class FileFacts:
    """All that one file says about its pages."""

    name: str
    given: Given
    # What each page's masthead or folio prints, after any corrections.
    pages: Sequence[PageHeader]
    # The names of the details that a reviewer corrected, by the page's number in the file.
    corrected: Mapping[int, Collection[str]] = field(default_factory=dict)

    def corrected_value(self, number: int, name: str) -> str | None:
        """Return a page's detail if a reviewer corrected it, and otherwise None."""
        is_corrected = name in self.corrected.get(number, ())
        return getattr(self.pages[number - 1], name) if is_corrected else None


def details_in_file(file: FileFacts, known_titles: Sequence[str] = ()) -> list[PageDetails]:
    """Return the details of each page. A printed name that is like a known title is spelt like it."""
    in_name, whole = read_file_name(file.name), document_masthead(file.pages, known_titles)
    is_one_issue = len(file.given.date or "") == _DAY
    issues = [list(file.pages)] if is_one_issue else split_into_issues(file.pages)
    titles = [*known_titles, *filter(None, [whole.title])]
    title = whole.title
    details: list[PageDetails] = []
    for pages in issues:
        is_first, printed = pages is issues[0], document_masthead(pages, titles)
        # An issue whose name was not read is of the same paper as the one before it.
        if printed.title:
            titles.append(title := printed.title)
        dates = _printed(file, pages, "date", printed.date or whole.date)
        columns = (
            [_given(file.given.title) or one for one in _printed(file, pages, "title", title)],
            [_date(file.given.date, one, in_name.date if is_first else None) for one in dates],
            [
                _given(file.given.edition) or one
                for one in _printed(file, pages, "edition", printed.edition)
            ],
            _labels(file, pages, is_first, in_name.page),
        )
        details += map(PageDetails, *columns)
    return details


def _given(value: str | None) -> Detail | None:
    if value is None:
        return None
    return Detail(None, Origin.UNKNOWN) if value == UNKNOWN else Detail(value, Origin.GIVEN)


def _printed(
    file: FileFacts, pages: Sequence[PageHeader], name: str, commonest: str | None
) -> list[Detail]:
    """Return one detail for each page of an issue, given the value that most of them print.

    A correction outranks what the other pages print. An inner page's corrected date is the
    exception: it shows that this page is of another day, as happens in a file of clippings.
    """
    corrections = [file.corrected_value(page.number, name) for page in pages]
    for_all_pages = corrections[:1] if name == "date" else corrections
    first_correction = next(filter(None, for_all_pages), None)
    details = []
    for page, correction in zip(pages, corrections, strict=True):
        if correction:
            details.append(Detail(correction, Origin.CORRECTED))
        elif first_correction:
            details.append(Detail(first_correction, Origin.OTHER_PAGES))
        elif commonest:
            is_printed = getattr(file.pages[page.number - 1], name) is not None
            details.append(Detail(commonest, Origin.PRINTED if is_printed else Origin.OTHER_PAGES))
        else:
            details.append(Detail())
    return details


def _date(given: str | None, printed: Detail, in_name: str | None) -> Detail:
    """Return a page's date. A given month or year is narrowed to a day that is printed or in the name."""
    guesses = [one for one in (printed, Detail(in_name, Origin.FILE_NAME)) if one.value]
    if (said := _given(given)) is None:
        return guesses[0] if guesses else Detail()
    within = [one for one in guesses if said.value and str(one.value).startswith(said.value)]
    return max([said, *within], key=lambda one: len(one.value or ""))


def _labels(
    file: FileFacts, pages: Sequence[PageHeader], is_first: bool, in_name: int | None
) -> list[Detail]:
    """Return the number of each page of an issue. `in_name` is the one in the file's name."""
    steps = range(len(pages))
    if file.given.label == UNKNOWN:
        return [Detail(None, Origin.UNKNOWN) for _ in steps]
    if is_first and file.given.label:
        return [Detail(label_after(file.given.label, step), Origin.GIVEN) for step in steps]
    if any(page.label for page in pages):
        return _printed_labels(file, pages)
    if is_first and in_name:
        return [Detail(str(in_name + step), Origin.FILE_NAME) for step in steps]
    if len(pages) > 1:
        return [Detail(str(1 + step), Origin.POSITION) for step in steps]
    return [Detail("1", Origin.FRONT_PAGE) if pages[0].is_front_page else Detail()]


def _printed_labels(file: FileFacts, pages: Sequence[PageHeader]) -> list[Detail]:
    details = []
    for page, label in zip(pages, fill_labels([page.label for page in pages]), strict=True):
        if page.label:
            is_corrected = file.corrected_value(page.number, "label")
            in_ascii = str(printed_number(label) or label)
            details.append(Detail(in_ascii, Origin.CORRECTED if is_corrected else Origin.PRINTED))
        else:
            details.append(Detail(label, Origin.OTHER_PAGES) if label else Detail())
    return details
