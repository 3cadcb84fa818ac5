"""Fill the gaps in pages' details from the same owner's other files of the same day.

A private file's details are never copied to one that more people may see.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from core.furniture.editions import adds_time_of_day
from core.furniture.file_names import read_file_name, read_serial
from core.furniture.origins import INFERRED_NUMBERS, Origin
from core.furniture.page_details import Detail, PageDetails
from core.furniture.page_numbers import printed_number


class PageInFile(NamedTuple):
    """A page with its details, and where it stands."""

    filename: str
    # Its place in the file, from 1.
    number: int
    # A higher number means that more people may see it.
    audience: int
    details: PageDetails

    def with_detail(self, **changed: Detail) -> "PageInFile":
        """Return the page with some of its details replaced."""
        return self._replace(details=self.details._replace(**changed))


class _Values:
    """The titles or editions of groups of pages."""

    def __init__(self, pages: Iterable[tuple[Hashable, str | None, int]]) -> None:
        """Take each page's group, value and audience. A page without a group or value is left out."""
        self._found = defaultdict[Hashable, set[tuple[str, int]]](set)
        for group, value, audience in pages:
            if group and value:
                self._found[group].add((value, audience))

    def seen_by(self, group: Hashable, audience: int) -> set[str]:
        """Return a group's values, without those of pages that fewer people may see."""
        return {value for value, own in self._found.get(group, ()) if own >= audience}


def complete_from_other_files(pages: Sequence[PageInFile]) -> list[PageDetails]:
    """Return the details of one owner's pages of one day, with the gaps filled where others agree."""
    return [page.details for page in _with_counted_labels(_with_editions(_with_titles(pages)))]


def _stem(page: PageInFile) -> str | None:
    """Return the file's name without its page number, if the name has both a date and a page."""
    return read_file_name(page.filename).stem


def _with_titles(pages: Sequence[PageInFile]) -> list[PageInFile]:
    """Give a page with no paper the one of the files whose names differ only in the page number."""
    titles = _Values((_stem(page), page.details.title.value, page.audience) for page in pages)
    completed = list(pages)
    for n, page in enumerate(pages):
        found = titles.seen_by(_stem(page), page.audience)
        if page.details.title.origin is None and len(found) == 1:
            completed[n] = page.with_detail(title=Detail(found.pop(), Origin.OTHER_FILES))
    return completed


def _with_editions(pages: Sequence[PageInFile]) -> list[PageInFile]:
    """Give a page with no edition the one of the files named like it, or else of its paper's files.

    An inner page prints only its town, such as "पटना". It takes its front page's fuller
    "पटना, सांध्य संस्करण", unless a user gave its edition.
    """

    def groups(page: PageInFile) -> tuple[Hashable, Hashable]:
        title, stem = page.details.title.value, _stem(page)
        return stem and (title, stem), title

    editions = _Values(
        (group, page.details.edition.value, page.audience)
        for page in pages
        for group in groups(page)
    )
    completed = list(pages)
    for n, page in enumerate(pages):
        town, origin = page.details.edition
        is_inner = page.details.label.value not in (None, "1")
        if origin in (Origin.UNKNOWN, Origin.GIVEN) or (town and not is_inner):
            continue
        for group in groups(page):
            found = editions.seen_by(group, page.audience)
            fitting = [one for one in found if not town or adds_time_of_day(one, town)]
            if len(fitting) == 1:
                edition = Detail(fitting[0], origin or Origin.OTHER_FILES)
                completed[n] = page.with_detail(edition=edition)
                break
    return completed


def _with_counted_labels(pages: Sequence[PageInFile]) -> list[PageInFile]:
    """Number the pages of an issue's files that are named in a series, as scan1 to scan8 are."""
    in_series = defaultdict[Hashable, list[int]](list)
    for n, page in enumerate(pages):
        if serial := read_serial(page.filename):
            in_series[page.details.title.value, page.details.edition.value, serial.series].append(n)
    completed = list(pages)
    for members in in_series.values():
        gaps = [n for n in members if _lacks_number(pages[n])]
        for audience in {pages[n].audience for n in gaps}:
            seen = [n for n in members if pages[n].audience >= audience]
            positions = dict(zip(seen, _positions([pages[n] for n in seen]), strict=True))
            known = {
                positions[n]: number
                for n in seen
                if not _lacks_number(pages[n])
                and (number := printed_number(pages[n].details.label.value))
            }
            counted = dict(_count(known, set(positions.values())))
            for n in gaps:
                if pages[n].audience == audience and positions[n] in counted:
                    label = Detail(str(counted[positions[n]]), Origin.OTHER_FILES)
                    completed[n] = pages[n].with_detail(label=label)
    return completed


def _lacks_number(page: PageInFile) -> bool:
    return page.details.label.origin in (None, *INFERRED_NUMBERS)


def _positions(pages: Sequence[PageInFile]) -> list[int]:
    """Return each page's place in its series of files, from 1. A missing file counts as one page."""
    serials = [found.number for page in pages if (found := read_serial(page.filename))]
    sizes = Counter[int]()
    for serial, page in zip(serials, pages, strict=True):
        sizes[serial] = max(sizes[serial], page.number)
    starts = {min(sizes): 0}
    for earlier, later in pairwise(sorted(sizes)):
        starts[later] = starts[earlier] + sizes[earlier] + (later - earlier - 1)
    return [starts[serial] + page.number for serial, page in zip(serials, pages, strict=True)]


def _count(known: dict[int, int], positions: set[int]) -> Iterator[tuple[int, int]]:
    """Yield the position and number of each page that can be counted from the known numbers.

    A series may also be of clippings from anywhere in the paper. So a known number is counted from
    only if another one agrees with it, or if counting back makes the first file page 1.
    """
    offsets = {position: number - position for position, number in known.items()}
    if not offsets:
        return
    for earlier, later in pairwise(sorted(offsets)):
        if offsets[earlier] == offsets[later]:
            yield from ((n, n + offsets[later]) for n in range(earlier + 1, later))
    votes = Counter(offsets.values())
    for position, step in ((min(offsets), -1), (max(offsets), 1)):
        offset = offsets[position]
        if votes[offset] > 1 or (step < 0 and offset == 0):
            while (position := position + step) in positions and position + offset > 0:
                yield position, position + offset
