"""Keep the full-text index, which is SQLite's FTS5 or a table of PostgreSQL's tsvectors.

Both are handed ready keys, because their own tokenisers cut Hindi words or vary with the locale.
A story that goes on elsewhere is indexed whole, under the id of its first part.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence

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
from store.readings import stories
from store.searching.index_terms import Keys, columns, keys_of_story, vector
from store.tables import Chore, FileJump, StoredAlternatives, StoredArticle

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
        _keep_alternatives(session, {row_id: keys.pairs for row_id, keys in added})
        _write(session, added)


def join_parts(session: Session, chain: Sequence[StoredArticle]) -> None:
    """Index a story as one entry, given its parts in one file, after its text or links have changed."""
    first, *later = rows = with_other_files(session, chain)
    ids = [row.id for row in rows]
    keys = keys_of_story(list(map(stories.unpacked, rows)), alternatives_of(session, ids))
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
    _forget(session, StoredArticle.id.in_([row_id for row_id, _ in added]))
    described = "INSERT INTO article_index_entries SELECT id, document_id, page, kind FROM articles"
    statements = [f"{described} WHERE id = :id ON CONFLICT (rowid) DO NOTHING"]
    rows: list[dict[str, object]]
    if is_sqlite(session):
        rows = [
            {"id": n, **columns(*keys[:3]), "packed": zlib.compress("\n".join(keys[:3]).encode())}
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


def _forget(session: Session, *which: ColumnElement[bool]) -> None:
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
