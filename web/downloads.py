"""Exports as downloads.

Each is written out before the answer starts, so that memory stays flat and a slow client is served
from a plain file, never from the database.
"""

import shutil
import tempfile
import time
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator
from importlib.metadata import version
from itertools import chain
from typing import IO
from urllib.parse import quote

import regex
from flask import Response, request, send_file

from core.errors import AkhbarError
from core.export import FORMATS, Format, Writer, csv, text
from core.export.file_names import Stems, safe_stem
from core.export.pictures import PREVIEW_SIDE
from store.access import VISITOR
from store.catalogue import documents, progress
from store.catalogue.documents import Filters
from store.exporting import results
from store.exporting.versions import version_of
from store.originals import scans
from store.originals.files import CHUNK, StoredFile
from store.reports import digest
from store.submissions.uploads import refusals_of
from store.tables import Batch, Status, StoredDocument
from web.context import database, viewer

# A smaller download stays in memory, and so also works on a full disk.
MAX_IN_MEMORY = 4 << 20
MISSING_LIST = "missing.txt"
_SUFFIXES = regex.compile(r"(\.[A-Za-z0-9]{1,8})*$")


def result(document: StoredDocument, format_name: str, page: int | None = None) -> Response:
    """Send a document's result, or that of one of its pages."""
    chosen, stem = format_named(format_name), safe_stem(document.filename)

    def make() -> Response:
        files = _files_of(document, chosen, stem, page)
        if chosen.file_a_page and document.page_count > 1 and page is None:
            return _send_zip(stem, files)
        return send(chosen.name(stem, page), chosen.media_type, next(files)[1])

    return unless_current([(document.id, page)], make)


def original(document: StoredDocument) -> Response:
    """Send the file as it was uploaded."""

    def write(file: IO[bytes]) -> None:
        with StoredFile(database(), document.file_id) as stored:
            shutil.copyfileobj(stored, file, CHUNK)

    name = document.filename.replace("\\", "/").rpartition("/")[2] or "document"
    return send(name, document.media_type, write)


def batch(found: Batch, format_name: str) -> Response:
    """Send a batch's spreadsheet for the format "csv", and otherwise a zip.

    The zip holds the spreadsheet, each document's result, and a list of the results that are missing.
    """
    chosen, filters, stems = format_named(format_name), Filters(batch=found.id), Stems()
    if format_name == "csv":
        return send(f"batch-{found.id}.csv", chosen.media_type, _spreadsheet(filters))
    with database().read() as session:
        members = session.scalars(documents.matching(viewer(), filters)).all()[::-1]
    lists = [("articles.csv", _spreadsheet(filters))]
    if missing := "".join(f"{line}\n" for line in _missing_results(found, members)):
        stems.claim(MISSING_LIST)
        lists.append((MISSING_LIST, lambda file: file.write(missing.encode())))
    exports = (
        file
        for document in members
        if document.has_result
        for file in _files_of(document, chosen, stems.claim(document.filename))
    )
    return _send_zip(f"batch-{found.id}", chain(lists, exports))


def ascii_name(name: str) -> str:
    """Return the file name for clients that take only ASCII. It is never that of a hidden file."""
    suffix = _SUFFIXES.search(name)[0]  # type: ignore[index]
    stem = regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFKD", name.removesuffix(suffix)))
    if stem.isascii() and stem.strip(". "):
        return stem.lstrip(". ") + suffix
    return "-".join(["document", *regex.findall("[A-Za-z0-9]+", stem)]) + suffix


def format_named(name: str, allowed: Collection[str] = FORMATS) -> Format:
    """Return an export format, or raise an error that lists the allowed ones."""
    if name not in allowed:
        raise AkhbarError("The format must be one of: %(formats)s.", formats=", ".join(allowed))
    return FORMATS[name]


