"""Decide what a report prints, as paragraphs and cards that every format then sets in its own way."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from core.export.markup import xml_text
from core.search.matching import Span, pieces
from store.rendering import styles
from store.rendering.gists import shortened
from store.rendering.report import Clipping, Entry, Report, Section
from store.rendering.styles import Style
from store.rendering.wording import Wording, dotted

# Longer texts are cut, so that any paragraph fits on a sheet. The spreadsheet has them whole.
MAX_HEADING, MAX_TEXT = 400, 2400


@dataclass(frozen=True)
class Paragraph:
    """A text with no control characters, and all that goes with it."""

    text: str
    style: Style
    marks: tuple[Span, ...] = ()
    # That of a story's words, where it may differ from the report's.
    language: str | None = None
    # Stands in the style's indent.
    number: str = ""
    # A tone's name and its colour, which stand before the text.
    badge: tuple[str, str] | None = None
    # The name by which others point to it, and the name of the one that it points to.
    anchor: str | None = None
    target: str | None = None
    url: str | None = None

    def pieces(self) -> list[tuple[str, bool]]:
        """Return the stretches of its text, each with whether it is marked."""
        return [piece for piece in pieces(self.text, self.marks) if piece[0]]


@dataclass(frozen=True, eq=False)
class Card:
    """What stays together on a sheet: a story with its clipping, a continuation, or a mention."""

    paragraphs: tuple[Paragraph, ...]
    clipping: Clipping | None = None
    # Stands across the sheet, above the card.
    heading: Paragraph | None = None
    # The story's headline, on its first card.
    bookmark: str | None = None
    is_mention: bool = False


@dataclass(frozen=True)
class Composition:
    """All that a report prints."""

    title: str
    period: str
    language: str
    front: list[Paragraph]
    cards: list[Card]
    # Whether the front is a page of its own, however short it is.
    has_first_page: bool

    @property
    def caption(self) -> str:
        return dotted((self.title, self.period))

    def paragraphs(self) -> Iterator[Paragraph]:
        """Yield every paragraph in order."""
        yield from self.front
        for card in self.cards:
            yield from filter(None, (card.heading, *card.paragraphs))


def compose(report: Report) -> Composition:
    """Return what a report prints."""
    return _Composer(report).composition()


def _printable(text: str, most: int = MAX_HEADING) -> str:
    """Return a text with a space for each control character, so that its marks stay in place."""
    text = xml_text(text).replace("\ufffd", " ")
    return text if len(text) <= most else text[:most] + "…"


def _paragraph(
    text: str, style: Style, entry: Entry | None = None, marks: Sequence[Span] = ()
) -> Paragraph:
    """Return a paragraph of the report's own words, or of an entry's."""
    text = _printable(text, MAX_HEADING if style.level else MAX_TEXT)
    kept = tuple((start, end) for start, end in marks if end <= len(text))
    return Paragraph(text, style, kept, entry.language if entry else None)


class _Composer:
    def __init__(self, report: Report) -> None:
        self.report, self.words = report, Wording(report.language, report.is_briefing)
        self.sections = [_without_pictured_mentions(one) for one in report.sections]
        if others := _top_stories_to_print(report):
            name = self.words.gettext("Other top stories")
            self.sections.append(Section(name=name, entries=others))
        # The anchor of each printed story, under its own id and those of its copies.
        self.anchors: dict[str, str] = {}
        printed = (one for s in self.sections for one in (*s.entries, *s.mentions))
        for place, entry in enumerate(printed, 1):
            for where in entry.citations():
                self.anchors.setdefault(where.permanent_id, f"entry_{place}")

    def composition(self) -> Composition:
        report = self.report
        return Composition(
            _printable(report.title),
            self.words.period(report.period),
            report.language,
            list(self._front()),
            list(self._cards()),
            bool(report.top_stories),
        )

    def _front(self) -> Iterator[Paragraph]:
        report, words = self.report, self.words
        count = len(list(report.entries()))
        if report.is_briefing:
            counted = words.ngettext("%(num)d story", "%(num)d stories", count)
        else:
            counted = words.ngettext("%(num)d clipping", "%(num)d clippings", count)
        yield _paragraph(report.title, styles.TITLE)
        yield _paragraph(dotted((words.period(report.period), counted)), styles.SUBTITLE)
        if gaps := words.gaps(report.gaps):
            yield _paragraph(" ".join(gaps), styles.GAPS)
        if report.is_briefing:
            yield from self._top_stories()
            yield from self._topics()
        elif count:
            yield from self._papers_and_contents()

    def _top_stories(self) -> Iterator[Paragraph]:
        if self.report.top_stories:
            yield _paragraph(self.words.gettext("Top stories"), styles.FRONT_HEADING)
        for number, entry in enumerate(self.report.top_stories, 1):
            yield self._pointer(number, entry, styles.TOP_HEADLINE)
            if entry.gist:
                yield _paragraph(shortened(entry.gist), styles.TOP_GIST, entry)
            papers = self.words.papers_that_ran(entry, self.report.period)
            yield self._source(papers, styles.TOP_PAPERS, entry)

    def _topics(self) -> Iterator[Paragraph]:
        if self.report.sections:
            yield _paragraph(self.words.gettext("Topics"), styles.FRONT_HEADING)
        for number, section in enumerate(self.sections[: len(self.report.sections)], 1):
            line = _paragraph(f"{section.name}: {self.words.counts(section)}", styles.TOPIC)
            yield replace(line, target=f"section_{number}") if _has_stories(section) else line

    def _papers_and_contents(self) -> Iterator[Paragraph]:
        words, entries = self.words, list(self.report.entries())
        papers = Counter(where.paper for entry in entries for where in entry.citations())
        yield _paragraph(words.gettext("By paper"), styles.FRONT_HEADING)
        counts = (f"{words.paper(name)}: {count}" for name, count in papers.most_common())
        yield _paragraph(dotted(counts), styles.TOPIC)
        yield _paragraph(words.gettext("Contents"), styles.FRONT_HEADING)
        for number, entry in enumerate(entries, 1):
            yield self._pointer(number, entry, styles.CONTENTS)
            yield self._source(words.citation(entry.citation), styles.CONTENTS_CITATION, entry)

    def _pointer(self, number: int, entry: Entry, style: Style) -> Paragraph:
        """Return a numbered headline that leads to its story's clipping."""
        headline = _paragraph(_printable(self.words.headline(entry)), style, entry)
        target = self.anchors.get(entry.citation.permanent_id)
        return replace(headline, number=f"{number}.", target=target)

    def _source(self, text: str, style: Style, entry: Entry) -> Paragraph:
        """Return the line that says where a story ran, with its tone. A briefing's leads to the story."""
        link, tone = entry.citation.link, entry.tone
        return replace(
            _paragraph(text, style),
            badge=(self.words.tone(tone), styles.TONE_COLOURS[tone]) if tone else None,
            url=_printable(link, MAX_TEXT) if link and self.report.is_briefing else None,
        )

    def _cards(self) -> Iterator[Card]:
        entries_before = 0
        for number, section in enumerate(self.sections, 1):
            numbered = enumerate(section.entries, entries_before + 1)
            cards = [card for n, entry in numbered for card in self._entry_cards(n, entry)]
            mentions = [self._mention_card(entry) for entry in section.mentions]
            name = section.name
            if cards and mentions:
                heading = _paragraph(self.words.gettext("Passing mentions"), styles.SUBSECTION)
                mentions[0] = replace(mentions[0], heading=heading)
            elif mentions:
                name = dotted((name, self.words.gettext("Passing mentions")))
            cards += mentions
            if cards and name:
                heading = replace(_paragraph(name, styles.SECTION), anchor=f"section_{number}")
                cards[0] = replace(cards[0], heading=heading)
            entries_before += len(section.entries)
            yield from cards

    def _headline(self, lead: str, entry: Entry, style: Style) -> Paragraph:
        marks = [(start + len(lead), end + len(lead)) for start, end in entry.headline_marks]
        headline = _paragraph(lead + _printable(self.words.headline(entry)), style, entry, marks)
        return replace(headline, anchor=self.anchors[entry.citation.permanent_id])

    def _note_and_copies(self, entry: Entry) -> Iterator[Paragraph]:
        yield from (_paragraph(line, styles.NOTE) for line in entry.note.splitlines())
        for copy in entry.copies:
            where = self.words.copy(copy, entry.headline)
            line = self.words.gettext("Also in: %(where)s", where=where)
            yield _paragraph(line, styles.CITATION)

    def _entry_cards(self, number: int, entry: Entry) -> Iterator[Card]:
        words, headline = self.words, _printable(self.words.headline(entry))
        where = entry.citation
        source = dotted((words.citation(where), words.size(where.page_share, where.area_cm2)))
        paragraphs = (
            self._headline(f"{number}. ", entry, styles.HEADLINE),
            self._source(source, styles.CITATION, entry),
            _paragraph(entry.gist, styles.GIST, entry, entry.gist_marks),
            *self._note_and_copies(entry),
        )
        printed = tuple(one for one in paragraphs if one.text.strip())
        first = next((one for one in entry.clippings[:1] if not one.is_continuation), None)
        yield Card(printed, first, bookmark=headline)
        for clipping in entry.clippings[bool(first) :]:
            label = f"{number}. {words.continuation(clipping.page)}: {headline}"
            yield Card((_paragraph(label, styles.CONTINUATION),), clipping)

    def _mention_card(self, entry: Entry) -> Card:
        source = self._source(self.words.citation(entry.citation), styles.CITATION, entry)
        headline = self._headline("", entry, styles.MENTION)
        return Card((headline, source, *self._note_and_copies(entry)), is_mention=True)


def _without_pictured_mentions(section: Section) -> Section:
    """Return a section without the mentions that are top stories. Only those have clippings."""
    mentions = tuple(one for one in section.mentions if not one.clippings)
    return structs.replace(section, mentions=mentions)


def _top_stories_to_print(report: Report) -> tuple[Entry, ...]:
    """Return the top stories that no section prints in full, in their order on the first page."""
    found = [one for section in report.sections for one in section.mentions if one.clippings]
    found += [top for top in report.other_top_stories() if top.clippings or top.note]
    by_id = {one.citation.permanent_id: one for one in found}
    ids = (top.citation.permanent_id for top in report.top_stories)
    return tuple(by_id[permanent_id] for permanent_id in ids if permanent_id in by_id)


def _has_stories(section: Section) -> bool:
    return bool(section.entries or section.mentions)
