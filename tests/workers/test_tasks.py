"""The four tasks of a page, run in this process."""

import errno
import io
from collections import Counter

import pytest
from PIL import Image
from sqlalchemy import select

from core.document import Page, ReadPage
from core.readers.print_pages import PrintPageReader
from store.job_queue import job_control, jobs
from store.submissions import accepting
from store.tables import Job, StoredArticle, StoredDocument, StoredPage
from tests.support import pages
from tests.support.portal import as_host, publish, work_off
from workers import housekeeping, tasks
from workers.scratch import Scratch
from workers.worker import remove_abandoned_pages

BLANK = Image.new("L", (40, 40), 255)


def accept(database, users, *images):
    upload = accepting.Upload(io.BytesIO(pages.book(*images)), "a.tif")
    return accepting.accept(database, users["one"], upload)


@pytest.fixture
def steps(monkeypatch):
    """Counts the reader's steps. A function in `steps.before` runs before the step so named."""
    counts = Counter()
    counts.before = {}

    def counted(name):
        real = getattr(PrintPageReader, name)

        def step(*arguments):
            counts[name] += 1
            counts.before.get(name, lambda: None)()
            return real(*arguments)

        return step

    for name in ("preprocess", "segment", "recognize"):
        monkeypatch.setattr(PrintPageReader, name, counted(name))
    return counts


def stored(database, column):
    with database.read() as session:
        return sorted(session.scalars(select(column)))


def first_page(database):
    with database.read() as session:
        return session.scalars(select(Job).filter_by(page=1)).one()


def cancel(database, document):
    with database.write() as session:
        jobs.lock_document(session, document.id)
        job_control.cancel(session, session.get_one(StoredDocument, document.id))


def test_each_task_does_its_own_step_and_only_the_last_stores_anything(database, users, steps):
    accept(database, users, pages.clipping())
    [order] = publish(database)
    *earlier, last = tasks.tasks_for(order).tasks
    names = ["preprocess", "segment", "recognize"]
    assert [task.task for task in (*earlier, last)] == [
        f"akhbar.{n}" for n in (*names, "summarize")
    ]
    with as_host(database) as host:
        for count, task in enumerate(earlier, 1):
            task.apply(throw=True)
            assert steps == dict.fromkeys(names[:count], 1)
            assert stored(database, StoredPage.number) == stored(database, StoredArticle.id) == []
        last.apply(throw=True)
        assert host.scratch.attempts() == set()
    assert stored(database, StoredDocument.status) == ["done"]
    assert steps == dict.fromkeys(names, 1)


def test_a_page_through_the_chain_equals_the_page_that_is_read_directly(portal, sample):
    assert portal.page(portal.read())[1].page == sample.page


def test_only_the_last_page_ends_its_document(database, users):
    accept(database, users, BLANK, BLANK)
    statuses = []
    with as_host(database):
        for order in reversed(publish(database)):
            tasks.tasks_for(order).apply(throw=True)
            statuses += stored(database, StoredDocument.status)
    assert (statuses, publish(database)) == (["running", "done"], [])


def test_a_page_that_always_fails_in_a_late_stage_starts_three_times(database, users, steps):
    steps.before["recognize"] = lambda: 1 / 0
    accept(database, users, BLANK)
    work_off(database)
    assert steps == {"preprocess": 3, "segment": 3, "recognize": 3}
    assert str(first_page(database).error) == (
        "The recognize stage failed with ZeroDivisionError. It was tried 3 times."
    )
    assert stored(database, StoredDocument.status) == ["failed"]


def test_a_page_whose_scratch_files_are_lost_starts_again_at_no_cost(database, users, steps):
    accept(database, users, BLANK)
    [order] = publish(database)
    with as_host(database):
        tasks.preprocess.apply([order.job_id], throw=True)
    with as_host(database):
        tasks.segment.apply([order.job_id], throw=True)
    job = first_page(database)
    assert (job.state, job.attempts, job.error) == ("waiting", 0, None)
    work_off(database)
    assert stored(database, StoredDocument.status) == ["done"]
    assert steps == {"preprocess": 2, "segment": 1, "recognize": 1}


def test_a_full_scratch_disk_makes_the_page_wait_and_says_why(database, users, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Scratch, "save", full)
    accept(database, users, BLANK)
    work_off(database)
    job = first_page(database)
    assert (job.state, job.attempts) == ("waiting", 0)
    assert str(job.error) == "The worker's disk is full. Work will resume by itself."


def test_a_page_that_is_cancelled_in_a_stage_goes_no_further(database, users, steps):
    document = accept(database, users, BLANK)
    steps.before["segment"] = lambda: cancel(database, document)
    [order] = publish(database)
    with as_host(database) as host:
        tasks.tasks_for(order).apply(throw=True)
        assert host.scratch.attempts() == set()
    assert stored(database, StoredDocument.status) == ["cancelled"]
    assert steps == {"preprocess": 1, "segment": 1}


def test_a_second_reading_that_is_cancelled_is_cited_as_far_as_it_came(
    database, users, monkeypatch
):
    document = accept(database, users, BLANK, BLANK)
    work_off(database)
    with database.write() as session:
        job_control.retry(session, session.get_one(StoredDocument, document.id), every_page=True)
    dated = ReadPage(Page(1, 40, 40, date="1998-05-12"))
    monkeypatch.setattr(PrintPageReader, "assemble", lambda *_: dated)
    with as_host(database):
        tasks.tasks_for(publish(database)[0]).apply(throw=True)
    cancel(database, document)
    housekeeping.tidy(database)
    assert stored(database, StoredDocument.date) == ["1998-05-12"]


def test_a_worker_keeps_the_pixels_of_another_host_that_uses_the_same_folder(database, users):
    accept(database, users, BLANK)
    [order] = publish(database)
    with as_host(database) as host:
        tasks.preprocess.apply([order.job_id], throw=True)
        other = Scratch(host.scratch.folder)
        other.host_name = "elsewhere"
        remove_abandoned_pages(database, other)
        assert host.scratch.attempts() == {(order.job_id, 1)}


def test_the_worker_removes_the_pixels_of_a_page_that_is_cancelled_between_stages(database, users):
    cancelled, _ = accept(database, users, BLANK), accept(database, users, BLANK)
    orders = publish(database)
    with as_host(database) as host:
        for order in orders:
            tasks.preprocess.apply([order.job_id], throw=True)
        cancel(database, cancelled)
        remove_abandoned_pages(database, host.scratch)
        assert [job_id for job_id, _ in host.scratch.attempts()] == [orders[1].job_id]
