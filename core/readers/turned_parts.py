"""Add the turned parts of a page, each assembled on its own, to the rest of it."""

from dataclasses import replace

from core.document import Block, Box, Page, ReadPage, Role
from core.recognize.page_reading import PageReading

# A part with no more lines than this is a credit or a label, and no story.
MAX_CREDIT_LINES = 2


def is_credit(part: PageReading) -> bool:
    """Return whether a turned part is too short to be a story."""
    return len(part.lines) <= MAX_CREDIT_LINES


def as_credit(part: PageReading) -> ReadPage:
    """Return the part as one caption that belongs to no story."""
    lines = tuple(read.line for read in sorted(part.lines, key=lambda read: read.track.y))
    block = Block("", Role.CAPTION, Box.around(line.box for line in lines), lines)
    return ReadPage(replace(part.page, blocks=(block,)))


def with_part(whole: ReadPage, part: ReadPage) -> ReadPage:
    """Return the page with the part's blocks, articles and items after its own, numbered on."""
    page: Page = whole.page
    prefix = f"p{page.number}"
    numbered = enumerate(part.page.blocks, len(page.blocks) + 1)
    ids = {block.id: f"{prefix}b{n}" for n, block in numbered}
    blocks = [replace(block, id=ids[block.id]) for block in part.page.blocks]
    articles = [
        replace(
            article, id=f"{prefix}a{n}", block_ids=tuple(map(ids.__getitem__, article.block_ids))
        )
        for n, article in enumerate(part.articles, len(whole.articles) + 1)
    ]
    items = [
        replace(item, id=f"{prefix}i{n}", block_ids=tuple(map(ids.__getitem__, item.block_ids)))
        for n, item in enumerate(part.items, len(whole.items) + 1)
    ]
    page = replace(page, blocks=(*page.blocks, *blocks))
    return ReadPage(page, (*whole.articles, *articles), (*whole.items, *items))
