"""hOCR 1.2, as XHTML."""

from typing import IO

from lxml import etree
from lxml.builder import E

from core.document import Block, Box, Document, Line, Page
from core.export import Source
from core.export.markup import VERSION, by_article, xml_text

CAPABILITIES = "ocr_page ocr_carea ocr_par ocr_line ocr_photo ocrx_word ocrp_wconf"


def _bbox(box: Box) -> str:
    return "bbox {} {} {} {}".format(*box)


def _line(line: Line) -> etree._Element:
    words = [
        E.span(
            w.text,
            {"class": "ocrx_word"},
            id=w.id,
            title=f"{_bbox(w.box)}; x_wconf {round(100 * w.confidence)}",
        )
        for w in line.words
    ]
    return E.span(
        "",
        *(part for word in words for part in (word, " ")),
        {"class": "ocr_line"},
        id=line.id,
        title=_bbox(line.box),
    )


def _block(block: Block, article_id: str | None) -> etree._Element:
    paragraphs: list[list[Line]] = []
    for line in block.lines:
        if line.starts_paragraph or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(line)
    elements = [
        E.p(
            *map(_line, lines),
            {"class": "ocr_par"},
            title=_bbox(Box.around(line.box for line in lines)),
        )
        for lines in paragraphs
    ]
    about = {"class": "ocr_carea" if block.lines else "ocr_photo", "data-role": block.role}
    # The empty text keeps the tag from closing itself, which an HTML parser would not honour.
    return E.div(
        "",
        *elements,
        about | ({"data-article": article_id} if article_id else {}),
        id=block.id,
        title=_bbox(block.box),
    )


def _page(document: Document, page: Page) -> etree._Element:
    blocks = [
        _block(block, article.id if article else None)
        for article, run in by_article(document, page)
        for block in run
    ]
    title = f"{_bbox(Box(0, 0, page.width, page.height))}; ppageno {page.number - 1}"
    return E.div("", *blocks, {"class": "ocr_page"}, id=f"p{page.number}", title=title)


def write(document: Document, source: Source, out: IO[bytes]) -> None:
    head = E.head(
        E.meta({"http-equiv": "Content-Type"}, content="text/html; charset=utf-8"),
        E.title(xml_text(document.title or source.name)),
        E.meta(name="ocr-system", content=f"Akhbar {VERSION}"),
        E.meta(name="ocr-capabilities", content=CAPABILITIES),
    )
    out.write(b'<!DOCTYPE html>\n<html xmlns="http://www.w3.org/1999/xhtml" lang="hi">')
    out.write(etree.tostring(head, encoding="utf-8") + b"<body>\n")
    for page in document.pages:
        out.write(etree.tostring(_page(document, page), encoding="utf-8") + b"\n")
    out.write(b"</body></html>\n")
