"""The sentences on the page of a digest or a briefing, in the language of the request."""

from collections.abc import Sequence
from contextlib import suppress

from flask_babel import gettext, ngettext
from msgspec import structs

from core.errors import NotFoundError
from store.catalogue import batching
from store.rendering.gists import shortened
from store.rendering.report import Copy
from store.rendering.wording import Wording, dotted
from store.reports.clippings import Clipping
from store.reports.digest_entries import Digest, Source
from store.reports.digest_report import story_citation
from store.searching.tones import UNMARKED
from web.context import database, viewer
from web.translation import language


def title(sources: Sequence[Source]) -> str:
    """Return the title of a digest to which the user has given none."""
    search, filters = sources[0].search, sources[0].search.filters
    topics = ", ".join(source.topic.name for source in sources if source.topic)
    subject = topics or " ".join(search.text.split())
    if not subject and filters.batch:
        with database().read() as session, suppress(NotFoundError):
            subject = batching.get_batch(session, filters.batch, viewer()).name
    subject = subject or filters.title or filters.collection or ""
    if search.tone:
        subject = f"{subject} ({_tone_name(search.tone)})" if subject else _tone_name(search.tone)
    return gettext("Digest: %(subject)s", subject=subject) if subject else gettext("Digest")


def _tone_name(tone: str) -> str:
    return gettext("Unmarked") if tone == UNMARKED else Wording(language()).tone(tone)


class PageWording:
    """The words on one digest's page. They are those of its files, with advice for the user added."""

    def __init__(self, digest: Digest, is_briefing: bool = False) -> None:
        self._digest, self._is_briefing, self._words = digest, is_briefing, Wording(language())

    def subtitle(self) -> str:
        """Return its dates and how many clippings its sections have."""
        clippings = sum(len(section.entries) for section in self._digest.sections)
        count = ngettext("%(num)d clipping", "%(num)d clippings", clippings)
        return dotted((self._words.period(self._digest.dates()), count))

    def papers(self) -> list[tuple[str, int]]:
        """Return each paper's name and count."""
        return [(self._words.paper(name), count) for name, count in self._digest.by_paper()]

    def omissions(self) -> list[str]:
        """Return a sentence for each reason why stories are missing from it."""
        gaps = self._digest.gaps
        with_advice = (
            (_for_the_next if self._is_briefing else _too_many, gaps.left_out),
            (_items, gaps.items),
        )
        plain = self._words.gaps(structs.replace(gaps, left_out=0, items=0))
        return [*plain, *(sentence(count) for sentence, count in with_advice if count)]

    def heading(self, entry: Clipping) -> str:
        """Return the headline or, where there is none, what kind of thing the entry is."""
        return entry.headline[0] or self._words.without_headline(entry.kind)

    def short_gist(self, entry: Clipping) -> str:
        """Return an entry's gist as a briefing's first page has it."""
        return shortened(entry.summary[0])

    def citation(self, entry: Clipping) -> str:
        """Return an entry's paper, edition, date and printed pages."""
        return self._words.citation(story_citation(entry, self._digest.zone))

    def copy_line(self, entry: Clipping, copy: Clipping) -> str:
        """Return where a copy ran, with its own headline if that differs."""
        cited = Copy(story_citation(copy, self._digest.zone), copy.headline[0])
        return self._words.copy(cited, entry.headline[0])


def _for_the_next(count: int) -> str:
    return gettext(
        "Matches that did not fit, and stay for the next briefing: %(count)s.", count=count
    )


def _too_many(count: int) -> str:
    return gettext(
        "Matches that did not fit: %(count)s. Narrow the dates to reach them.", count=count
    )


def _items(count: int) -> str:
    return gettext(
        "Adverts, tables and photographs left out: %(count)s. Choose a kind to reach them.",
        count=count,
    )