def _files_of(
    document: StoredDocument, chosen: Format, stem: str, page: int | None = None
) -> Iterator[tuple[str, Writer]]:
    """Yield the name of each file that a document makes, and a function that writes it."""
    if chosen is FORMATS["text"]:
        texts = results.page_texts(database(), document, page)
        yield chosen.name(stem), lambda file: text.write_pages(texts, file)
    else:
        # JSON gives each page's details as printed. Other formats give them as they are cited.
        load = results.load if chosen is FORMATS["json"] else results.load_as_cited
        read = load(database(), document, page)
        # A PDF holds pages no larger than previews, so a huge one need not be decoded here.
        longest_side = PREVIEW_SIDE if chosen is FORMATS["pdf"] else None
        yield from chosen.files(read, scans.source(database(), document, longest_side), stem)


def _spreadsheet(filters: Filters) -> Writer:
    def write(file: IO[bytes]) -> None:
        with database().read() as session:
            rows = (
                csv.Row(
                    one.filename, at.title, at.date, entry, one.collection, at.edition, at.label
                )
                for one, entry, at in digest.articles_and_items(session, viewer(), filters)
            )
            csv.write_rows(rows, file)

    return write


def _missing_results(found: Batch, members: Iterable[StoredDocument]) -> Iterator[str]:
    """Yield a line for each file or page of a batch that has no new result, with the reason."""
    for name, refusal in refusals_of(found):
        yield f"{name}: refused: {refusal}"
    with database().read() as session:
        for document in (member for member in members if member.status != Status.DONE):
            if not document.has_result:
                error = progress.first_error(session, document)
                yield f"{document.filename}: {document.status}" + (f": {error}" if error else "")
                continue
            for page in progress.of_pages(session, document):
                if page.status in ("failed", "cancelled"):
                    reason = f"{page.status}: {page.error}" if page.error else page.status
                    yield f"{document.filename}, page {page.number}: {reason}"


def send(name: str, media_type: str, write: Writer) -> Response:
    """Return a download with this name, whose content `write` writes."""
    file = tempfile.SpooledTemporaryFile(MAX_IN_MEMORY)  # noqa: SIM115 (the response closes it)
    try:
        write(file)
    except BaseException:
        file.close()
        raise
    size = file.seek(0, 2)
    file.seek(0)
    response = send_file(file, media_type, conditional=False)
    names = {"filename": ascii_name(name)}
    if names["filename"] != name:
        names["filename*"] = f"UTF-8''{quote(name, safe='')}"
    response.headers.set("Content-Disposition", "attachment", **names)
    response.headers["Cache-Control"] = "no-store"
    response.content_length = size
    return response


def unless_current(
    pages: Iterable[tuple[str, int | None]], make: Callable[[], Response]
) -> Response:
    """Return the export that `make` writes, or 304 if a visitor's request has its current ETag.

    `pages` holds each document's id with a page number, or with None for all its pages. The caller
    has checked that the viewer may see them.
    """
    if viewer() is not VISITOR:
        return make()
    with database().read() as session:
        tag = f"{version('akhbar')}-{version_of(session, pages)}"
    response = Response(status=304) if request.if_none_match.contains_weak(tag) else make()
    # The tag is weak because a zip or a PDF that is made again has other time stamps.
    response.set_etag(tag, weak=True)
    response.headers["Cache-Control"] = "public, no-cache"
    return response


def _send_zip(stem: str, members: Iterable[tuple[str, Writer]]) -> Response:
    def write(file: IO[bytes]) -> None:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, write_member in members:
                # The PDF writer seeks, which a zip member cannot. The file has no name, so that
                # nothing is left of it if this process is killed.
                with tempfile.TemporaryFile() as member:
                    write_member(member)
                    _add_to_zip(archive, name, member)

    return send(f"{stem}.zip", "application/zip", write)


def _add_to_zip(archive: zipfile.ZipFile, name: str, file: IO[bytes]) -> None:
    entry = zipfile.ZipInfo(name, time.localtime()[:6])
    entry.compress_type, entry.file_size = zipfile.ZIP_DEFLATED, file.seek(0, 2)
    file.seek(0)
    with archive.open(entry, "w") as member:
        shutil.copyfileobj(file, member, CHUNK)
