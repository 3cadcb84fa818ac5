"""What an upgrade makes of a released archive's unfinished jobs and stored errors."""

import json

import pytest
from sqlalchemy import select, text

from store import schema
from store.database import Database
from store.submissions.uploads import refusals_of
from store.tables import Batch, Job, StoredDocument
from tests.store import archive_0001
from tests.support.portal import work_off

CRASHED = "The worker crashed or ran out of time in the segment stage. It was tried 3 times."
TOO_LONG = "The file has more than the limit of 5000 pages. Split it."
UNKNOWN = "Something that 100% nobody wrote."


@pytest.fixture
def released(settings, request):
    """An archive at the revision of release 0.2.0, and the id of its half-read document."""
    answers = archive_0001.restore(settings, request)
    database = Database(settings)
    with pytest.MonkeyPatch.context() as patch:
        upgrade = schema.command.upgrade
        patch.setattr(schema.command, "upgrade", lambda config, _: upgrade(config, "0005"))
        schema.migrate(database)
    yield database, answers["ids"]["mid_chain"]
    database.engine.dispose()


def execute(database, statement, **values):
    with database.write() as session:
        session.execute(text(statement), values)


@pytest.mark.parametrize(("stage", "state"), [("segment", "published"), ("recognize", "running")])
def test_a_half_read_page_is_finished_after_the_upgrade(released, stage, state):
    database, document_id = released
    execute(
        database,
        "UPDATE jobs SET stage = :stage, state = :state, attempts = 3, lease_until = 1e12"
        " WHERE document_id = :id AND page = 1",
        stage=stage,
        state=state,
        id=document_id,
    )
    execute(database, "INSERT INTO handovers SELECT id, 'preprocess', :data FROM jobs", data=b"0")
    schema.migrate(database)
    work_off(database)
    with database.read() as session:
        assert session.get_one(StoredDocument, document_id).status == "done"


def test_stored_errors_get_their_codes_and_keep_their_english(released):
    database, _ = released
    execute(database, "UPDATE jobs SET error = :error", error=CRASHED)
    refusals = [["a.pdf", TOO_LONG], ["b.pdf", UNKNOWN]]
    execute(database, "UPDATE batches SET refusals = :all", all=json.dumps(refusals))
    schema.migrate(database)
    with database.read() as session:
        reason = {"code": "worker_crashed", "values": {"stage": "segment"}}
        assert json.loads(session.scalar(text("SELECT error FROM jobs"))) == {
            "code": "no_attempts_left",
            "values": {"reason": reason, "attempts": "3"},
        }
        assert str(session.scalar(select(Job.error))) == CRASHED
        batch = session.scalar(select(Batch))
        assert [why["code"] for _, why in json.loads(batch.refusals)] == ["too_many_pages", "other"]
        assert [[name, str(why)] for name, why in refusals_of(batch)] == refusals
