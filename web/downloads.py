"""Exports as downloads. Each is built in a temporary file, so that memory stays flat."""

import tempfile
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain
from typing import IO, cast

import cv2
from flask import Response, send_file

from core.errors import AkhbarError, NotFoundError
from core.export import FORMATS, Format, csv
from core.export.file_names import Stems, safe_stem
from core.recognize.learning import line_picture
from store import digest, documents, learning, results, scans
from store.documents import Filters
from store.files import StoredFile
from store.tables import HAS_RESULT, Batch, StoredDocument
from web.context import database, viewer

Fill = Callable[[IO[bytes]], object]


def _send(name: str, media_type: str, fill: Fill) -> Response:
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    fill(file)
    size = file.seek(0, 2)
    file.seek(0)
    response = send_file(
        file, media_type, as_attachment=True, download_name=name, conditional=False
    )
    response.content_length = size
    response.headers["Cache-Control"] = "no-store"
    return response


def _send_zip(stem: str, members: Iterable[tuple[str, Fill]]) -> Response:
    def fill(file: IO[bytes]) -> None:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, write in members:
                # The PDF writer seeks, which a zip member cannot.
                with tempfile.NamedTemporaryFile() as member:
                    write(member.file)
                    member.flush()
                    archive.write(member.name, name)

    return _send(f"{stem}.zip", "application/zip", fill)


def _format(name: str) -> Format:
    if name not in FORMATS:
        raise AkhbarError(f"The format must be one of: {', '.join(FORMATS)}.")
    return FORMATS[name]


def result(document: StoredDocument, format_name: str, page: int | None = None) -> Response:
    chosen, read, stem = (
        _format(format_name),
        results.load(database(), document),
        safe_stem(document.filename),
    )
    if page is not None:
        if not 0 < page <= document.page_count:
            raise NotFoundError("There is no such page.")
        read = replace(
            read,
            pages=[read.pages[page - 1]],
            articles=tuple(a for a in read.articles if a.page == page),
        )
    files = chosen.files(read, scans.source(database(), document), stem)
    if chosen.file_a_page and len(read.pages) > 1:
        return _send_zip(stem, files)
    return _send(chosen.name(stem, page), chosen.media_type, next(files)[1])


def original(document: StoredDocument) -> Response:
    file = StoredFile(database(), document.file_id)
    name = document.filename.replace("\\", "/").rpartition("/")[2] or "document"
    response = send_file(
        cast(IO[bytes], file),
        document.media_type,
        as_attachment=True,
        download_name=name,
        conditional=False,
    )
    response.content_length = file.size
    response.headers["Cache-Control"] = "no-store"
    return response


def _spreadsheet(filters: Filters) -> Fill:
    def fill(file: IO[bytes]) -> None:
        with database().read() as session:
            csv.write_rows(
                (
                    (d.filename, d.title, d.date, a)
                    for d, a in digest.articles(session, viewer(), filters)
                ),
                file,
            )

    return fill


def batch(found: Batch, format_name: str) -> Response:
    """One spreadsheet, or a zip of that and each finished document."""
    chosen, filters, stems = _format(format_name), Filters(batch=found.id), Stems()
    if format_name == "csv":
        return _send(f"batch-{found.id}.csv", chosen.media_type, _spreadsheet(filters))
    with database().read() as session:
        finished = [
            d
            for d in session.scalars(documents.matching(viewer(), filters))
            if d.status in HAS_RESULT
        ]
    files = (
        file
        for document in reversed(finished)
        for file in chosen.files(
            results.load(database(), document),
            scans.source(database(), document),
            stems.claim(document.filename),
        )
    )
    return _send_zip(f"batch-{found.id}", chain([("articles.csv", _spreadsheet(filters))], files))


def line_pairs(collection: str) -> Response:
    """Each corrected or approved line as NAME.png and NAME.gt.txt, as OCR trainers take them."""

    def fill(file: IO[bytes]) -> None:
        with zipfile.ZipFile(file, "w") as archive:
            for page in learning.verified_pages(database(), collection):
                for line in page.lines:
                    name = f"{page.document.id}-{line.id}"
                    archive.writestr(
                        f"{name}.png",
                        cv2.imencode(".png", line_picture(page.grey, line.band))[1].tobytes(),
                    )
                    archive.writestr(f"{name}.gt.txt", line.text + "\n")

    return _send("lines.zip", "application/zip", fill)
