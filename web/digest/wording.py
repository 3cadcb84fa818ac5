"""The sentences on the page of a digest or a briefing, in the language of the request."""

from collections.abc import Sequence
from contextlib import suppress

from flask_babel import gettext, ngettext

from core.errors import NotFoundError
from store.catalogue import batching
from store.readings.whole_stories import page_labels
from store.rendering.gists import shortened
from store.reports.clippings import Clipping
from store.reports.digest_entries import Digest, Source
from web.context import database, viewer
from web.searching.search_wording import (
    cited,
    undated,
    unindexed,
    unread,
    untitled,
    without_headline,
)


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
    names = {
        "positive": gettext("Positive"),
        "neutral": gettext("Neutral"),
        "negative": gettext("Negative"),
    }
    return names.get(tone) or gettext("Unmarked")


def subtitle(digest: Digest) -> str:
    """Return its dates and how many clippings its sections have."""
    clippings = sum(len(section.entries) for section in digest.sections)
    count = ngettext("%(num)d clipping", "%(num)d clippings", clippings)
    return " · ".join(filter(None, [" – ".join(digest.dates()), count]))


def papers(digest: Digest) -> list[tuple[str, int]]:
    """Return each paper's name and count."""
    return [(name or gettext("Paper not known"), count) for name, count in digest.by_paper()]


def omissions(digest: Digest, is_briefing: bool) -> list[str]:
    """Return a sentence for each reason why stories are missing from it."""
    gaps = digest.gaps
    counted = (
        (_unread_pages, gaps.unread_pages),
        (_failed_pages, gaps.failed_pages),
        (_for_the_next if is_briefing else _too_many, gaps.left_out),
        (undated, gaps.undated),
        (untitled, gaps.untitled),
        (unread, gaps.unread_documents),
        (unindexed, gaps.unindexed_pages),
        (_items, gaps.items),
    )
    sentences = [sentence(count) for sentence, count in counted if count]
    if missing := ", ".join(gaps.missing_papers):
        return [gettext("Papers that have not arrived: %(names)s.", names=missing), *sentences]
    return sentences


def _unread_pages(count: int) -> str:
    return gettext("Pages that are not read yet: %(count)s.", count=count)


def _failed_pages(count: int) -> str:
    return gettext("Pages that could not be read: %(count)s.", count=count)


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


def heading(entry: Clipping) -> str:
    """Return the headline or, where there is none, what kind of thing the entry is."""
    return entry.headline[0] or without_headline(entry.kind)


def short_gist(entry: Clipping) -> str:
    """Return an entry's gist as a briefing's first page has it."""
    return shortened(entry.summary[0])


def citation(entry: Clipping) -> str:
    """Return an entry's paper, edition, date and printed pages."""
    return cited(entry.placement, entry.parts[0].document, page_labels(entry.parts))


def copy_line(entry: Clipping, copy: Clipping) -> str:
    """Return where a copy ran, with its own headline if that differs."""
    own = copy.headline[0]
    return f"{citation(copy)}: {own}" if own and own != entry.headline[0] else citation(copy)
