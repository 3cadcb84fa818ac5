"""Write a page's stories, items and other text into their rows and the search index."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import msgspec
from sqlalchemy.orm import Session

from core.document import Article, Box, ReadPage, Role
from core.options import Length
from core.search.alternatives import Alternatives, close_alternatives
from core.summarize.stories import summarize_story
from store.readings import links, permanent_ids, stories
from store.readings.summaries import as_assembled, put_article, summarize_again
from store.searching import search_index
from store.searching.index_terms import Keys, keys_of
from store.tables import EntryKind, StoredArticle, StoredDocument


@dataclass(frozen=True)
class Entry:
    """What goes into one row of `articles`. Items and other text are held as articles too."""

    kind: EntryKind
    article: Article
    boxes: tuple[Box, ...]
    alternatives: Alternatives = ()
    # Set by `worked_out`, which also summarises a story as if it ended on this page.
    keys: Keys | None = None

    def worked_out(self, length: Length) -> "Entry":
        """Return the entry with the slow work done, which is best done outside a transaction."""
        is_story = self.kind is EntryKind.STORY
        article = summarize_story([self.article], length) if is_story else self.article
        return replace(self, article=article, keys=keys_of(article, self.alternatives))


def entries_of(read: ReadPage) -> list[Entry]:
    """Return a page's stories, then its items, then all its other text but the masthead."""
    number, blocks = read.page.number, {block.id: block for block in read.page.blocks}
    held = [(EntryKind.STORY, article) for article in read.articles]
    held += [
        (EntryKind(item.kind), Article(item.id, number, item.block_ids, text=item.text))
        for item in read.items
    ]
    placed = {block_id for _, article in held for block_id in article.block_ids}
    others = {
        block.id: block.text
        for block in blocks.values()
        if block.id not in placed and block.role is not Role.MASTHEAD and block.text
    }
    if others:
        text = "\n".join(others.values())
        held.append((EntryKind.OTHER, Article(f"p{number}x", number, tuple(others), text=text)))
    entries = []
    for kind, article in held:
        own = [blocks[n] for n in article.block_ids if n in blocks]
        if kind is not EntryKind.STORY:
            # It is searched by the rules of its page's language.
            article = replace(article, language=read.page.language)
        entries.append(Entry(kind, article, tuple(b.box for b in own), close_alternatives(own)))
    return entries


def save_entries(
    session: Session,
    document: StoredDocument,
    number: int,
    entries: Sequence[Entry],
    same_ids: bool,
) -> None:
    """Replace what is stored for a page. The caller holds the document's lock.

    `same_ids` says that an article's id still means the same article, as after a correction.
    """
    old = stories.rows_of(session, document.id, StoredArticle.page == number)
    wanted = {(entry.article.id, entry.kind.value) for entry in entries if same_ids}
    rows = {row.key: row for row in old if (row.key, row.kind) in wanted}
    gone = [row for row in old if row.key not in rows]
    stale = _delete(session, gone)
    must_link, new, to_index = any(row.kind == EntryKind.STORY for row in gone), [], []
    for position, entry in enumerate(entries):
        article, row = entry.article, rows.get(entry.article.id)
        before = as_assembled(stories.unpacked(row)) if row else None
        if row is None:
            row = StoredArticle(document_id=document.id, page=number, key=article.id)
            new.append(row)
        row.kind, row.position = entry.kind, position
        row.boxes = msgspec.json.encode(entry.boxes).decode()
        if entry.kind is EntryKind.STORY:
            row.has_pointer, row.linked_to = links.has_pointer(article), article.linked_to
            must_link |= not before or links.link_evidence(before) != links.link_evidence(article)
        if before and _words_of(before) == _words_of(article):
            put_article(row, _with_changes(stories.unpacked(row), before, article))
            continue
        put_article(row, article)
        to_index.append((row, entry.keys or keys_of(article, entry.alternatives)))
        if entry.keys is None or row.continued_in or row.continued_from:
            stale.add(row.key)
    if new:
        permanent_ids.hand_on(session, document.id, number, new)
        session.add_all(new)
        session.flush()
    search_index.add(session, [(row.id, keys) for row, keys in to_index])
    stale.update(row.key for row, _ in to_index if row.summary_sentences)
    # A document's first reading is linked as a whole, when its last page is done.
    if must_link and (document.has_result or same_ids):
        stale |= links.link_page(session, document, number)
    summarize_again(session, document, stale)


def _words_of(article: Article) -> tuple[object, ...]:
    """Return all that an article's summary and index entry depend on."""
    return (
        article.headline,
        article.text,
        article.extras,
        article.jump,
        article.garbled,
        article.choices,
    )


def _with_changes(stored: Article, before: Article, after: Article) -> Article:
    """Return a stored article, summary and all, with the fields changed that differ between two."""
    after = as_assembled(after)
    names = [f.name for f in fields(Article) if getattr(before, f.name) != getattr(after, f.name)]
    return replace(stored, **{name: getattr(after, name) for name in names})


def _delete(session: Session, rows: Sequence[StoredArticle]) -> set[str]:
    """Delete rows, and return the keys of the articles elsewhere that were linked to them."""
    if not rows:
        return set()
    stale = {key for row in rows for key in links.unlink(session, row)}
    search_index.remove(session, StoredArticle.id.in_([row.id for row in rows]))
    for row in rows:
        permanent_ids.retire(session, row)
        session.delete(row)
    session.flush()
    return stale - {row.key for row in rows}
