"""An index that holds all that the review queue counts and sorts by."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.drop_index("ix_pages_review_confidence", "pages")
    columns = ["review", "confidence", "layout_confidence", "notice", "document_id", "number"]
    op.create_index("ix_pages_queue", "pages", columns)
