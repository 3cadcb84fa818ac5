"""A task goes straight on to a quick page's next stages, and hands a slow page over."""

import io
from collections import Counter

import pytest
from PIL import Image
from sqlalchemy import select

from core.readers.print_pages import PrintPageReader
from store.submissions import accepting, changing, jobs
from store.submissions.jobs import Stage
from store.tables import Handover, Job, StoredDocument
from tests.support import pages
from tests.support.portal import publish, work_off
from workers import leases, stages


@pytest.fixture
def document(database, users):
    upload = accepting.Upload(io.BytesIO(pages.saved(Image.new("L", (40, 40), 255))), "a.png")
    return accepting.accept(database, users["one"], upload)


@pytest.fixture
def steps(monkeypatch):
    """Counts the reader's steps. A function in `steps.before` runs once, before the step so named."""
    counts = Counter()
    counts.before = {}

    def counted(name):
        real = getattr(PrintPageReader, name)

        def step(*arguments):
            counts[name] += 1
            counts.before.pop(name, lambda: None)()
            return real(*arguments)

        return step

    for name in ("preprocess", "segment", "recognize"):
        monkeypatch.setattr(PrintPageReader, name, counted(name))
    monkeypatch.setattr(stages, "TURN_SECONDS", 600)
    return counts


def take_turn(database, settings, job_id, stage):
    return leases.run(database, settings, job_id, stage, stages.Turn(database, settings).do)


def stored(database, column):
    with database.read() as session:
        return sorted(session.scalars(select(column)))


def test_a_quick_page_is_read_and_summarised_in_one_turn(database, settings, document, steps):
    [order] = publish(database)
    assert take_turn(database, settings, order.job_id, order.stage) is None
    assert stored(database, StoredDocument.status) == ["done"]
    assert steps == {"preprocess": 1, "segment": 1, "recognize": 1}


def test_a_slow_page_is_handed_over_after_each_stage(
    database, settings, document, steps, monkeypatch
):
    monkeypatch.setattr(stages, "TURN_SECONDS", 0)
    [order] = publish(database)
    assert take_turn(database, settings, order.job_id, Stage.PREPROCESS) is Stage.SEGMENT
    assert take_turn(database, settings, order.job_id, Stage.SEGMENT) is Stage.RECOGNIZE
    assert stored(database, Handover.stage) == ["preprocess", "segment"]
    assert take_turn(database, settings, order.job_id, Stage.RECOGNIZE) is Stage.SUMMARIZE
    assert take_turn(database, settings, order.summary_id, Stage.SUMMARIZE) is None
    assert (stored(database, StoredDocument.status), stored(database, Handover.stage)) == (
        ["done"],
        [],
    )
    assert steps == {"preprocess": 1, "segment": 1, "recognize": 1}


def test_a_turn_that_ends_midway_hands_over_all_that_it_has_made(
    database, settings, document, steps, monkeypatch
):
    steps.before["segment"] = lambda: monkeypatch.setattr(stages.Turn, "_has_time", False)
    [order] = publish(database)
    assert take_turn(database, settings, order.job_id, order.stage) is Stage.RECOGNIZE
    assert take_turn(database, settings, order.job_id, Stage.RECOGNIZE) is Stage.SUMMARIZE
    assert steps == {"preprocess": 1, "segment": 1, "recognize": 1}


def test_a_stage_that_is_tried_again_makes_afresh_what_was_only_in_memory(
    database, settings, document, steps
):
    steps.before["recognize"] = lambda: 1 / 0
    [order] = publish(database)
    assert take_turn(database, settings, order.job_id, order.stage) is None
    with database.read() as session:
        job = session.get_one(Job, order.job_id)
    assert (job.stage, job.state, job.attempts) == ("recognize", "waiting", 1)
    work_off(database, settings)
    assert stored(database, StoredDocument.status) == ["done"]
    assert steps == {"preprocess": 2, "segment": 2, "recognize": 2}


def test_a_page_that_is_cancelled_during_a_turn_goes_no_further(
    database, settings, document, steps
):
    def cancel():
        with database.write() as session:
            jobs.lock_document(session, document.id)
            changing.cancel(session, session.get_one(StoredDocument, document.id))

    steps.before["preprocess"] = cancel
    [order] = publish(database)
    assert take_turn(database, settings, order.job_id, order.stage) is None
    assert (stored(database, StoredDocument.status), steps) == (["cancelled"], {"preprocess": 1})
