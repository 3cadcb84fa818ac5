"""Claims that are bound to where the database is, the trash, damaged scans and the keys of uploads."""

import sqlalchemy as sa
from alembic import op

from store.database import whereabouts

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    upgraded_in = sa.text("INSERT INTO secrets (name, value) VALUES ('upgraded_in', :value)")
    op.execute(upgraded_in.bindparams(value=whereabouts(op.get_bind())))
    with op.batch_alter_table("stray_copies") as batch:
        batch.alter_column("unused_after", existing_type=sa.Double(), nullable=True)
    op.create_index("ix_stray_copies_unused_after", "stray_copies", ["unused_after"])
    op.create_table(
        "used_trash",
        sa.Column("location", sa.Text(), nullable=False),
        sa.Column("used_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("location", name="pk_used_trash"),
    )
    op.create_table(
        "damaged_files",
        sa.Column("file_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("file_id", name="pk_damaged_files"),
        sa.ForeignKeyConstraint(
            ["file_id"], ["files.id"], name="fk_damaged_files_file_id", ondelete="CASCADE"
        ),
    )
    op.create_table(
        "upload_keys",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("document_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_upload_keys"),
        sa.ForeignKeyConstraint(
            ["document_id"], ["documents.id"], name="fk_upload_keys_document_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_upload_keys_document_id", "upload_keys", ["document_id"])
