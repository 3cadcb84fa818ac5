"""What a page's masthead or folio says of it, and what its pages say of a document."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from core.document import Page
from core.furniture.date_line import find_date_line
from core.furniture.dates import ISSUE_DETAILS
from core.furniture.folio_numbers import page_label
from core.furniture.names import SAME_NAME, likeness, snap_title
from core.furniture.phrases import PageEnds
from core.furniture.places import named_edition, place_of_issue
from core.furniture.titles import find_title
from core.recognize.reader import ReadLine

# A longer phrase in the date's row may be the top of a story.
MAX_FOLIO_WORDS = 4


@dataclass(frozen=True)
class Masthead:
    """The paper's name, its date and edition, and the page's number. What is unsure is None."""

    title: str | None = None
    # YYYY-MM-DD, or YYYY-MM where no day is printed.
    date: str | None = None
    edition: str | None = None
    label: str | None = None

    def on(self, page: Page) -> Page:
        """Return the page with these details."""
        return replace(
            page, title=self.title, date=self.date, edition=self.edition, label=self.label
        )


def read_masthead(lines: Sequence[ReadLine], known_titles: Iterable[str] = ()) -> Masthead:
    """Return what a page's lines say of it. `known_titles` are the names that an archive has."""
    if not lines:
        return Masthead()
    ends = PageEnds(lines)
    date_line = find_date_line(ends)
    edition = None
    if date_line:
        edition = place_of_issue(date_line.phrase, ends) or named_edition(ends, date_line.phrase)
    title = find_title(ends, date_line, edition, list(known_titles))
    date = date_line.date.iso if date_line else None
    return Masthead(title, date, edition if edition != title else None, page_label(ends, date_line))


def masthead_line_ids(lines: Sequence[ReadLine]) -> set[str]:
    """Return the ids of the lines that are surely masthead: the date's row, and the nameplate."""
    ends = PageEnds(lines) if lines else None
    date_line = find_date_line(ends) if ends else None
    if not ends or not date_line:
        return set()
    date = date_line.phrase
    row = [p for p in ends.row_of(date) if abs(p.y - date.y) < 0.7 * max(p.core, date.core)]
    phrases = [date] + [p for p in row if len(p.words) <= MAX_FOLIO_WORDS and not ends.is_prose(p)]
    if date_line.is_front:
        # Adverts and teasers stand beside a nameplate.
        phrases = [date] + [p for p in row if ISSUE_DETAILS.search(p.text)]
        phrases += filter(ends.is_nameplate_sized, ends.above(date))
    return {read.line.id for phrase in phrases for read in phrase.lines}


def document_masthead(pages: Iterable[Page], known_titles: Iterable[str] = ()) -> Masthead:
    """Return the name, date and edition that most of a document's pages print. It has no label.

    A file of several issues takes the date of its first.
    """
    pages = list(pages)
    title = _commonest_name([page.title for page in pages if page.title])
    editions = Counter(page.edition for page in pages if page.edition)
    return Masthead(
        title and snap_title(title, known_titles),
        _first_date([page.date for page in pages if page.date]),
        editions.most_common(1)[0][0] if editions else None,
    )


def _commonest_name(names: list[str]) -> str | None:
    """Return the commonest spelling of the name that most pages have in any spelling."""
    counts = Counter(names)
    # A bound volume has few spellings, and a folder of clippings has no one name to find.
    spellings = [name for name, _ in counts.most_common(20)]

    def support(name: str) -> tuple[int, int, int]:
        alike = sum(counts[other] for other in spellings if likeness(name, other) >= SAME_NAME)
        return alike, counts[name], len(name)

    return max(spellings, key=support, default=None)


def _first_date(dates: list[str]) -> str | None:
    """Return the first page's date, unless it stands alone against the two after it."""
    if len(dates) > 2 and dates[1] == dates[2] and dates.count(dates[0]) == 1:
        return dates[1]
    return next(
        (date for date in dates if date.startswith(dates[0]) and len(date) == 10), None
    ) or (dates[0] if dates else None)
