"""Connections, outages and a full disk."""

import io
import shutil
import stat
from types import SimpleNamespace

import pytest
from PIL import Image
from sqlalchemy import select, text
from sqlalchemy.exc import DBAPIError, OperationalError

from store import disk
from store.database import Database
from store.job_queue import jobs
from store.outages import is_outage
from store.submissions import accepting
from store.tables import Job
from tests.support import pages
from tests.support.portal import as_host, publish
from workers import leases

embedded = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
on_server = pytest.mark.parametrize("settings", ["postgresql"], indirect=True)
TINY = pages.saved(Image.new("L", (9, 9)))


@embedded
def test_the_database_is_private_also_in_a_folder_that_is_open(database, settings):
    def modes():
        return {stat.S_IMODE(path.stat().st_mode) for path in settings.data_dir.glob("*.sqlite")}

    assert modes() == {0o600}
    database.file.chmod(0o644)
    Database(settings)
    assert modes() == {0o600}


@on_server
def test_the_options_in_the_address_are_kept(settings):
    url = f"{settings.database_url}?options=-c%20statement_timeout%3D7s"
    database = Database(settings.model_copy(update={"database_url": url}))
    with database.read() as session:
        names = "statement_timeout", "idle_in_transaction_session_timeout", "jit"
        assert [session.scalar(text(f"SHOW {name}")) for name in names] == ["7s", "2min", "off"]
    database.engine.dispose()


def test_a_database_error_that_will_recur_fails_the_page(database, users):
    # Both drivers raise these as an OperationalError, as they do an outage.
    too_long = "SELECT CAST(repeat('a', 3000) AS tsvector)"

    def broken(*_):
        with database.read() as session:
            session.execute(text("SELECT absent FROM jobs" if database.is_sqlite else too_long))

    accepting.accept(database, users["one"], accepting.Upload(io.BytesIO(TINY), "a.png"))
    for _ in range(jobs.MAX_ATTEMPTS):
        [order] = publish(database)
        with as_host(database) as host:
            leases.run(host, order.job_id, order.stage, broken)
    with database.read() as session:
        job = session.scalars(select(Job).filter_by(page=1)).one()
    assert (job.state, str(job.error).endswith("It was tried 3 times.")) == ("failed", True)


@on_server
def test_only_a_server_that_is_away_is_an_outage(database):
    def is_outage_from(*statements, parameters=()):
        with pytest.raises(OperationalError) as failure, database.read() as session:
            for statement in statements:
                session.connection().exec_driver_sql(statement, parameters)
        return is_outage(failure.value)

    assert is_outage_from("SELECT pg_terminate_backend(pg_backend_pid())")
    assert not is_outage_from("SET LOCAL statement_timeout = 50", "SELECT pg_sleep(5)")
    # The driver refuses this itself, so the error has no code.
    too_many = f"SELECT 1 WHERE 1 IN ({', '.join(['%s'] * 66_000)})"
    assert not is_outage_from(too_many, parameters=(1,) * 66_000)


@embedded
def test_a_database_that_cannot_grow_is_an_outage(database):
    with pytest.raises(DBAPIError) as failure, database.write() as session:
        session.execute(text("PRAGMA max_page_count=1"))
        session.execute(text("INSERT INTO secrets VALUES ('large', zeroblob(9000000))"))
    assert is_outage(failure.value)


@embedded
def test_on_a_full_disk_uploads_are_refused_and_people_can_log_in_and_delete(portal, monkeypatch):
    address, api = portal.upload(TINY).headers["Location"], portal.api()
    reserve = portal.database.file.with_name("akhbar.sqlite.reserve")
    assert reserve.stat().st_size == disk.RESERVE_BYTES

    def usage(_):
        return SimpleNamespace(total=1 << 40, free=0 if reserve.exists() else disk.RESERVE_BYTES)

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", usage)
        assert portal.browser("one").get("/").status_code == 200
        assert not reserve.exists()
        refused = portal.upload(TINY)
        assert (refused.status_code, refused.json["error"]["code"]) == (503, "unavailable")
        assert api.get("/healthz").status_code == 503
        assert api.get(address).json["waiting_for"].startswith("The disk is full.")
        assert api.delete(address).status_code == 204
    assert (api.get("/healthz").status_code, portal.upload(TINY).status_code) == (200, 202)
    assert reserve.exists()
