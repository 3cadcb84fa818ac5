"""An index of alternatives in place of sounds, with a log of its changes; topics and digests."""

import zlib

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

BATCH_ROWS = 500
_ENTRIES = (
    "CREATE TABLE article_index_entries (rowid INTEGER PRIMARY KEY,"
    " document_id TEXT NOT NULL, page INTEGER NOT NULL, kind TEXT NOT NULL)",
    "CREATE INDEX article_index_entries_page ON article_index_entries (document_id, page, kind)",
)
_FILL_ENTRIES = "INSERT INTO article_index_entries SELECT id, document_id, page, kind FROM articles"
# What changes a search's catalogue: each table and event, with the row that names the document.
_WATCHED = (
    ("article_index_entries", "INSERT", "new"),
    ("article_index_entries", "DELETE", "old"),
    ("placements", "INSERT", "new"),
    ("placements", "UPDATE OF title, date", "new"),
    ("placements", "DELETE", "old"),
)
SQLITE_INDEX = (
    "DROP TABLE article_index",
    "CREATE VIRTUAL TABLE article_index USING fts5(headline, body, alternatives, prefixed,"
    " tokenize=\"ascii tokenchars '^?'\", content='')",
    *_ENTRIES,
    f"{_FILL_ENTRIES} WHERE index_keys IS NOT NULL",
    "CREATE TABLE article_index_changes (stamp INTEGER PRIMARY KEY, document_id TEXT NOT NULL)",
    "CREATE INDEX article_index_changes_document ON article_index_changes (document_id)",
    *(
        f"CREATE TRIGGER stamp_{table}_{event.split()[0].lower()} AFTER {event} ON {table} BEGIN"
        f" INSERT INTO article_index_changes (document_id) VALUES ({row}.document_id);"
        f" DELETE FROM article_index_changes WHERE document_id = {row}.document_id"
        " AND stamp < last_insert_rowid(); END"
        for table, event, row in _WATCHED
    ),
)
POSTGRESQL_INDEX = (
    *_ENTRIES,
    f"{_FILL_ENTRIES} WHERE id IN (SELECT rowid FROM article_index)",
    # Vectors are kept outside their rows, so that listing matches reads few pages. PostgreSQL
    # moves values out only from a row of over 2 KB, hence the padding, which it compresses away.
    "CREATE TABLE new_index (rowid integer NOT NULL, terms tsvector NOT NULL, padding text"
    " GENERATED ALWAYS AS (CASE WHEN length(terms) < 160 THEN repeat(' ', 2048) END) STORED)"
    " WITH (toast_tuple_target = 128)",
    "ALTER TABLE new_index ALTER terms SET STORAGE EXTERNAL",
    "INSERT INTO new_index SELECT rowid, terms || CAST('!unpaired' AS tsvector)"
    " FROM article_index ORDER BY rowid",
    "DROP TABLE article_index",
    "ALTER TABLE new_index RENAME TO article_index",
    "ALTER TABLE article_index ADD PRIMARY KEY (rowid),"
    " ADD FOREIGN KEY (rowid) REFERENCES articles (id) ON DELETE CASCADE",
    # Every lookup reads the whole list of pending entries, so it is kept short.
    "CREATE INDEX ix_article_index_terms ON article_index USING gin (terms)"
    " WITH (gin_pending_list_limit = 256)",
    "CREATE TABLE article_index_changes (stamp bigint, document_id text,"
    " PRIMARY KEY (document_id, stamp))",
    "CREATE INDEX article_index_changes_stamp ON article_index_changes (stamp)",
    # Each transaction writes a row of its own and passes over locked ones, so none waits here.
    """CREATE FUNCTION stamp_document() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE changed text := coalesce(new.document_id, old.document_id);
    BEGIN
        INSERT INTO article_index_changes VALUES (txid_current(), changed) ON CONFLICT DO NOTHING;
        IF found THEN
            DELETE FROM article_index_changes WHERE document_id = changed AND stamp IN (
                SELECT stamp FROM article_index_changes
                WHERE document_id = changed AND stamp <> txid_current() FOR UPDATE SKIP LOCKED
            );
        END IF;
        RETURN NULL;
    END $$""",
    *(
        f"CREATE TRIGGER stamp_{event.split()[0].lower()} AFTER {event} ON {table}"
        " FOR EACH ROW EXECUTE FUNCTION stamp_document()"
        for table, event, _ in _WATCHED
    ),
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
            prefixed = " ".join(f"^{key}" for key in headline.split())
            rows.append({"id": after, "top": headline, "body": body, "p": prefixed, "keys": keys})
        for statement in (
            "INSERT INTO article_index (rowid, headline, body, alternatives, prefixed)"
            " VALUES (:id, :top, :body, '', :p)",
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
