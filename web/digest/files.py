"""A digest as a download: a PDF, one self-contained HTML file, or a spreadsheet."""

import base64
import csv
import io
from functools import partial
from typing import IO

from flask import Response, render_template, url_for

from core.errors import AkhbarError
from core.export.csv import MAX_CELL, as_text_cell
from store.reports import topics
from store.reports.digest_entries import Digest, Source, gather
from store.reports.digest_pictures import pictures_of
from web import downloads
from web.context import database, viewer
from web.digest import pdf, wording
from web.digest.typesetting import FONTS

MEDIA_TYPES = {"pdf": "application/pdf", "html": "text/html", "csv": "text/csv"}


def download(source: Source, format_name: str, is_report: bool) -> Response:
    """Send the viewer's digest of a source. With `is_report`, a topic's stories are new no longer."""
    if format_name not in MEDIA_TYPES:
        raise AkhbarError("The format must be one of: %(formats)s.", formats=", ".join(MEDIA_TYPES))
    write = {"pdf": _write_pdf, "html": _write_html, "csv": _write_csv}[format_name]
    with database().read() as session:
        digest = gather(session, viewer(), source)
    name = "-".join(["digest", *digest.dates()[-1:]]) + f".{format_name}"
    response = downloads.send(name, MEDIA_TYPES[format_name], partial(write, digest))
    counts = {
        "Entries": len(digest.entries),
        "Left-Out": digest.left_out,
        "Undated": digest.undated,
        "Untitled": digest.untitled,
        "Unread": digest.unread,
        "Unindexed": digest.unindexed,
    }
    response.headers.update({f"Akhbar-{what}": str(count) for what, count in counts.items()})
    if source.topic and is_report:
        with database().write() as session:
            topics.mark_reported(session, source.topic.id, digest.reported)
    return response


def _write_pdf(digest: Digest, out: IO[bytes]) -> None:
    pdf.write(digest, pictures_of(database(), digest), out)


def _write_html(digest: Digest, out: IO[bytes]) -> None:
    page = render_template(
        "digest/file.html",
        digest=digest,
        wording=wording,
        pictures=pictures_of(database(), digest),
        fonts={path.stem: path.read_bytes() for path in FONTS.glob("mukta-*.woff2")},
        base64=lambda data: base64.b64encode(data).decode(),
    )
    out.write(page.encode())


CSV_COLUMNS = (
    "number",
    "headline",
    "title",
    "date",
    "edition",
    "page_label",
    "kind",
    "summary",
    "note",
    "also_in",
    "file",
    "permanent_id",
    "link",
)


def _write_csv(digest: Digest, out: IO[bytes]) -> None:
    writer = csv.DictWriter(text := io.StringIO(), CSV_COLUMNS)
    writer.writeheader()
    for number, entry in enumerate(digest.entries, 1):
        where = entry.placement
        cells = {
            "number": str(number),
            "headline": entry.headline[0],
            "title": where.title,
            "date": where.date,
            "edition": where.edition,
            "page_label": wording.printed_pages(entry),
            "kind": entry.kind,
            "summary": entry.summary[0],
            "note": entry.note,
            "also_in": "\n".join(wording.copy_line(entry, copy) for copy in entry.copies),
            "file": entry.parts[0].document.filename,
            "permanent_id": entry.id,
            "link": url_for("stories.show", permanent_id=entry.id, _external=True),
        }
        writer.writerow(
            {name: as_text_cell((cell or "")[:MAX_CELL]) for name, cell in cells.items()}
        )
    # Without a byte-order mark Excel reads UTF-8 as Latin-1.
    out.write(text.getvalue().encode("utf-8-sig"))
