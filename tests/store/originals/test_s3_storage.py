"""S3 as providers really have it: with few rights, slow, misconfigured or silent."""

import random
import threading

import pytest
from PIL import Image
from sqlalchemy import select

from core.problems import Problem
from store import deletion
from store.backup import back_up_files
from store.originals import moving, s3_storage, strays, trash, verifying
from store.outages import StorageUnavailableError
from store.tables import Job
from tests.support import pages, strict_s3
from tests.support.scans import content, delete, scan, upload
from workers import housekeeping

pytestmark = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


@pytest.fixture
def server(database, use_s3):
    with strict_s3.running() as server:
        database.settings.files_url = use_s3(server.variables)
        yield server


def keys_of(server, document):
    return [key for key in server.objects if key.endswith(document.file_id)]


def first_page(database):
    with database.read() as session:
        job = session.scalars(select(Job).filter_by(page=1)).one()
        return job.state, job.attempts, job.error and str(job.error)


def test_scans_are_stored_and_trashed_with_no_right_to_list_and_no_bulk_delete(
    server, database, users
):
    document = upload(database, users, scan(1))
    assert content(database, document) == scan(1)
    delete(database, users, document)
    assert ["/trash/" in key for key in keys_of(server, document)] == [True]
    assert trash.look_through(database) == [
        f"Cannot use {database.settings.files_url}: AccessDenied"
    ]


@pytest.mark.parametrize(
    "refusal", [(404, "NoSuchBucket"), (403, "SignatureDoesNotMatch"), (404, "NoSuchKey")]
)
def test_a_wrong_bucket_or_key_only_makes_pages_wait(server, portal, refusal):
    address = portal.upload(scan(1)).headers["Location"]
    server.refusal = refusal
    portal.work()
    assert first_page(portal.database) == ("waiting", 0, Problem.STORAGE_UNAVAILABLE)
    assert portal.api().get(address).json["scan_is_damaged"] is False
    assert portal.upload(scan(2)).status_code == 503


@pytest.mark.parametrize("kept", [0, 1 << 20, None], ids=["emptied", "cut short", "gone"])
def test_a_scan_that_is_cut_short_or_gone_fails_its_page(server, portal, users, kept):
    noise = pages.saved(Image.frombytes("L", (1200, 1200), random.Random(1).randbytes(1200**2)))
    [key] = keys_of(server, upload(portal.database, users, noise))
    server.objects[key] = noise[:kept]
    if kept is None:
        del server.objects[key]
    portal.work()
    state, _, error = first_page(portal.database)
    assert (state, error.startswith("The scan is missing or damaged")) == ("failed", True)


def test_a_slow_upload_may_take_longer_than_a_server_may_be_silent(
    server, database, users, monkeypatch
):
    monkeypatch.setattr(s3_storage, "_SILENCE_SECONDS", 1)
    monkeypatch.setattr(s3_storage, "_RETRIES", 0)
    upload(database, users, scan(1))
    server.seconds_to_receive = 1.5
    document, released = upload(database, users, scan(2)), threading.Event()
    server.on_request = lambda _: released.wait(20)
    with pytest.raises(StorageUnavailableError):
        content(database, document)
    released.set()


def test_no_transaction_is_open_while_the_bucket_is_asked(server, portal, users, tmp_path):
    database, open_at_requests = portal.database, []
    server.on_request = lambda _: open_at_requests.append(database.engine.pool.checkedout())
    browser, api, url = portal.browser("one"), portal.api(), database.settings.files_url
    document_id = portal.read(pages.saved(pages.clipping()), title="सवेरा", date="1998-05-21")
    [issue] = api.get("/api/v1/issues").json["issues"]
    [story] = api.get(f"/api/v1/issues/{issue['id']}/manifest").json["structures"]
    for path in (
        *(f"documents/{document_id}/{name}" for name in ("original", "result?format=pdf")),
        f"issues/{issue['id']}/export",
        f"articles/{story['id'].rpartition('/')[2]}/clipping",
        f"digest?q={pages.TEXTS[1].split()[0]}",
    ):
        assert api.get(f"/api/v1/{path}").status_code == 200, path
    for picture in ("thumbnail", "masthead"):
        assert browser.get(f"/documents/{document_id}/{picture}.jpg").status_code == 200
    assert verifying.verify_all(database).done == back_up_files(database, tmp_path / "b").done == 1
    for target in (None, url):
        database.settings.files_url = target
        assert moving.move_all(database).done == 1
    assert moving.restore_all(database, tmp_path / "b").done == 1
    before = len(open_at_requests)
    deletion.delete_document(database, document_id, users["one"])
    housekeeping.tidy(database)
    assert len(open_at_requests) == before
    strays.sweep(database)
    trash.look_through(database)
    assert (len(open_at_requests) > before, set(open_at_requests)) == (True, {0})


def test_the_trash_of_a_bucket_that_is_gone_is_forgotten_in_time(
    server, database, users, monkeypatch
):
    delete(database, users, upload(database, users, scan(1)))
    database.settings.files_url, server.refusal = None, (404, "NoSuchBucket")
    assert len(trash.look_through(database)) == 1
    monkeypatch.setattr(trash, "KEPT_SECONDS", -5)
    assert [len(trash.look_through(database)) for _ in range(2)] == [1, 0]


def test_a_scan_that_is_uploaded_while_it_is_being_swept_stays(server, database, users):
    document, again = upload(database, users, scan(1)), []

    def upload_before_it_goes(method):
        if method == "DELETE" and not again:
            again.append(None)
            again.append(upload(database, users, scan(1)))

    server.on_request = upload_before_it_goes
    delete(database, users, document)
    assert sorted("/trash/" in key for key in keys_of(server, again[1])) == [False, True]
