"""Keep each stored story's summary and index entry true to its text. The caller holds the document's lock."""

import zlib
from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy.orm import Session

from core.document import Article
from core.errors import NotFoundError
from core.files.packing import pack
from core.options import Length
from core.summarize.stories import summarize_story, without_summary
from store.readings import stories
from store.searching import search_index
from store.tables import EntryKind, StoredArticle, StoredDocument


def as_assembled(article: Article) -> Article:
    """Return an article without its summary and links, as its own page alone gives it."""
    return replace(
        without_summary(article), continued_in=None, continued_from=None, continues_elsewhere=False
    )


def put_article(row: StoredArticle, article: Article) -> None:
    """Store an article in a row, and copy the fields that have columns of their own."""
    row.packed = zlib.compress(pack(article, compress=False))
    row.headline, row.language = article.headline, article.language
    row.place, row.agency = article.place, article.agency


def summarize_again(session: Session, document: StoredDocument, keys: Iterable[str]) -> None:
    """Summarise the stories that these articles are part of. The first part carries the summary."""
    done: set[str] = set()
    for row in stories.rows_with_keys(session, document.id, keys):
        if row.key in done or row.kind != EntryKind.STORY:
            continue
        first, *later = chain = stories.chain_of(session, row)
        parts = [without_summary(stories.unpacked(part)) for part in chain]
        chosen = first.summary_sentences
        length = Length(sentences=chosen) if chosen else document.length
        put_article(first, summarize_story(parts, length))
        for part, article in zip(later, parts[1:], strict=True):
            put_article(part, article)
        search_index.join_parts(session, chain)
        done.update(part.key for part in chain)


def set_summary_length(
    session: Session, document: StoredDocument, article_id: str, sentences: int | None
) -> Article:
    """Keep a story's summary at this length, or with None the document's. Return its first part."""
    if (row := stories.story_row(session, document.id, article_id)) is None:
        raise NotFoundError("There is no such article.")
    first = stories.chain_of(session, row)[0]
    first.summary_sentences = Length(sentences=sentences).sentences
    summarize_again(session, document, [first.key])
    return stories.unpacked(first)
