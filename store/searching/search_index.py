"""Keep the full-text index, which is SQLite's FTS5 or a table of PostgreSQL's tsvectors.

Both are handed ready keys, because their own tokenisers cut Hindi words or vary with the locale.
A story that goes on elsewhere is indexed whole, under the id of its first part.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import (
    ColumnElement,
    TableClause,
    column,
    delete,
    insert,
    select,
    table,
    text,
    update,
)
from sqlalchemy.orm import Session

from core.document import Article
from core.search.alternatives import Alternatives
from core.search.excerpts import passages
from core.search.keys import GAP, keyed, words_of
from store.database import is_sqlite, upsert
from store.readings import stories
from store.tables import Chore, FileJump, StoredAlternatives, StoredArticle

# On PostgreSQL these start the keys of a headline's second copy, and those of alternatives.
HEADLINE_PREFIX, ALTERNATIVE_PREFIX = "^", "?"
# This key marks a vector that lacks some positions, so that its phrases are checked in the text.
LONG = "!long"
# PostgreSQL keeps no greater position, and no more positions of one word.
_LAST_POSITION, _MAX_POSITIONS = 16_383, 255
# An alternative is indexed with this many words on each side, so that phrases find it too.
_CONTEXT = 2
_COMPACTION = "compact the index"
# In index pages of 4 KB, which takes a small fraction of a second.
_COMPACTION_STEP = 300
_COLUMNS = "rowid, headline, body, alternatives"
_VALUES = ":id, :headline, :body, :alternatives"
_UNSYNCED = {"synchronize_session": False}
_ENTRIES = {
    is_embedded: table(name, *map(column, ("rowid", "document_id", "page", "kind", "terms")))
    for is_embedded, name in ((True, "article_index_entries"), (False, "article_index"))
}


class Keys(NamedTuple):
    """A story's words as they are indexed, with spaces between them."""

    headline: str
    body: str
    alternatives: str
    # What the last were made from.
    pairs: Alternatives = ()


def entries(session: Session) -> TableClause:
    """Return the table of what is indexed. Its rows are narrow, so that counting them is quick."""
    return _ENTRIES[is_sqlite(session)]


def keys_of(article: Article, alternatives: Alternatives = ()) -> Keys:
    """Return the keys of an item, or of a story's part on its own."""
    return _keys_of_story([article], alternatives)


def add(session: Session, added: Sequence[tuple[int, Keys]]) -> None:
    """Index rows of `articles`, given by id, in place of what the index held for them."""
    if added:
        _keep_alternatives(session, {row_id: keys.pairs for row_id, keys in added})
        _write(session, added)


def join_parts(session: Session, chain: Sequence[StoredArticle]) -> None:
    """Index a story as one entry, given its parts in one file, after its text or links have changed."""
    first, *later = rows = with_other_files(session, chain)
    ids = [row.id for row in rows]
    keys = _keys_of_story(list(map(stories.unpacked, rows)), alternatives_of(session, ids))
    if later:
        _forget(session, StoredArticle.id.in_(ids[1:]))
    _write(session, [(first.id, keys)])


def renew(
    session: Session, rows: Sequence[StoredArticle], alternatives: Mapping[str, Alternatives]
) -> None:
    """Index a page's rows by the present rules. `alternatives` are given by the rows' keys."""
    _keep_alternatives(session, {row.id: alternatives.get(row.key, ()) for row in rows})
    for row in rows:
        join_parts(session, stories.chain_of(session, row))


def remove(session: Session, *which: ColumnElement[bool]) -> None:
    """Take the rows of `articles` that meet the conditions out of the index, before they are deleted."""
    ids = select(StoredArticle.id).where(*which)
    cut_jumps(session, FileJump.start_id.in_(ids) | FileJump.rest_id.in_(ids))
    _forget(session, *which)


def cut_jumps(session: Session, which: ColumnElement[bool]) -> None:
    """Forget some links between files, and index the parts on each side apart."""
    if jumps := session.execute(select(FileJump.start_id, FileJump.rest_id).where(which)).all():
        session.execute(delete(FileJump).where(which), execution_options=_UNSYNCED)
        for row_id in sorted({row_id for jump in jumps for row_id in jump}):
            join_parts(session, _chain_with(session, row_id))


def with_other_files(session: Session, chain: Sequence[StoredArticle]) -> list[StoredArticle]:
    """Return all the parts that are indexed as one story with these parts of one file."""
    rows = list(chain)

    def linked(query: ColumnElement[bool], end: object) -> list[StoredArticle]:
        row_id = session.scalar(select(end).where(query))  # type: ignore[call-overload]
        more = _chain_with(session, row_id) if row_id else []
        return [] if set(more) & set(rows) else more

    while earlier := linked(FileJump.rest_id == rows[0].id, FileJump.start_id):
        rows = earlier + rows
    while later := linked(FileJump.start_id == rows[-1].id, FileJump.rest_id):
        rows += later
    return rows


def alternatives_of(session: Session, row_ids: Iterable[int]) -> Alternatives:
    """Return the close alternatives of the words in these rows."""
    own = select(StoredAlternatives.pairs).where(StoredAlternatives.article_id.in_(row_ids))
    lists = (msgspec.json.decode(pairs, type=Alternatives) for pairs in session.scalars(own))
    return tuple(pair for pairs in lists for pair in pairs)


def _chain_with(session: Session, row_id: int) -> list[StoredArticle]:
    return stories.chain_of(session, session.get_one(StoredArticle, row_id))


