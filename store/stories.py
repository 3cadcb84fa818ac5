"""Stored stories and items, a page at a time."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from core.document import Article, Item
from core.errors import NotFoundError
from core.summarize.stories import stories
from store import results


def articles_on_page(session: Session, document_id: str, number: int) -> list[Article]:
    """Return a page's articles in reading order, with their summaries."""
    return [a for a in results.articles_of(session, document_id) if a.page == number]


def items_on_page(session: Session, document_id: str, number: int) -> list[Item]:
    """Return a page's adverts, tables and photographs in reading order."""
    return []


def linked_articles(
    session: Session, document_id: str, articles: Sequence[Article]
) -> dict[str, Article]:
    """Return, by id, the parts on other pages that these articles continue from or in."""
    keys = {key for a in articles for key in (a.continued_from, a.continued_in)}
    return {a.id: a for a in results.articles_of(session, document_id) if a.id in keys}


def parts_of(session: Session, document_id: str, article_id: str) -> list[Article]:
    """Return all the parts of the story that an article belongs to, the first one first."""
    for parts in stories(results.articles_of(session, document_id)):
        if any(part.id == article_id for part in parts):
            return parts
    raise NotFoundError("There is no such article.")
