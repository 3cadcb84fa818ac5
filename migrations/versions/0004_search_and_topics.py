"""An index of alternatives in place of sounds, with narrow rows to count by; topics and digests."""

import zlib

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

BATCH_ROWS = 500
SQLITE_INDEX = (
    "DROP TABLE article_index",
    "CREATE VIRTUAL TABLE article_index"
    " USING fts5(headline, body, alternatives, tokenize='ascii', content='')",
    "CREATE TABLE article_index_entries (rowid INTEGER PRIMARY KEY,"
    " document_id TEXT NOT NULL, page INTEGER NOT NULL, kind TEXT NOT NULL)",
    "INSERT INTO article_index_entries"
    " SELECT id, document_id, page, kind FROM articles WHERE index_keys IS NOT NULL",
    "CREATE INDEX article_index_entries_page ON article_index_entries (document_id, page, kind)",
)
POSTGRESQL_INDEX = (
    # Vectors are kept outside their rows, so that counting matches reads few pages. PostgreSQL
    # moves values out only from a row of over 2 KB, hence the padding, which it compresses away.
    "CREATE TABLE new_index (rowid integer NOT NULL, document_id text NOT NULL,"
    " page integer NOT NULL, kind text NOT NULL, terms tsvector NOT NULL,"
    " padding text NOT NULL DEFAULT repeat(' ', 2048)) WITH (toast_tuple_target = 128)",
    "ALTER TABLE new_index ALTER terms SET STORAGE EXTERNAL, ALTER document_id SET STORAGE PLAIN",
    "INSERT INTO new_index SELECT rowid, document_id, page, kind, terms"
    " FROM article_index JOIN articles ON id = rowid ORDER BY rowid",
    "DROP TABLE article_index",
    "ALTER TABLE new_index RENAME TO article_index",
    "ALTER TABLE article_index ADD PRIMARY KEY (rowid),"
    " ADD FOREIGN KEY (rowid) REFERENCES articles (id) ON DELETE CASCADE",
    # Every lookup reads the whole list of pending entries, so it is kept short.
    "CREATE INDEX ix_article_index_terms ON article_index USING gin (terms)"
    " WITH (gin_pending_list_limit = 256)",
    "CREATE INDEX ix_article_index_page ON article_index (document_id, page)",
)


def upgrade() -> None:
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    for statement in SQLITE_INDEX if is_sqlite else POSTGRESQL_INDEX:
        op.execute(statement)
    if is_sqlite:
        _refill_sqlite_index()
    _create_tables()


def _refill_sqlite_index() -> None:
    """Index the keys that each row keeps. They serve until the service has refreshed its page."""
    connection, after = op.get_bind(), -1
    batch = sa.text(
        "SELECT id, index_keys FROM articles WHERE id > :after AND index_keys IS NOT NULL"
        f" ORDER BY id LIMIT {BATCH_ROWS}"
    )
    while found := connection.execute(batch, {"after": after}).all():
        rows = []
        for after, packed in found:
            headline, body, *_ = zlib.decompress(packed).decode().split("\n")
            keys = zlib.compress(f"{headline}\n{body}\n".encode())
            rows.append({"id": after, "headline": headline, "body": body, "keys": keys})
        for statement in (
            "INSERT INTO article_index (rowid, headline, body, alternatives)"
            " VALUES (:id, :headline, :body, '')",
            "UPDATE articles SET index_keys = :keys WHERE id = :id",
        ):
            connection.execute(sa.text(statement), rows)


def _reference(table: str, name: str, target: str) -> sa.Column[int]:
    key = sa.ForeignKey(f"{target}.id", ondelete="CASCADE", name=f"fk_{table}_{name}")
    return sa.Column(name, sa.Integer, key, nullable=False)


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def _create_tables() -> None:
    op.create_table(
        "alternatives",
        _reference("alternatives", "article_id", "articles"),
        *_texts("pairs"),
        sa.PrimaryKeyConstraint("article_id", name="pk_alternatives"),
    )
    op.create_table(
        "file_jumps",
        _reference("file_jumps", "start_id", "articles"),
        _reference("file_jumps", "rest_id", "articles"),
        sa.PrimaryKeyConstraint("start_id", name="pk_file_jumps"),
        sa.UniqueConstraint("rest_id", name="uq_file_jumps_rest_id"),
    )
    op.create_table(
        "topics",
        *_texts("id", "name", "query", "spellings", "filters"),
        _reference("topics", "user_id", "users"),
        sa.Column("digests", sa.Integer, nullable=False),
        sa.Column("digested_at", sa.Double),
        sa.PrimaryKeyConstraint("id", name="pk_topics"),
        sa.UniqueConstraint("user_id", "name", name="uq_topics_user_id_name"),
    )
    topic = sa.ForeignKey("topics.id", ondelete="CASCADE", name="fk_topic_stories_topic_id")
    op.create_table(
        "topic_stories",
        sa.Column("topic_id", sa.Text, topic, nullable=False),
        *_texts("permanent_id"),
        sa.Column("digest", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("topic_id", "permanent_id", name="pk_topic_stories"),
    )
    op.create_table(
        "digest_drafts",
        _reference("digest_drafts", "user_id", "users"),
        *_texts("source", "edits"),
        sa.PrimaryKeyConstraint("user_id", "source", name="pk_digest_drafts"),
    )
