"""What users gave apart from what was guessed, and the origin of each page's details."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

# These origins are provisional: the running service then places every document again.
SET_ORIGINS = """
UPDATE placements SET
    own_label = label,
    title_origin = CASE WHEN d.given_title IS NOT NULL THEN 'given'
        WHEN own_title IS NOT NULL THEN 'printed' WHEN title IS NOT NULL THEN 'other_files' END,
    date_origin = CASE WHEN d.given_date = date THEN 'given' WHEN date IS NOT NULL THEN 'printed' END,
    edition_origin = CASE WHEN d.given_edition IS NOT NULL THEN 'given'
        WHEN own_edition IS NOT NULL THEN 'printed' WHEN edition IS NOT NULL THEN 'other_files' END,
    label_origin = CASE WHEN d.given_first_page IS NOT NULL THEN 'given'
        WHEN label IS NOT NULL THEN 'other_pages' END
FROM documents d WHERE d.id = placements.document_id
"""
OLD_ISSUE_KEY = "uq_issues_paper_id_date_edition_document_id"


def upgrade() -> None:
    _separate_given_details()
    op.add_column(
        "pages", sa.Column("corrected_details", sa.Text, nullable=False, server_default="")
    )
    for name in ("title_origin", "date_origin", "edition_origin", "label_origin", "own_label"):
        op.add_column("placements", sa.Column(name, sa.Text))
    op.drop_column("placements", "name_stem")
    op.execute(SET_ORIGINS)
    _split_issue_keys()
    op.create_table(
        "moved_papers",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("user_id", sa.Integer, nullable=False),
        sa.Column("audience", sa.Integer, nullable=False),
        sa.Column("paper_id", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", "user_id", name="pk_moved_papers"),
        sa.ForeignKeyConstraint(
            ["paper_id"], ["papers.id"], name="fk_moved_papers_paper_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_moved_papers_paper_id", "moved_papers", ["paper_id"])


def _separate_given_details() -> None:
    """Keep on a document only what a user gave. Its guesses are in its placements."""
    for name in ("title", "date", "edition"):
        op.execute(f"ALTER TABLE documents RENAME COLUMN {name} TO given_{name}")
    op.add_column("documents", sa.Column("given_first_page", sa.Text))
    op.execute(
        "UPDATE documents SET given_title = CASE WHEN title_is_given THEN given_title END,"
        " given_date = CASE WHEN date_is_given THEN given_date END,"
        " given_first_page = CAST(first_page AS TEXT),"
        " needs_placing = has_result AND deleted_at IS NULL"
    )
    for name in ("title_is_given", "date_is_given", "first_page"):
        op.drop_column("documents", name)


def _split_issue_keys() -> None:
    """Move each "USER STEM" out of `issues.document_id`, into columns of their own."""
    key = ["paper_id", "date", "edition", "document_id", "user_id", "name_stem"]
    with op.batch_alter_table("issues") as batch:
        batch.add_column(sa.Column("user_id", sa.Integer, nullable=False, server_default="0"))
        batch.add_column(sa.Column("name_stem", sa.Text, nullable=False, server_default=""))
        batch.drop_constraint(OLD_ISSUE_KEY, type_="unique")
        batch.create_unique_constraint("uq_issues", key)
    connection = op.get_bind()
    joined = sa.text("SELECT id, document_id FROM issues WHERE document_id LIKE '% %'")
    split = sa.text(
        "UPDATE issues SET document_id = '', user_id = :user_id, name_stem = :stem WHERE id = :id"
    )
    for issue_id, both in connection.execute(joined).all():
        user_id, _, stem = both.partition(" ")
        connection.execute(split, {"id": issue_id, "user_id": int(user_id), "stem": stem})
