"""The sentences that every form of a digest shares, in the language of the request."""

from contextlib import suppress

from flask_babel import gettext, ngettext

from core.errors import NotFoundError
from store.catalogue import batching
from store.readings.whole_stories import page_labels
from store.reports.digest_entries import Clipping, Digest
from web.context import database, viewer
from web.searching.search_wording import (
    cited,
    undated,
    unindexed,
    unread,
    untitled,
    without_headline,
)


def title(digest: Digest) -> str:
    """Return the title that the user gave, or else one that names the source."""
    if digest.title:
        return digest.title
    source, filters = digest.source, digest.source.search.filters
    subject = source.topic.name if source.topic else " ".join(source.search.text.split())
    if not subject and filters.batch:
        with database().read() as session, suppress(NotFoundError):
            subject = batching.get_batch(session, filters.batch, viewer()).name
    subject = subject or filters.title or filters.collection or ""
    return gettext("Digest: %(subject)s", subject=subject) if subject else gettext("Digest")


def subtitle(digest: Digest) -> str:
    """Return its dates and how many clippings it has."""
    count = ngettext("%(num)d clipping", "%(num)d clippings", len(digest.entries))
    return " · ".join(filter(None, [" – ".join(digest.dates()), count]))


def papers(digest: Digest) -> list[tuple[str, int]]:
    """Return each paper's name and count."""
    return [(name or gettext("Paper not known"), count) for name, count in digest.by_paper()]


def omissions(digest: Digest) -> list[str]:
    """Return a sentence for each reason why matches are missing from it."""
    counted = (
        (too_many, digest.left_out),
        (undated, digest.undated),
        (untitled, digest.untitled),
        (unread, digest.unread),
        (unindexed, digest.unindexed),
        (_items, digest.items),
    )
    return [sentence(count) for sentence, count in counted if count]


def too_many(count: int) -> str:
    """Return the sentence for matches that a digest has no room for."""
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


def citation(entry: Clipping) -> str:
    """Return an entry's paper, edition, date and printed pages."""
    return cited(entry.placement, entry.parts[0].document, page_labels(entry.parts))


def printed_pages(entry: Clipping) -> str:
    """Return the printed numbers of all the pages that an entry runs over."""
    return ", ".join(page_labels(entry.parts))


def copy_line(entry: Clipping, copy: Clipping) -> str:
    """Return where a copy ran, with its own headline if that differs."""
    own = copy.headline[0]
    return f"{citation(copy)}: {own}" if own and own != entry.headline[0] else citation(copy)
