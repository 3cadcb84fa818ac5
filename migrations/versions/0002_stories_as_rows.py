"""Stories as rows of their own, readings kept apart from their assembly, and a smaller index."""

import json
import secrets
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"
# What stages hand to each other has a new format, so those pages start again. The trigger cannot
# serve an index that keeps no copy of the text.
DISCARDS = ("handovers", "unindex_article")

BATCH_ROWS = 500
SQLITE_INDEX = (
    "CREATE VIRTUAL TABLE article_index"
    " USING fts5(headline, body, headline_sound, body_sound, tokenize='ascii', content='')"
)
SQLITE_GUARD = (
    "CREATE TRIGGER keep_indexed_article BEFORE DELETE ON articles WHEN old.index_keys IS NOT NULL"
    " BEGIN SELECT RAISE(ABORT, 'the article is still in the index'); END"
)
POSTGRESQL_MARK_LONG = (
    "UPDATE article_index SET terms = terms || CAST('!long' AS tsvector) WHERE EXISTS"
    " (SELECT FROM unnest(terms) WHERE cardinality(positions) >= 255 OR 16383 = ANY(positions))"
)


def _required(name: str, kind: Any, default: Any) -> sa.Column[Any]:  # noqa: ANN401
    return sa.Column(name, kind, nullable=False, server_default=default)


def _optional(kind: Any, *names: str) -> list[sa.Column[Any]]:  # noqa: ANN401
    return [sa.Column(name, kind) for name in names]


def _add(table: str, *columns: sa.Column[Any]) -> None:
    for column in columns:
        op.add_column(table, column)


def _index(table: str, *columns: str, unique: bool = False) -> None:
    op.create_index(f"ix_{table}_{'_'.join(columns)}", table, list(columns), unique=unique)


def _document_id(table: str) -> sa.Column[str]:
    key = sa.ForeignKey("documents.id", ondelete="CASCADE", name=f"fk_{table}_document_id")
    return sa.Column("document_id", sa.Text, key, nullable=False)


def _is_sqlite() -> bool:
    return op.get_bind().dialect.name == "sqlite"


