"""Pages pass between tasks on their host's disk, and errors are stored as a code and its values."""

import json
import re

import sqlalchemy as sa
from alembic import op

from core.problems import Problem, to_record
from core.translatable import Message

revision = "0007"
down_revision = "0006"
# The pages that these images belong to start again from their scans.
DISCARDS = ("handovers",)


def upgrade() -> None:
    op.drop_table("handovers")
    op.add_column("jobs", sa.Column("host", sa.Text(), nullable=True))
    op.execute(
        "UPDATE jobs SET state = 'waiting', attempts = 0, lease_until = 0"
        " WHERE state IN ('published', 'running')"
    )
    database = op.get_bind()
    errors = database.execute(sa.text("SELECT id, error FROM jobs WHERE error IS NOT NULL"))
    for job_id, english in errors.all():
        database.execute(
            sa.text("UPDATE jobs SET error = :error WHERE id = :id"),
            {"id": job_id, "error": json.dumps(to_record(_parsed(english)))},
        )
    batches = database.execute(sa.text("SELECT id, refusals FROM batches WHERE refusals != '[]'"))
    for batch_id, refusals in batches.all():
        coded = [(name, to_record(_parsed(english))) for name, english in json.loads(refusals)]
        database.execute(
            sa.text("UPDATE batches SET refusals = :refusals WHERE id = :id"),
            {"id": batch_id, "refusals": json.dumps(coded)},
        )


def _parsed(english: str) -> Message:
    """Return the message that gives exactly this English.

    English that fits no template, as after a template is reworded, is kept whole.
    """
    # This template wraps another message, so it is tried first.
    if tried := _values(Problem.NO_ATTEMPTS_LEFT, english):
        return Message(Problem.NO_ATTEMPTS_LEFT, tried | {"reason": _parsed(tried["reason"])})
    for problem in Problem:
        if problem is not Problem.OTHER and (values := _values(problem, english)) is not None:
            return Message(problem, values)
    return Message(english)


def _values(template: str, english: str) -> dict[str, str] | None:
    pattern = re.sub(r"%\\\((\w+)\\\)s", r"(?P<\1>.+)", re.escape(template))
    match = re.fullmatch(pattern, english, re.DOTALL)
    return match.groupdict() if match else None