def _keys_of_story(parts: Sequence[Article], pairs: Alternatives) -> Keys:
    language = parts[0].language
    headline, body = [words_of(parts[0].headline or "")], list(map(words_of, passages(parts)))
    others = defaultdict(list)
    for word, other in pairs:
        others[word].append(other)
    contexts = [
        [*words[max(0, n - _CONTEXT) : n], other, *words[n + 1 : n + 1 + _CONTEXT]]
        for words in (*headline, *body)
        for n, word in enumerate(words)
        for other in others.get(word, ())
    ]
    return Keys(_run(headline, language), _run(body, language), _run(contexts, language), pairs)


def _run(texts: Sequence[Sequence[str]], language: str | None) -> str:
    """Return the keys of each text's words in order, and then the keys of whole words."""
    found = [[keyed(word, language) for word in words] for words in texts]
    runs = [" ".join(key for word in words for key in word.keys) for words in found]
    wholes = dict.fromkeys(word.whole for words in found for word in words if word.whole)
    return f" {GAP} ".join([*runs, *wholes])


def _keep_alternatives(session: Session, pairs_by_id: Mapping[int, Alternatives]) -> None:
    earlier = delete(StoredAlternatives).where(StoredAlternatives.article_id.in_(pairs_by_id))
    session.execute(earlier, execution_options=_UNSYNCED)
    rows = [
        {"article_id": row_id, "pairs": msgspec.json.encode(pairs).decode()}
        for row_id, pairs in pairs_by_id.items()
        if pairs
    ]
    if rows:
        session.execute(insert(StoredAlternatives), rows)


def _write(session: Session, added: Sequence[tuple[int, Keys]]) -> None:
    described = "SELECT id, document_id, page, kind{} FROM articles WHERE id = :id"
    if not is_sqlite(session):
        session.execute(
            text(
                "INSERT INTO article_index (rowid, document_id, page, kind, terms) "
                + described.format(", CAST(:terms AS tsvector)")
                + " ON CONFLICT (rowid) DO UPDATE"
                " SET terms = excluded.terms, padding = excluded.padding"
            ),
            [{"id": row_id, "terms": vector(keys)} for row_id, keys in added],
        )
        return
    _forget(session, StoredArticle.id.in_([row_id for row_id, _ in added]))
    rows = [
        {"id": row_id, **keys._asdict(), "packed": zlib.compress("\n".join(keys[:3]).encode())}
        for row_id, keys in added
    ]
    for statement in (
        f"INSERT INTO article_index ({_COLUMNS}) VALUES ({_VALUES})",
        "INSERT INTO article_index_entries (rowid, document_id, page, kind) "
        + described.format(""),
        "UPDATE articles SET index_keys = :packed WHERE id = :id",
    ):
        session.execute(text(statement), rows)


def _forget(session: Session, *which: ColumnElement[bool]) -> None:
    own = entries(session)
    session.execute(delete(own).where(own.c.rowid.in_(select(StoredArticle.id).where(*which))))
    if not is_sqlite(session):
        return
    indexed = session.execute(select(StoredArticle.id, StoredArticle.index_keys).where(*which))
    rows = [
        dict(zip(Keys._fields[:3], zlib.decompress(keys).decode().split("\n"), strict=True), id=n)
        for n, keys in indexed
        if keys
    ]
    if rows:
        forget = (
            f"INSERT INTO article_index (article_index, {_COLUMNS}) VALUES ('delete', {_VALUES})"
        )
        session.execute(text(forget), rows)
        unindexed = update(StoredArticle).where(*which).values(index_keys=None)
        session.execute(unindexed, execution_options=_UNSYNCED)


def request_compaction(session: Session) -> None:
    """Ask for deleted words to be erased. FTS5 only marks them until its pages are rewritten."""
    if is_sqlite(session):
        upsert(session, Chore, "name", name=_COMPACTION, started=False)


def is_compaction_due(session: Session) -> bool:
    return session.get(Chore, _COMPACTION) is not None


def compact_some(session: Session) -> None:
    """Do one short step of a compaction that is due."""
    if (chore := session.get(Chore, _COMPACTION)) is None:
        return
    changes = text("SELECT total_changes()")
    before = session.scalars(changes).one()
    # A negative number starts merging all of the index, and a positive one goes on with it.
    session.execute(
        text("INSERT INTO article_index (article_index, rank) VALUES ('merge', :pages)"),
        {"pages": _COMPACTION_STEP if chore.started else -_COMPACTION_STEP},
    )
    # The command itself counts as one change.
    if session.scalars(changes).one() - before < 2:
        session.delete(chore)
    else:
        chore.started = True


def vector(keys: Keys) -> str:
    """Return a tsvector's text. Keys hold no quote or backslash, so none is escaped."""
    places: defaultdict[str, list[str]] = defaultdict(list)
    is_long = False
    for prefix, start, words, weight in (
        ("", 1, keys.headline, "A"),
        # The gap keeps a phrase from running out of the headline into the text.
        ("", len(keys.headline.split()) + 2, keys.body, ""),
        (HEADLINE_PREFIX, 1, keys.headline, ""),
        (ALTERNATIVE_PREFIX, 1, keys.alternatives, ""),
    ):
        for place, word in enumerate(words.split(), start):
            if word == GAP:
                continue
            found = places[prefix + word]
            if place < _LAST_POSITION and len(found) < _MAX_POSITIONS:
                found.append(f"{place}{weight}")
            else:
                is_long = True
    terms = [f"'{key}':{','.join(found)}" if found else f"'{key}'" for key, found in places.items()]
    return " ".join([*terms, f"'{LONG}'"] if is_long else terms)
