"""Give a document's pages the paper, date, edition and number by which they are cited.

The JSON result says what each page prints. Every other export is written from `as_cited`, and takes
each page's details as it finds them.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from core.document import Document, Page, PageHeader
from core.files.packing import LazyPages
from core.furniture.origins import UNKNOWN, Given
from core.furniture.page_details import FileFacts, details_in_file


def cited_headers(printed: Sequence[PageHeader], given: Given) -> dict[int, PageHeader]:
    """Return how each page of a file is cited outside an archive, by its place in the file.

    Only the pages and what was given count. The file's name does not.
    """
    decided = details_in_file(FileFacts("", given, printed))
    return {
        n: PageHeader(n, title.value, date.value, edition.value, label.value)
        for n, (title, date, edition, label) in enumerate(decided, 1)
    }


def as_cited(document: Document, headers: Mapping[int, PageHeader]) -> Document:
    """Return the document with these details on its pages. Its own are those of the first."""

    def cited(page: Page) -> Page:
        own = headers[page.number]
        return replace(page, title=own.title, date=own.date, edition=own.edition, label=own.label)

    first = headers[min(headers)]
    return replace(document, pages=_each_page(document, cited), title=first.title, date=first.date)


def as_printed(document: Document, given: Given) -> Document:
    """Return the document under the paper and date that were given, with what its pages print.

    A detail that was given as unknown is taken off the pages too.
    """
    unknown = dict.fromkeys(name for name, value in given._asdict().items() if value == UNKNOWN)
    return replace(
        document,
        pages=_each_page(document, lambda page: replace(page, **unknown)),  # type: ignore[arg-type]
        title=None if "title" in unknown else given.title or document.title,
        date=None if "date" in unknown else given.date or document.date,
    )


def _each_page(document: Document, change: Callable[[Page], Page]) -> LazyPages:
    pages = document.pages
    return LazyPages(len(pages), lambda number: change(pages[number - 1]))
