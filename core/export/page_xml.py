"""PAGE 2019-07-15, which holds one page a file. An article is a reading-order group."""

import datetime
from typing import IO

from lxml import etree
from lxml.builder import ElementMaker

from core.document import Block, Box, Document, Line, Page, Role
from core.export import Source
from core.export.markup import VERSION, XSI, by_article, xml_text

NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
E = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE, "xsi": XSI})
_TYPES = {
    Role.MASTHEAD: "header",
    Role.HEADLINE: "heading",
    Role.SUBHEAD: "heading",
    Role.BYLINE: "credit",
    Role.BODY: "paragraph",
    Role.CAPTION: "caption",
    Role.SIDEBAR: "floating",
}


def _coords(box: Box) -> etree._Element:
    left, top, right, bottom = box
    return E.Coords(points=f"{left},{top} {right},{top} {right},{bottom} {left},{bottom}")


def _line(line: Line) -> etree._Element:
    baseline = " ".join(
        f"{max(0, round(x))},{max(0, round(y + line.band.height / 2))}" for x, y in line.band.points
    )
    words = [
        E.Word(_coords(w.box), E.TextEquiv(E.Unicode(w.text), conf=str(w.confidence)), id=w.id)
        for w in line.words
    ]
    return E.TextLine(
        _coords(line.box),
        E.Baseline(points=baseline),
        *words,
        E.TextEquiv(E.Unicode(line.text)),
        id=line.id,
    )


def _region(block: Block) -> etree._Element:
    if not block.lines:
        return E.ImageRegion(_coords(block.box), id=block.id)
    text = E.TextEquiv(E.Unicode("\n".join(line.text for line in block.lines)))
    return E.TextRegion(
        _coords(block.box),
        *map(_line, block.lines),
        text,
        id=block.id,
        type=_TYPES.get(block.role, "other"),
        custom=f"structure {{type:{block.role};}}",
    )


def _order(document: Document, page: Page) -> list[etree._Element]:
    group = E.OrderedGroup(id="order")
    for article, blocks in by_article(document, page):
        parent = group
        if article:
            group.append(
                parent := E.OrderedGroupIndexed(
                    id=article.id, index=str(len(group)), type="article"
                )
            )
        for block in blocks:
            parent.append(E.RegionRefIndexed(index=str(len(parent)), regionRef=block.id))
    return [E.ReadingOrder(group)] if len(group) else []


def write(document: Document, source: Source, out: IO[bytes]) -> None:
    [page] = document.pages
    now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
    root = E.PcGts(
        {f"{{{XSI}}}schemaLocation": f"{NAMESPACE} {NAMESPACE}/pagecontent.xsd"},
        E.Metadata(E.Creator(f"Akhbar {VERSION}"), E.Created(now), E.LastChange(now)),
        E.Page(
            *_order(document, page),
            *map(_region, page.blocks),
            imageFilename=xml_text(source.name),
            imageWidth=str(page.width),
            imageHeight=str(page.height),
            primaryLanguage="Hindi",
        ),
    )
    etree.ElementTree(root).write(out, encoding="UTF-8", xml_declaration=True)
