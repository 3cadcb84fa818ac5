"""Corrected pages as a zip of labelled pages, which training and `akhbar evaluate` read."""

import zipfile
from collections.abc import Iterable
from dataclasses import replace
from typing import IO

from flask import Response

from core.document import ReadPage
from core.export.file_names import safe_stem
from core.labels.from_result import label_page
from store.originals import scans
from store.readings import pages
from store.reviewing import review
from store.tables import StoredDocument
from web import downloads
from web.context import database

# WebP holds no longer side, so a larger page is saved as PNG.
MAX_WEBP_SIDE = 16_383
WEBP_QUALITY = 92


def send_layouts(wanted: Iterable[tuple[StoredDocument, int]]) -> Response:
    """Return a zip with NAME.json and the upright image NAME.webp for each page."""

    def fill(file: IO[bytes]) -> None:
        with zipfile.ZipFile(file, "w") as archive:
            for document, number in wanted:
                _add_page(archive, document, number)

    return downloads.send("layouts.zip", "application/zip", fill)


def _without_deleted_lines(read: ReadPage) -> ReadPage:
    """Drop the lines that have no words. As labels they would say that a true line was missed."""
    blocks = tuple(
        replace(block, lines=tuple(line for line in block.lines if line.words))
        for block in read.page.blocks
    )
    return replace(read, page=replace(read.page, blocks=blocks))


def _add_page(archive: zipfile.ZipFile, document: StoredDocument, number: int) -> None:
    with database().read() as session:
        row = pages.page_row(session, document, number)
        read = pages.current(session, row)
    verified = {line.id for line in review.verified_lines(row, read.page)}
    labels = label_page(_without_deleted_lines(read), verified, row.review == "approved")
    stem = f"{safe_stem(document.filename)}-{document.id[:8]}-p{number}"
    archive.writestr(f"{stem}.json", labels.to_json(), zipfile.ZIP_DEFLATED)
    image = scans.scan(database(), document, number).rotate(-read.page.rotation, expand=True)
    kind = "webp" if max(image.size) <= MAX_WEBP_SIDE else "png"
    with archive.open(f"{stem}.{kind}", "w") as member:
        image.save(member, kind, quality=WEBP_QUALITY, method=2)
