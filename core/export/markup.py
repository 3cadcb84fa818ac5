"""What the XML formats share."""

from collections.abc import Iterator
from importlib.metadata import version
from itertools import groupby

import regex

from core.document import Article, Block, Document, Page

XSI = "http://www.w3.org/2001/XMLSchema-instance"
VERSION = version("akhbar")
_NOT_XML = regex.compile(r"[\p{Cc}\p{Cs}\ufffe\uffff]")


def xml_text(text: str) -> str:
    """A file's name may hold characters that XML cannot."""
    return _NOT_XML.sub("\ufffd", text)


def by_article(document: Document, page: Page) -> Iterator[tuple[Article | None, list[Block]]]:
    """The page's blocks in reading order, in runs that share an article."""
    homes = {n: a for a in document.articles if a.page == page.number for n in a.block_ids}
    for article, blocks in groupby(page.blocks, lambda block: homes.get(block.id)):
        yield article, list(blocks)
