"""Papers and issues as rows, readers, opened collections, and scans outside the database."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

# Each page goes into its document's issue. The running service then looks at its masthead.
PLACE_PAGES = """
INSERT INTO placements (document_id, number, user_id, is_in_issue, issue_id, title, date, edition,
    label, own_title, own_edition)
SELECT d.id, j.page, d.user_id, d.layout = 'page',
    (SELECT i.id FROM issues i JOIN papers ON papers.id = i.paper_id
        WHERE d.layout = 'page' AND papers.name = coalesce(d.title, '')
        AND i.date = coalesce(d.date, '') AND i.edition = coalesce(d.edition, '')
        AND i.document_id = CASE WHEN d.date IS NULL OR d.title IS NULL THEN d.id ELSE '' END),
    d.title, d.date, d.edition,
    coalesce(CAST(d.first_page + j.page - 1 AS TEXT), p.label,
        CASE WHEN d.page_count > 1 THEN CAST(j.page AS TEXT) END),
    d.title, d.edition
FROM documents d JOIN jobs j ON j.document_id = d.id AND j.page > 0
    LEFT JOIN pages p ON p.document_id = d.id AND p.number = j.page
WHERE d.needs_placing
"""


def _text(name: str, refers_to: str = "", table: str = "", on_delete: str = "") -> sa.Column[str]:
    key = f"fk_{table}_{name}"
    keys = [sa.ForeignKey(refers_to, ondelete=on_delete or None, name=key)] if refers_to else []
    return sa.Column(name, sa.Text, *keys, nullable=False)


def _index(table: str, *columns: str) -> None:
    op.create_index(f"ix_{table}_{'_'.join(columns)}", table, list(columns))


def upgrade() -> None:
    for table, name, kind, default in (
        ("users", "is_reader", sa.Boolean, sa.false()),
        ("documents", "audience", sa.Integer, sa.text("0")),
        ("documents", "needs_placing", sa.Boolean, sa.false()),
        ("previews", "created_at", sa.Double, sa.text("0")),
    ):
        op.add_column(table, sa.Column(name, kind, nullable=False, server_default=default))
    op.add_column("files", sa.Column("location", sa.Text))
    _index("documents", "audience")
    _index("documents", "needs_placing")
    _replace_filter_indexes()
    _index("previews", "created_at")
    op.create_table(
        "open_collections",
        _text("name"),
        sa.Column("audience", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_open_collections"),
    )
    op.create_table(
        "stray_copies",
        _text("file_id"),
        _text("location"),
        sa.Column("unused_after", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("file_id", "location", name="pk_stray_copies"),
    )
    archive_id = sa.text("INSERT INTO secrets (name, value) VALUES ('archive_id', :value)")
    op.execute(archive_id.bindparams(value=secrets.token_hex(12)))
    _create_papers()
    _create_placements()
    _fill()


def _replace_filter_indexes() -> None:
    for name in ("collection", "title", "date"):
        op.drop_index(f"ix_documents_{name}", "documents")
    op.create_index(
        "ix_documents_collection", "documents", ["collection", "audience", "user_id", "deleted_at"]
    )
    op.create_index(
        "ix_documents_unread",
        "documents",
        ["title", "date"],
        sqlite_where=sa.text("has_result = 0"),
        postgresql_where=sa.text("NOT has_result"),
    )


def _create_papers() -> None:
    op.create_table(
        "papers",
        _text("id"),
        _text("name"),
        sa.PrimaryKeyConstraint("id", name="pk_papers"),
        sa.UniqueConstraint("name", name="uq_papers_name"),
    )
    op.create_table(
        "spellings",
        _text("name"),
        _text("paper_id", "papers.id", "spellings", "CASCADE"),
        _text("former_id"),
        sa.PrimaryKeyConstraint("name", name="pk_spellings"),
    )
    key = "paper_id", "date", "edition", "document_id"
    op.create_table(
        "issues",
        _text("id"),
        _text("paper_id", "papers.id", "issues"),
        *map(_text, key[1:]),
        sa.PrimaryKeyConstraint("id", name="pk_issues"),
        sa.UniqueConstraint(*key, name=f"uq_issues_{'_'.join(key)}"),
    )
    op.create_table(
        "moved_issues",
        _text("id"),
        _text("issue_id", "issues.id", "moved_issues", "CASCADE"),
        _text("title"),
        sa.PrimaryKeyConstraint("id", name="pk_moved_issues"),
    )
    _index("moved_issues", "issue_id")


def _create_placements() -> None:
    optional = "title", "date", "edition", "label", "own_title", "own_edition", "name_stem"
    op.create_table(
        "placements",
        _text("document_id"),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("user_id", sa.Integer, nullable=False),
        sa.Column("audience", sa.Integer, nullable=False, server_default=sa.text("0")),
        sa.Column("is_in_issue", sa.Boolean, nullable=False),
        sa.Column("issue_id", sa.Text, sa.ForeignKey("issues.id", name="fk_placements_issue_id")),
        *(sa.Column(name, sa.Text) for name in optional),
        sa.PrimaryKeyConstraint("document_id", "number", name="pk_placements"),
    )
    _index("placements", "issue_id", "document_id")
    _index("placements", "issue_id", "audience", "user_id")
    _index("placements", "date", "user_id", "document_id")
    _index("placements", "title", "date", "document_id")


def _fill() -> None:
    connection = op.get_bind()
    op.execute("UPDATE documents SET needs_placing = has_result AND deleted_at IS NULL")
    found = connection.execute(
        sa.text(
            "SELECT DISTINCT coalesce(title, '') AS title, coalesce(date, '') AS date,"
            " coalesce(edition, '') AS edition,"
            " CASE WHEN date IS NULL OR title IS NULL THEN id ELSE '' END AS document_id"
            " FROM documents WHERE needs_placing AND layout = 'page'"
        )
    ).all()
    papers = {row.title: secrets.token_hex(12) for row in found}
    if found:
        connection.execute(
            sa.text("INSERT INTO papers (id, name) VALUES (:id, :name)"),
            [{"id": paper_id, "name": name} for name, paper_id in papers.items()],
        )
        connection.execute(
            sa.text(
                "INSERT INTO issues (id, paper_id, date, edition, document_id)"
                " VALUES (:id, :paper_id, :date, :edition, :document_id)"
            ),
            [
                {"id": secrets.token_hex(12), "paper_id": papers[row.title], **row._asdict()}
                for row in found
            ],
        )
    op.execute(PLACE_PAGES)
