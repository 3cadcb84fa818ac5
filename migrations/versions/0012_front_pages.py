"""Which pages are front pages. The running service finds those that are already stored."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

# Until now, the only number of a page's own that other files could overrule was one by position.
OWN_ORIGINS = """
UPDATE placements SET own_label_origin = CASE WHEN label_origin <> 'other_files' THEN label_origin
    WHEN own_label IS NOT NULL THEN 'position' END
WHERE label_origin IS NOT NULL
"""


def upgrade() -> None:
    op.add_column(
        "pages", sa.Column("is_front_page", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("placements", sa.Column("own_label_origin", sa.Text))
    op.execute(OWN_ORIGINS)
