"""Keep the full-text index, which is SQLite's FTS5 or a table of PostgreSQL's tsvectors.

Both are handed ready keys, because their own tokenisers cut Hindi words or vary with the locale.
A story that goes on elsewhere is indexed whole, under the id of its first part.
"""

import zlib
from collections.abc import Mapping, Sequence

import msgspec
from sqlalchemy import (
    ColumnElement,
    column,
    delete,
    insert,
    select,
    table,
    text,
    update,
)
from sqlalchemy.orm import Session

from core.search.alternatives import Alternatives
from store.database import is_sqlite, upsert
from store.index.index_terms import Keys, columns, vector
from store.tables import Chore, StoredAlternatives, StoredArticle

_COMPACTION = "compact the index"
# In index pages of 4 KB, which takes a small fraction of a second.
_COMPACTION_STEP = 300
_COLUMNS = "rowid, headline, body, alternatives, prefixed"
_VALUES = ":id, :headline, :body, :alternatives, :prefixed"
_UNSYNCED = {"synchronize_session": False}
# What is indexed, in rows that are narrow so that reading them all is quick.
ENTRIES = table("article_index_entries", *map(column, ("rowid", "document_id", "page", "kind")))
VECTORS = table("article_index", column("rowid"), column("terms"))


def add(session: Session, added: Sequence[tuple[int, Keys]]) -> None:
    """Index rows of `articles`, given by id, in place of what the index held for them."""
    if added:
        _write(session, added)


def alternatives_of(
    session: Session, parts_of_stories: Sequence[Sequence[StoredArticle]]
) -> list[Alternatives]:
    """Return the close alternatives of the words in each story."""
    ids = [row.id for parts in parts_of_stories for row in parts]
    query = select(StoredAlternatives.article_id, StoredAlternatives.pairs)
    found = session.execute(query.where(StoredAlternatives.article_id.in_(ids)))
    of_row = {row_id: msgspec.json.decode(pairs, type=Alternatives) for row_id, pairs in found}
    return [
        tuple(pair for row in parts for pair in of_row.get(row.id, ()))
        for parts in parts_of_stories
    ]


def keep_alternatives(session: Session, pairs_by_id: Mapping[int, Alternatives]) -> None:
    """Store the close alternatives of the words in rows of `articles`, given by id."""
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
    remove(session, StoredArticle.id.in_([row_id for row_id, _ in added]))
    described = "INSERT INTO article_index_entries SELECT id, document_id, page, kind FROM articles"
    statements = [f"{described} WHERE id = :id ON CONFLICT (rowid) DO NOTHING"]
    rows: list[dict[str, object]]
    if is_sqlite(session):
        rows = [
            {"id": n, **columns(*keys), "packed": zlib.compress("\n".join(keys).encode())}
            for n, keys in added
        ]
        statements += [
            f"INSERT INTO article_index ({_COLUMNS}) VALUES ({_VALUES})",
            "UPDATE articles SET index_keys = :packed WHERE id = :id",
        ]
    else:
        rows = [{"id": row_id, "terms": vector(keys)} for row_id, keys in added]
        statements.append(
            "INSERT INTO article_index (rowid, terms)"
            " SELECT id, CAST(:terms AS tsvector) FROM articles WHERE id = :id"
            " ON CONFLICT (rowid) DO UPDATE SET terms = excluded.terms"
        )
    for statement in statements:
        session.execute(text(statement), rows)


def remove(session: Session, *which: ColumnElement[bool]) -> None:
    """Take the rows of `articles` that meet the conditions out of the index."""
    ids = select(StoredArticle.id).where(*which)
    session.execute(delete(ENTRIES).where(ENTRIES.c.rowid.in_(ids)))
    if not is_sqlite(session):
        session.execute(delete(VECTORS).where(VECTORS.c.rowid.in_(ids)))
        return
    indexed = session.execute(select(StoredArticle.id, StoredArticle.index_keys).where(*which))
    rows = [
        {"id": row_id, **columns(*zlib.decompress(packed).decode().split("\n"))}
        for row_id, packed in indexed
        if packed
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
    """Return whether a compaction has been asked for, and is not finished."""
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
