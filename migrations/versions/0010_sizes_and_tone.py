"""Each story's size and tone. The running service measures the pages that are already stored."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

UNMEASURED = """
INSERT INTO page_sizes (document_id, number, is_measured) SELECT document_id, number, false FROM pages
"""


def upgrade() -> None:
    op.add_column(
        "pages", sa.Column("is_whole_page", sa.Boolean, nullable=False, server_default=sa.false())
    )
    for name in ("page_share", "area_cm2"):
        op.add_column("articles", sa.Column(name, sa.Double))
    for name in ("tone", "tone_from"):
        op.add_column("articles", sa.Column(name, sa.Text))
    op.add_column("retired_ids", sa.Column("tone", sa.Text))
    op.create_index("ix_articles_tone", "articles", ["tone"])
    document = sa.ForeignKey("documents.id", ondelete="CASCADE", name="fk_page_sizes_document_id")
    op.create_table(
        "page_sizes",
        sa.Column("document_id", sa.Text, document, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("is_measured", sa.Boolean, nullable=False),
        sa.Column("area_cm2", sa.Double),
        sa.PrimaryKeyConstraint("document_id", "number", name="pk_page_sizes"),
    )
    op.create_index("ix_page_sizes_is_measured", "page_sizes", ["is_measured"])
    op.execute(UNMEASURED)
