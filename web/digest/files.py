"""Digests and briefings as downloads."""

from collections.abc import Sequence
from functools import partial

from flask import Response, url_for

from store.rendering.files import MEDIA_TYPES, check_format, render
from store.rendering.report import Report
from store.reports import briefing_entries, briefings, kept_digests, sendings
from store.reports.digest_entries import Source, gather
from store.reports.digest_report import briefing_report, public_links, report_of
from store.reports.shown import Shown
from web import downloads
from web.context import database, viewer
from web.digest import wording
from web.translation import language


def digest(
    sources: Sequence[Source], format_name: str, may_use_up: bool, shown: Shown | None = None
) -> Response:
    """Send the viewer's digest of some sources.

    With `may_use_up`, a digest of new stories is kept, and they are new no longer.
    """
    check_format(format_name)
    with database().read() as session:
        if shown is None and (kept := kept_digests.find(session, viewer(), sources)):
            return send(kept, format_name, "digest")
        gathered = gather(session, viewer(), sources, shown)
    is_kept = may_use_up and kept_digests.asks_for_new(sources)
    # What is kept can be fetched again in any format, so it needs its clippings.
    with_clippings = is_kept or format_name != "csv"
    report = report_of(
        database(), gathered, wording.title(sources), language(), _link, with_clippings
    )
    response = send(report, format_name, "digest")
    if is_kept:
        with database().write() as session:
            kept_digests.keep(session, viewer(), sources, gathered, report)
    return response


def preview(briefing_id: str, format_name: str, shown: Shown | None = None) -> Response:
    """Send what one of the viewer's briefings would carry now."""
    check_format(format_name)
    with database().read() as session:
        briefing = briefings.get(session, viewer(), briefing_id)
        draft = briefing_entries.gather(session, briefing, shown)
    report = briefing_report(database(), briefing, draft, _link, format_name != "csv")
    return send(report, format_name, "briefing")


def sent(briefing_id: str, number: int, format_name: str) -> Response:
    """Send what one of the viewer's briefings sent under a number."""
    check_format(format_name)
    with database().read() as session:
        briefing = briefings.get(session, viewer(), briefing_id)
        report = sendings.report_of(sendings.numbered(session, briefing, number))
    return send(report, format_name, "briefing")


def send(report: Report, format_name: str, stem: str) -> Response:
    """Send a report as a file that is named for its last day, with its counts in the headers."""
    name = "-".join([stem, *report.period[-1:]]) + f".{format_name}"
    response = downloads.send(name, MEDIA_TYPES[format_name], partial(render, report, format_name))
    gaps = report.gaps
    counts = {
        "Entries": sum(1 for _ in report.entries()),
        "Left-Out": gaps.left_out,
        "Undated": gaps.undated,
        "Untitled": gaps.untitled,
        "Unread": gaps.unread_documents,
        "Unindexed": gaps.unindexed_pages,
        "Unread-Pages": gaps.unread_pages,
        "Failed-Pages": gaps.failed_pages,
    }
    response.headers.update({f"Akhbar-{what}": str(count) for what, count in counts.items()})
    return response


def _link(permanent_id: str) -> str:
    public = public_links(database())(permanent_id)
    return public or url_for("stories.show", permanent_id=permanent_id, _external=True)
