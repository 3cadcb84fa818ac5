import io
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from sqlalchemy import event, func, select, update
from sqlalchemy.exc import OperationalError

from core.problems import Problem
from core.translatable import Message
from store.disk import DiskFullError
from store.job_queue import jobs
from store.job_queue.jobs import LeaseLostError, Stage, State
from store.originals import files
from store.submissions import accepting
from store.tables import Chunk, File, Job, StoredDocument
from tests.support import pages
from tests.support.portal import as_host, publish
from workers import leases

DISK_FULL = sqlite3.OperationalError("database or disk is full")
DISK_FULL.sqlite_errorcode = sqlite3.SQLITE_FULL


def accept(database, users, count=1, **options):
    data = pages.book(*[Image.new("L", (40, 40), 255)] * count)
    return accepting.accept(
        database, users["one"], accepting.Upload(io.BytesIO(data), "a.tif", **options)
    )


def claim(database, job_id, stage=Stage.PREPROCESS, lease=60, host="here"):
    with database.write() as session:
        return jobs.claim(session, job_id, stage, jobs.Claimant("process", host, lease))


def job(database, job_id):
    with database.read() as session:
        return session.get_one(Job, job_id)


def expire_all(database):
    with database.write() as session:
        for job_id in jobs.overdue(session):
            jobs.expire(session, job_id)


def test_a_file_is_stored_once_and_reads_back_from_any_offset(database):
    data = bytes(range(251)) * 10_000
    file_id = files.digest(io.BytesIO(data))
    for _ in range(2):
        with database.write() as session:
            files.put(session, io.BytesIO(data), file_id)
    with files.StoredFile(database, file_id) as stored, database.read() as session:
        stored.seek(files.CHUNK - 5)
        assert (stored.read(10), session.scalar(select(func.count(Chunk.number)))) == (
            data[files.CHUNK - 5 : files.CHUNK + 5],
            3,
        )
        stored.seek(0)
        assert stored.read() == data


def test_an_upload_that_breaks_off_leaves_nothing(database, users):
    def break_off(connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO jobs"):
            raise OperationalError(statement, None, DISK_FULL)

    event.listen(database.engine, "before_cursor_execute", break_off)
    with pytest.raises(DiskFullError):
        accept(database, users)
    with database.read() as session:
        assert [
            session.scalar(select(func.count()).select_from(table))
            for table in (File, Chunk, StoredDocument)
        ] == [0, 0, 0]


def test_of_many_deliveries_one_claims_the_job(database, users):
    accept(database, users)
    [order] = publish(database)
    with ThreadPoolExecutor(8) as pool:
        assert (
            sum(
                held is not None
                for held in pool.map(lambda _: claim(database, order.job_id), range(8))
            )
            == 1
        )


def test_two_dispatchers_never_publish_the_same_job_and_keep_few_out(database, users):
    accept(database, users, 40)
    with ThreadPoolExecutor(2) as pool:
        published = [
            order.job_id for orders in pool.map(publish, [database] * 2) for order in orders
        ]
    assert len(set(published)) == len(published) == jobs.MAX_PUBLISHED


def test_an_interactive_upload_is_published_past_a_backlog(database, users):
    accept(database, users, 40)
    publish(database)
    accept(database, users, interactive=True)
    assert [order.queue for order in publish(database)] == ["interactive"]


def test_a_worker_that_wakes_after_its_lease_cannot_commit(database, users):
    accept(database, users)
    late = claim(database, publish(database)[0].job_id, lease=-1)
    expire_all(database)
    prompt = claim(database, publish(database)[0].job_id)
    with pytest.raises(LeaseLostError), database.write() as session:
        jobs.offer_next_stage(session, late, Stage.SEGMENT, 60)
    with database.write() as session:
        jobs.offer_next_stage(session, prompt, Stage.SEGMENT, 60)
    assert job(database, prompt.job_id).stage == "segment"


def test_only_the_host_with_the_pixels_goes_on_and_if_it_dies_the_page_starts_again(
    database, users
):
    accept(database, users)
    [order] = publish(database)
    held = claim(database, order.job_id)
    with database.write() as session:
        jobs.offer_next_stage(session, held, Stage.SEGMENT, lease=-1)
    assert claim(database, order.job_id, Stage.SEGMENT, host="elsewhere") is None
    expire_all(database)
    assert publish(database) == [order]
    assert claim(database, order.job_id, Stage.SEGMENT) is None
    assert claim(database, order.job_id, host="elsewhere").attempts == 1


def test_a_lost_message_is_published_again_and_costs_no_attempt(database, users):
    accept(database, users)
    [order] = publish(database, lease=-1)
    expire_all(database)
    assert (publish(database), job(database, order.job_id).attempts) == ([order], 0)


def test_three_lost_leases_fail_the_page_and_queue_the_ending(database, users):
    accept(database, users)
    for _ in range(3):
        [order] = publish(database)
        claim(database, order.job_id, lease=-1)
        expire_all(database)
    assert (
        str(job(database, order.job_id).error)
        == "The worker crashed or ran out of time in the preprocess stage. It was tried 3 times."
    )
    assert [order.stage for order in publish(database)] == [Stage.SUMMARIZE]


def test_of_pages_that_end_together_exactly_one_is_the_last(database, users):
    accept(database, users, 12)

    def finish(held):
        with database.write() as session:
            return jobs.finish(session, held)

    with ThreadPoolExecutor(12) as pool:
        assert (
            sum(pool.map(finish, [claim(database, order.job_id) for order in publish(database)]))
            == 1
        )


def test_trouble_with_the_database_never_fails_a_page(database, users):
    def full(*_):
        raise OperationalError("INSERT", None, DISK_FULL)

    accept(database, users)
    for _ in range(jobs.MAX_ATTEMPTS + 1):
        [order] = publish(database)
        with as_host(database) as host:
            leases.run(host, order.job_id, order.stage, full)
        with database.write() as session:
            session.execute(update(Job).values(lease_until=0))
    waiting = job(database, order.job_id)
    assert (waiting.state, waiting.attempts, waiting.error) == (
        State.WAITING,
        0,
        Message(Problem.DATABASE_UNAVAILABLE),
    )


def test_a_job_that_has_gone_from_its_queue_is_published_again_long_before_its_lease_ends(
    database, users
):
    accept(database, users)
    [order] = publish(database)

    def published_again(empty):
        with database.write() as session:
            jobs.end_leases_of_lost_messages(session, empty, 60)
        expire_all(database)
        return publish(database)

    assert published_again([jobs.Queue.BULK]) == []
    with database.write() as session:
        session.execute(
            update(Job).values(lease_until=Job.lease_until - jobs.IN_TRANSIT_SECONDS - 1)
        )
    assert published_again([jobs.Queue.INTERACTIVE]) == []
    assert published_again([jobs.Queue.BULK]) == [order]
