"""The sentences that the search page and digests share, in the language of the request."""

from collections.abc import Sequence

from flask_babel import gettext, ngettext

from store.catalogue.received import day_received
from store.tables import EntryKind, Placement, StoredDocument
from web.translation import translated


def undated(count: int) -> str:
    """Return the sentence for matches that a date filter cannot judge."""
    return gettext("Matches left out for having no date: %(count)s.", count=count)


def untitled(count: int) -> str:
    """Return the sentence for matches that the filter of papers cannot judge."""
    return gettext("Matches left out because their paper is not known: %(count)s.", count=count)


def unread(count: int) -> str:
    """Return the sentence for documents that are waiting, being read, or have failed."""
    return gettext("Documents that are not wholly read, and may hold more: %(count)s.", count=count)


def unindexed(count: int) -> str:
    """Return the sentence for pages that the service has yet to index anew after an upgrade."""
    return gettext(
        "Pages that are still being indexed after an upgrade, and may hold more: %(count)s.",
        count=count,
    )


def size(page_share: float | None, area_cm2: float | None) -> str:
    """Return what is known of a story's size, such as "12% of a page, 240 cm²"."""
    parts = []
    if page_share:
        percent = f"{max(1, round(100 * page_share))}%"
        parts.append(gettext("%(percent)s of a page", percent=percent))
    if area_cm2:
        parts.append(gettext("%(area)s cm²", area=max(1, round(area_cm2))))
    return ", ".join(parts)


def without_headline(kind: str) -> str:
    """Return what stands in place of a headline."""
    if kind == EntryKind.STORY:
        return gettext("No headline")
    if kind == EntryKind.OTHER:
        return gettext("Other text on the page")
    return translated(kind).capitalize()


def cited(where: Placement, document: StoredDocument, labels: Sequence[str]) -> str:
    """Return a citation. The file's name stands in for a paper that is not known."""
    numbers = ", ".join(labels)
    if len(labels) > 1:
        pages = ngettext("p. %(pages)s", "pp. %(pages)s", len(labels), pages=numbers)
    else:
        pages = gettext("page %(number)s", number=numbers) if numbers else ""
    date = where.date or gettext("no date, received %(day)s", day=day_received(document))
    parts = where.title or document.filename, where.edition, date, pages
    return ", ".join(filter(None, parts))
