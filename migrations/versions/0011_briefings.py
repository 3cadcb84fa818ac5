"""Briefings with what they have sent, and digests that are kept as they were."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def _belongs(table: str, column: str, parent: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [column], [f"{parent}.id"], name=f"fk_{table}_{column}", ondelete="CASCADE"
    )


def upgrade() -> None:
    op.create_table(
        "kept_digests",
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("topics", sa.Text(), nullable=False),
        sa.Column("after", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("report", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("user_id", "topics", "after", name="pk_kept_digests"),
        _belongs("kept_digests", "user_id", "users"),
    )
    op.create_table(
        "briefings",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("recipients", sa.Text(), nullable=False),
        sa.Column("time", sa.Text(), nullable=True),
        sa.Column("timezone", sa.Text(), nullable=False),
        sa.Column("weekdays", sa.Text(), nullable=False),
        sa.Column("next_at", sa.Double(), nullable=True),
        sa.Column("received_from", sa.Double(), nullable=False),
        sa.Column("sent", sa.Integer(), nullable=False),
        sa.Column("job_id", sa.Integer(), nullable=True),
        sa.Column("job_number", sa.Integer(), nullable=False),
        sa.Column("asked_at", sa.Double(), nullable=False),
        sa.Column("waits_until", sa.Double(), nullable=False),
        sa.Column("shown", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_briefings"),
        sa.UniqueConstraint("user_id", "name", name="uq_briefings_user_id_name"),
        _belongs("briefings", "user_id", "users"),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name="fk_briefings_job_id", ondelete="SET NULL"
        ),
    )
    op.create_index("ix_briefings_next_at", "briefings", ["next_at"])
    op.create_table(
        "briefing_topics",
        sa.Column("briefing_id", sa.Text(), nullable=False),
        sa.Column("topic_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("briefing_id", "topic_id", name="pk_briefing_topics"),
        _belongs("briefing_topics", "briefing_id", "briefings"),
        _belongs("briefing_topics", "topic_id", "topics"),
    )
    op.create_table(
        "briefing_stories",
        sa.Column("briefing_id", sa.Text(), nullable=False),
        sa.Column("permanent_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("briefing_id", "permanent_id", name="pk_briefing_stories"),
        _belongs("briefing_stories", "briefing_id", "briefings"),
    )
    op.create_table(
        "briefing_pages",
        sa.Column("briefing_id", sa.Text(), nullable=False),
        sa.Column("document_id", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("briefing_id", "document_id", "number", name="pk_briefing_pages"),
        _belongs("briefing_pages", "briefing_id", "briefings"),
        _belongs("briefing_pages", "document_id", "documents"),
    )
    op.create_index("ix_briefing_pages_document_id", "briefing_pages", ["document_id"])
    op.create_table(
        "sent_briefings",
        sa.Column("briefing_id", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("sent_at", sa.Double(), nullable=False),
        sa.Column("stories", sa.Integer(), nullable=False),
        sa.Column("recipients", sa.Text(), nullable=False),
        sa.Column("refusals", sa.Text(), nullable=False),
        sa.Column("link_key", sa.Text(), nullable=False),
        sa.Column("report", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("briefing_id", "number", name="pk_sent_briefings"),
        sa.UniqueConstraint("link_key", name="uq_sent_briefings_link_key"),
        _belongs("sent_briefings", "briefing_id", "briefings"),
    )
