"""A finished digest or briefing, as plain data that holds all that its files show.

Sent reports are stored with `packed`, so a new field needs a default and no field may be renamed.
"""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from core.search.matching import Span


class Citation(Struct, frozen=True, kw_only=True):
    """Where a story ran."""

    permanent_id: str
    # The name of the uploaded file, which stands in for a paper that is not known.
    file: str
    paper: str | None = None
    edition: str | None = None
    # Days are in ISO 8601. The day received is cited only when no date is known.
    date: str | None = None
    received: str | None = None
    # The printed numbers of the pages that the story runs over.
    pages: tuple[str, ...] = ()
    # From 0 to 1.
    page_share: float | None = None
    area_cm2: float | None = None
    # The story's address in the portal.
    link: str | None = None


class Copy(Struct, frozen=True):
    """The same story or event in another paper or edition."""

    citation: Citation
    headline: str = ""


class Clipping(Struct, frozen=True):
    """The picture of a story's part on one page."""

    jpeg: bytes
    size: tuple[int, int]
    # The width at which its type is as large as a newspaper's, in points.
    width: float
    # The printed number of its page.
    page: str | None = None
    is_continuation: bool = False


class Entry(Struct, frozen=True, kw_only=True):
    """A story or an item. Marks are the spans of its headline and gist that match the search."""

    citation: Citation
    kind: str = "story"
    language: str = "hi"
    headline: str = ""
    headline_marks: tuple[Span, ...] = ()
    gist: str = ""
    gist_marks: tuple[Span, ...] = ()
    # "positive", "neutral" or "negative", if a person has marked it.
    tone: str | None = None
    note: str = ""
    copies: tuple[Copy, ...] = ()
    # The first part, and then each continuation. Any may be missing.
    clippings: tuple[Clipping, ...] = ()

    def citations(self) -> list[Citation]:
        """Return its own citation, and then those of its copies."""
        return [self.citation, *(copy.citation for copy in self.copies)]


class Section(Struct, frozen=True, kw_only=True):
    """A topic's stories. A digest has one section, with no name."""

    name: str = ""
    entries: tuple[Entry, ...] = ()
    # Stories that name the topic in passing. They are printed without gists and clippings.
    mentions: tuple[Entry, ...] = ()


class Gaps(Struct, frozen=True, kw_only=True):
    """What the report may lack, and why."""

    # The usual papers that have not arrived.
    missing_papers: tuple[str, ...] = ()
    unread_pages: int = 0
    failed_pages: int = 0
    # Documents that are not wholly read, for a report that does not count their pages.
    unread_documents: int = 0
    unindexed_pages: int = 0
    # Matches that there was no room for, or that a filter left out for having no date or no paper.
    left_out: int = 0
    undated: int = 0
    untitled: int = 0
    # Adverts, tables and photographs that a digest with no words does not take.
    items: int = 0


class Report(Struct, frozen=True, kw_only=True):
    """A digest or a briefing."""

    title: str
    # The language of the report's own words: "en" or "hi".
    language: str = "en"
    # Its one day, or its first and last, in ISO 8601.
    period: tuple[str, ...] = ()
    # One entry for each event. One that also stands in a section is pointed to, and not repeated.
    top_stories: tuple[Entry, ...] = ()
    sections: tuple[Section, ...] = ()
    gaps: Gaps = Gaps()

    @property
    def is_briefing(self) -> bool:
        return bool(self.top_stories) or any(section.name for section in self.sections)

    def entries(self) -> Iterator[Entry]:
        """Yield each story once: the sections' entries and mentions, then the other top stories."""
        for section in self.sections:
            yield from (*section.entries, *section.mentions)
        yield from self.other_top_stories()

    def other_top_stories(self) -> list[Entry]:
        """Return the top stories that stand in no section, not even as a copy."""
        placed = {
            where.permanent_id
            for section in self.sections
            for entry in (*section.entries, *section.mentions)
            for where in entry.citations()
        }
        return [top for top in self.top_stories if top.citation.permanent_id not in placed]


def packed(report: Report) -> bytes:
    """Return a report with its pictures as MessagePack."""
    return msgspec.msgpack.encode(report)


def unpacked(data: bytes) -> Report:
    """Return the report that was packed."""
    return msgspec.msgpack.decode(data, type=Report)
