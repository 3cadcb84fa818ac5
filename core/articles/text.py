"""An article's words, which always follow from its blocks."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.document import Article, Block, Box, Line, Page, ReadPage, Role, running_text


def with_text(page: Page, articles: Iterable[Article]) -> ReadPage:
    blocks = {block.id: block for block in page.blocks}
    return ReadPage(page, tuple(_fill(article, blocks) for article in articles))


def one_passage(
    lines: Sequence[Line], number: int
) -> tuple[tuple[Block, ...], tuple[Article, ...]]:
    """What is no newspaper page is one article, of one block."""
    if not lines:
        return (), ()
    block = Block(f"p{number}b1", Role.BODY, Box.around(line.box for line in lines), tuple(lines))
    return (block,), (Article(f"p{number}a1", number, (block.id,)),)


def _fill(article: Article, blocks: dict[str, Block]) -> Article:
    own = [blocks[block_id] for block_id in article.block_ids]
    headline = " ".join(" ".join(b.text for b in own if b.role is Role.HEADLINE).split())
    body = [line for block in own if block.role is Role.BODY for line in block.lines]
    garbled = tuple(word.text for line in body for word in line.words if word.confidence < 0.5)
    apart = (Role.HEADLINE, Role.BODY, Role.JUMP)
    extras = tuple(block.text for block in own if block.role not in apart and block.text)
    jump = next((block.text for block in reversed(own) if block.role is Role.JUMP), None)
    return replace(
        article,
        headline=headline or None,
        text=running_text(body),
        extras=extras,
        garbled=garbled,
        jump=jump,
    )
