"""The words of articles and items, which always follow from their blocks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from core.document import Article, Block, Box, Item, Line, Page, ReadPage, Role, running_text

# A word with less confidence than this is more likely misread than not.
GARBLED = 0.5
_ROLES_NOT_IN_EXTRAS = (Role.HEADLINE, Role.BODY, Role.JUMP)


def with_text(page: Page, articles: Iterable[Article], items: Iterable[Item] = ()) -> ReadPage:
    """Return the page with its articles and items, their text taken anew from their blocks."""
    blocks = {block.id: block for block in page.blocks}
    return ReadPage(
        page,
        tuple(_fill_article(article, blocks) for article in articles),
        tuple(_fill_item(item, blocks) for item in items),
    )


def one_passage(
    lines: Sequence[Line], number: int
) -> tuple[tuple[Block, ...], tuple[Article, ...]]:
    """Return lines that are no newspaper page as one block, and the one article that holds it."""
    if not lines:
        return (), ()
    block = Block(f"p{number}b1", Role.BODY, Box.around(line.box for line in lines), tuple(lines))
    return (block,), (Article(f"p{number}a1", number, (block.id,)),)


def _fill_article(article: Article, blocks: Mapping[str, Block]) -> Article:
    own = [blocks[block_id] for block_id in article.block_ids]
    headline = " ".join(" ".join(b.text for b in own if b.role is Role.HEADLINE).split())
    body = [line for block in own if block.role is Role.BODY for line in block.lines]
    extras = (block.text for block in own if block.role not in _ROLES_NOT_IN_EXTRAS)
    return replace(
        article,
        headline=headline or None,
        text=running_text(body),
        extras=tuple(text for text in extras if text),
        garbled=tuple(
            word.text for line in body for word in line.words if word.confidence < GARBLED
        ),
        jump="\n".join(block.text for block in own if block.role is Role.JUMP) or None,
    )


def _fill_item(item: Item, blocks: Mapping[str, Block]) -> Item:
    texts = (blocks[block_id].text for block_id in item.block_ids)
    return replace(item, text="\n".join(text for text in texts if text))