def upgrade() -> None:
    _add("tokens", _required("name", sa.Text, ""))
    _add("corrections", *_optional(sa.Text, "request_key", "undo_key"))
    _add("models", *_optional(sa.Integer, "refit_of"))
    _add("files", sa.Column("unused_after", sa.Double), sa.Column("page_offsets", sa.LargeBinary))
    _index("files", "unused_after")
    op.create_table(
        "chores",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("started", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_chores"),
    )
    _upgrade_batches()
    _upgrade_documents()
    _upgrade_jobs()
    _upgrade_pages()
    _upgrade_articles()
    if _is_sqlite():
        _rebuild_sqlite_index()
    else:
        op.execute(POSTGRESQL_MARK_LONG)


def _upgrade_batches() -> None:
    _add("batches", _required("refusals", sa.Text, "[]"))
    batch = sa.ForeignKey("batches.id", ondelete="CASCADE", name="fk_batch_members_batch_id")
    op.create_table(
        "batch_members",
        sa.Column("batch_id", sa.Text, batch, nullable=False),
        _document_id("batch_members"),
        sa.PrimaryKeyConstraint("batch_id", "document_id", name="pk_batch_members"),
    )
    _index("batch_members", "document_id")
    op.execute(
        "INSERT INTO batch_members (batch_id, document_id)"
        " SELECT batch_id, id FROM documents WHERE batch_id IS NOT NULL"
    )


def _upgrade_documents() -> None:
    _add(
        "documents",
        _required("title_is_given", sa.Boolean, sa.false()),
        _required("date_is_given", sa.Boolean, sa.false()),
        _required("has_result", sa.Boolean, sa.false()),
        _required("language", sa.Text, "auto"),
        sa.Column("edition", sa.Text),
        sa.Column("first_page", sa.Integer),
        sa.Column("deleted_at", sa.Double),
    )
    is_deleted = sa.text("deleted_at IS NOT NULL")
    op.create_index(
        "ix_documents_deleted_at",
        "documents",
        ["deleted_at"],
        sqlite_where=is_deleted,
        postgresql_where=is_deleted,
    )
    op.execute(
        "UPDATE documents SET title_is_given = title IS NOT NULL,"
        " date_is_given = date IS NOT NULL AND NOT EXISTS"
        " (SELECT 1 FROM pages WHERE document_id = documents.id AND pages.date = documents.date),"
        " has_result = status IN ('done', 'partial') OR EXISTS"
        " (SELECT 1 FROM articles WHERE document_id = documents.id)"
    )


def _upgrade_jobs() -> None:
    _add("jobs", sa.Column("worker", sa.Text))
    op.execute(
        "UPDATE jobs SET stage = 'preprocess', state = 'waiting', attempts = 0, lease_until = 0"
        " WHERE page > 0 AND state IN ('waiting', 'published', 'running')"
    )
    op.execute("DELETE FROM handovers")


def _rebuild(
    table: str, new: Sequence[sa.Column[Any]], last: Sequence[str], drop: str = ""
) -> None:
    """Add columns. SQLite reads through a row to reach a column, so the large ones go last."""
    old = [column["name"] for column in sa.inspect(op.get_bind()).get_columns(table)]
    small = [name for name in [*old, *(column.name for column in new)] if name not in (*last, drop)]
    with op.batch_alter_table(
        table, recreate="always" if _is_sqlite() else "never", partial_reordering=[(*small, *last)]
    ) as batch:
        for column in new:
            batch.add_column(column)
        if drop:
            batch.drop_column(drop)


def _upgrade_pages() -> None:
    """Format 0 asks the running service to fill in the new columns, which needs the engine."""
    new = [
        _required("layout_confidence", sa.Double, "1"),
        _required("format", sa.Integer, "0"),
        *_optional(sa.Integer, "width", "height"),
        *_optional(sa.Text, "title", "edition", "label", "language"),
        *_optional(sa.LargeBinary, "text", "reading"),
    ]
    # The page's articles follow from `machine` and its corrections.
    _rebuild("pages", new, last=("text", "machine", "reading"), drop="articles")
    _index("pages", "format")


def _in_batches(query: str) -> Iterator[Sequence[Any]]:
    """Yield the rows of a query that starts with an id, takes `:after` and is in the id's order."""
    after, statement = -1, sa.text(f"{query} LIMIT {BATCH_ROWS}")
    while rows := op.get_bind().execute(statement, {"after": after}).all():
        yield rows
        after = rows[-1][0]


def _upgrade_articles() -> None:
    if _is_sqlite():
        op.execute("DROP TRIGGER unindex_article")
    new = [
        _required("permanent_id", sa.Text, ""),
        _required("page", sa.Integer, "0"),
        _required("kind", sa.Text, "story"),
        _required("continues_elsewhere", sa.Boolean, sa.false()),
        _required("has_pointer", sa.Boolean, sa.false()),
        _required("boxes", sa.Text, "[]"),
        *_optional(sa.Text, "headline", "place", "agency", "language"),
        *_optional(sa.Text, "continued_in", "continued_from", "linked_to"),
        sa.Column("summary_sentences", sa.Integer),
        sa.Column("index_keys", sa.LargeBinary),
    ]
    _rebuild("articles", new, last=("packed", "index_keys"))
    fill = sa.text(
        "UPDATE articles SET permanent_id = :permanent_id, page = :page, headline = :headline,"
        " continued_in = :continued_in, continued_from = :continued_from,"
        " continues_elsewhere = :continues_elsewhere, has_pointer = :has_pointer WHERE id = :id"
    )
    for rows in _in_batches("SELECT id, packed FROM articles WHERE id > :after ORDER BY id"):
        op.get_bind().execute(fill, [_columns_of(*row) for row in rows])
    _index("articles", "permanent_id", unique=True)
    _index("articles", "document_id", "page", "position")
    _index("articles", "document_id", "has_pointer", "page")
    _index("articles", "document_id", "linked_to")
    op.create_table(
        "retired_ids",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("permanent_id", sa.Text, nullable=False),
        _document_id("retired_ids"),
        sa.Column("page", sa.Integer, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("boxes", sa.Text, nullable=False),
        sa.Column("summary_sentences", sa.Integer),
        sa.PrimaryKeyConstraint("id", name="pk_retired_ids"),
        sa.UniqueConstraint("permanent_id", name="uq_retired_ids_permanent_id"),
    )
    _index("retired_ids", "document_id", "page")


def _columns_of(row_id: int, packed: bytes) -> dict[str, object]:
    article: dict[str, object] = json.loads(zlib.decompress(packed))
    return article | {
        "id": row_id,
        "permanent_id": secrets.token_hex(12),
        "has_pointer": bool(article["jump"] or article["continued_from"]),
    }


def _rebuild_sqlite_index() -> None:
    """Move the keys out of the index, which held them uncompressed. Deleted words are left behind."""
    op.execute("ALTER TABLE article_index RENAME TO earlier_index")
    op.execute(SQLITE_INDEX)
    columns = "rowid, headline, body, headline_sound, body_sound"
    op.execute(f"INSERT INTO article_index ({columns}) SELECT {columns} FROM earlier_index")
    keep = sa.text("UPDATE articles SET index_keys = :keys WHERE id = :id")
    for rows in _in_batches(
        f"SELECT {columns} FROM earlier_index WHERE rowid > :after ORDER BY rowid"
    ):
        keys = [{"id": n, "keys": zlib.compress("\n".join(row).encode())} for n, *row in rows]
        op.get_bind().execute(keep, keys)
    op.execute("DROP TABLE earlier_index")
    op.execute(SQLITE_GUARD)
