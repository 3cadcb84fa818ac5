"""A METS/ALTO package: a zip with mets.xml, and an image and an ALTO file for each page."""

import hashlib
import io
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import IO

from core.document import Document, Page, ReadPage
from core.export import Source, alto
from core.export.geometry import ImageFrame
from core.export.mets_xml import Issue, PackedFile, PackedPage, mets_xml
from core.export.pictures import full_size_jpeg


@dataclass(frozen=True)
class IssuePage:
    """Page `number` of a document. `label` takes the place of the number that was read on it."""

    document: Document
    source: Source
    number: int
    label: str | None = None


def write(document: Document, source: Source, out: IO[bytes]) -> None:
    pages = ((page, document, source) for page in document.pages)
    _write_package(pages, Issue(document.title, document.date), out)


def write_issue(
    pages: Iterable[IssuePage],
    out: IO[bytes],
    title: str | None = None,
    date: str | None = None,
    edition: str | None = None,
) -> None:
    """Write one issue from pages in printed order, which may come from several files."""
    loaded = ((_load(page), page.document, page.source) for page in pages)
    _write_package(loaded, Issue(title, date, edition), out)


def _load(wanted: IssuePage) -> Page:
    pages = wanted.document.pages
    page = pages[wanted.number - 1] if len(pages) > 1 else pages[0]
    return replace(page, label=wanted.label or page.label)


def _write_package(
    pages: Iterable[tuple[Page, Document, Source]], issue: Issue, out: IO[bytes]
) -> None:
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        packed = [
            _pack_page(archive, order, page, document, source)
            for order, (page, document, source) in enumerate(pages, 1)
        ]
        archive.writestr("mets.xml", mets_xml(issue, packed))


def _pack_page(
    archive: zipfile.ZipFile, order: int, page: Page, document: Document, source: Source
) -> PackedPage:
    """Store the upright image, at the size that the boxes refer to, and its ALTO."""
    if source.full_size_jpeg and not (page.notice and page.notice.code == "failed"):
        pixels = source.full_size_jpeg(page)
    else:
        pixels = full_size_jpeg(page, source.picture_of(page))
    image = _store(archive, f"page-{order:04}.jpg", "image/jpeg", pixels)
    alto.write_for_image(
        replace(document, pages=[page]), image.name, ImageFrame.upright, markup := io.BytesIO()
    )
    text = _store(archive, f"page-{order:04}.alto.xml", "text/xml", markup.getvalue())
    outline = ReadPage(
        replace(page, blocks=()),
        tuple(article for article in document.articles if article.page == page.number),
        tuple(item for item in document.items if item.page == page.number),
    )
    roles = {block.id: block.role for block in page.blocks}
    return PackedPage(order, outline, roles, image, text)


def _store(archive: zipfile.ZipFile, name: str, media_type: str, data: bytes) -> PackedFile:
    method = zipfile.ZIP_STORED if media_type == "image/jpeg" else zipfile.ZIP_DEFLATED
    archive.writestr(name, data, method)
    return PackedFile(name, media_type, len(data), hashlib.sha256(data).hexdigest())
