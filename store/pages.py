"""Stored pages: the machine's reading of each, and the page as its corrections leave it."""

from sqlalchemy.orm import Session

from store import results
from store.results import active_corrections, current, load_page, page_row
from store.tables import StoredDocument, StoredPage

__all__ = ["active_corrections", "current", "follow_corrections", "load_page", "page_row"]


def follow_corrections(session: Session, document: StoredDocument, row: StoredPage) -> None:
    """Bring the page's stories, summaries and index entries into line with its corrections."""
    results.note_change(row, current(session, row))
    known = results.articles_of(session, document.id)
    results.save_articles(session, document, results.summarized(session, document, known))
