"""ALTO 4.4. An article is a ComposedBlock."""

from typing import IO

from lxml import etree
from lxml.builder import ElementMaker

from core.document import Block, Box, Document, Line, Page, Role
from core.export import Source
from core.export.markup import VERSION, XSI, by_article, xml_text

NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"
SCHEMA = "http://www.loc.gov/standards/alto/v4/alto-4-4.xsd"
E = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE})


def _place(box: Box) -> dict[str, str]:
    return {
        "HPOS": str(box.left),
        "VPOS": str(box.top),
        "WIDTH": str(box.width),
        "HEIGHT": str(box.height),
    }


def _line(line: Line) -> etree._Element:
    element = E.TextLine(_place(line.box), ID=line.id)
    for n, word in enumerate(line.words):
        broken = line.hyphenated and n == len(line.words) - 1
        text = word.text.removesuffix("-") if broken else word.text
        element.extend([E.SP()] if n else [])
        element.append(
            E.String(_place(word.box), ID=word.id, CONTENT=text, WC=str(word.confidence))
        )
        element.extend([E.HYP(CONTENT="-")] if broken else [])
    return element


def _block(block: Block) -> etree._Element:
    if not block.lines:
        return E.Illustration(_place(block.box), ID=block.id, TAGREFS=block.role)
    lines = [_line(line) for line in block.lines if line.words]
    return E.TextBlock(
        _place(block.box), *lines, ID=block.id, TAGREFS=block.role, LANG="hi", language="hin"
    )


def _page(document: Document, page: Page) -> etree._Element:
    space = E.PrintSpace(_place(Box(0, 0, page.width, page.height)))
    for article, blocks in by_article(document, page):
        elements = [_block(block) for block in blocks]
        if article:
            outline = _place(Box.around(block.box for block in blocks))
            elements = [E.ComposedBlock(outline, *elements, ID=article.id, TYPE="article")]
        space.extend(elements)
    return E.Page(
        space,
        ID=f"p{page.number}",
        PHYSICAL_IMG_NR=str(page.number),
        WIDTH=str(page.width),
        HEIGHT=str(page.height),
    )


def write(document: Document, source: Source, out: IO[bytes]) -> None:
    software = E.processingSoftware(E.softwareName("Akhbar"), E.softwareVersion(VERSION))
    order = [
        E.ElementRef(ID=f"r{block.id}", REF=block.id)
        for page in document.pages
        for block in page.blocks
    ]
    location = {f"{{{XSI}}}schemaLocation": f"{NAMESPACE} {SCHEMA}", "SCHEMAVERSION": "4.4"}
    with etree.xmlfile(out, encoding="UTF-8") as xml:
        xml.write_declaration()
        with xml.element(f"{{{NAMESPACE}}}alto", location, nsmap={None: NAMESPACE, "xsi": XSI}):
            name = E.sourceImageInformation(E.fileName(xml_text(source.name)))
            xml.write(
                E.Description(E.MeasurementUnit("pixel"), name, E.Processing(software, ID="akhbar"))
            )
            xml.write(E.Tags(*(E.LayoutTag(ID=role, LABEL=role) for role in Role)))
            if order:
                xml.write(E.ReadingOrder(E.OrderedGroup(*order, ID="order")))
            with xml.element(f"{{{NAMESPACE}}}Layout"):
                for page in document.pages:
                    xml.write(_page(document, page))
