"""Summarise stored stories again when their text, parts or chosen length change.

A stored summary covers the parts of a story that are in one file, and the first of them holds it.
"""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from core.document import Article
from core.errors import NotFoundError
from core.options import Length
from core.summarize.stories import summarize_story, without_summary
from store.readings import stories, story_links
from store.tables import EntryKind, StoredArticle, StoredDocument


def summary_of(document: StoredDocument, rows: Sequence[StoredArticle]) -> Article:
    """Return the first of a story's parts with the summary of them all. `document` holds that part."""
    chosen = rows[0].summary_sentences
    length = Length(sentences=chosen) if chosen else document.length
    return summarize_story([without_summary(stories.unpacked(row)) for row in rows], length)


def summarize_again(session: Session, rows: Sequence[StoredArticle]) -> None:
    """Summarise the stories that these rows are parts of."""
    own = [row for row in rows if row.kind == EntryKind.STORY]
    found = story_links.stories_of(session, own, story_links.IN_ONE_FILE)
    for first, *later in {parts[0]: parts for parts in found}.values():
        document = session.get_one(StoredDocument, first.document_id)
        stories.put_article(first, summary_of(document, [first, *later]))
        for row in later:
            stories.put_article(row, without_summary(stories.unpacked(row)))


def set_summary_length(
    session: Session, document: StoredDocument, article_id: str, sentences: int | None
) -> Article:
    """Keep a story's summary at this length, or with None the document's. Return its first part."""
    if (row := stories.story_row(session, document.id, article_id)) is None:
        raise NotFoundError("There is no such article.")
    [[first, *_]] = story_links.stories_of(session, [row], story_links.IN_ONE_FILE)
    first.summary_sentences = Length(sentences=sentences).sentences
    summarize_again(session, [first])
    return stories.unpacked(first)
