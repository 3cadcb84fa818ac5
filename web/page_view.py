"""One page as the result page and the desk show it: its stories, its items and the rest."""

from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.document import Article, Block, Box, Item, Page, unread_page
from core.review.highlights import sentence_boxes
from core.review.outlines import outline
from store.readings import pages, stories
from store.submissions import progress
from store.tables import Placement, StoredDocument
from web.translation import translated


@dataclass(frozen=True)
class PageView:
    """A corrected page, with its summarised articles."""

    page: Page
    articles: list[Article]
    items: list[Item]
    # The parts of its stories that are on other pages, by id.
    linked: dict[str, Article]
    # The printed numbers of those pages, by their places in the file.
    labels: dict[int, str | None]

    @cached_property
    def _blocks(self) -> dict[str, Block]:
        return {block.id: block for block in self.page.blocks}

    @cached_property
    def others(self) -> list[Block]:
        """The blocks that are in no story or item."""
        groups: list[Article | Item] = [*self.articles, *self.items]
        held = {n for group in groups for n in group.block_ids}
        return [block for block in self.page.blocks if block.id not in held]

    @property
    def language(self) -> str:
        """The code of the page's language. Pages that were read before it was kept are Hindi."""
        return self.page.language or "hi"

    def label_of(self, linked: Article) -> str:
        """Return the printed number of the page that one of the linked parts is on."""
        return self.labels.get(linked.page) or str(linked.page)

    def blocks_of(self, group: Article | Item) -> list[Block]:
        """Return a story's or an item's blocks in their order."""
        return [self._blocks[n] for n in group.block_ids if n in self._blocks]

    def outline_of(self, group: Article | Item) -> str:
        """Return the outline of a story or an item as an SVG path."""
        boxes = [block.box for block in self.blocks_of(group)]
        polygons = outline(boxes) if boxes else []
        return "".join("M" + " ".join(f"{x},{y}" for x, y in one) + "Z" for one in polygons)

    def sentence_boxes(self, article: Article) -> list[list[Box]]:
        """Return the boxes of each of the article's sentences on this page."""
        return sentence_boxes(self.page, article)


def load_page_view(session: Session, document: StoredDocument, number: int) -> PageView:
    """Return a page of the document. One that failed has only its notice."""
    articles = stories.articles_on_page(session, document.id, number)
    linked = stories.linked_articles(session, document.id, articles)
    labels = select(Placement.number, Placement.label).where(
        Placement.document_id == document.id,
        Placement.number.in_({article.page for article in linked.values()}),
    )
    return PageView(
        _load_page(session, document, number),
        articles,
        stories.items_on_page(session, document.id, number),
        linked,
        dict(session.execute(labels).all()) if linked else {},
    )


def _load_page(session: Session, document: StoredDocument, number: int) -> Page:
    """Return a page. If it failed, its notice gives the error in the interface's language."""
    page = pages.load_page(session, document, number)
    is_unread = page.notice is not None and page.notice.code == "failed"
    if is_unread and (error := progress.page_error(session, document, number)):
        return unread_page(number, translated(error)).page
    return page
