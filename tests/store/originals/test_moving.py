"""Scans in a folder and in S3: uploads, sweeps, moves and restores."""

import io
import os
import random
import shutil

import pytest
from PIL import Image
from sqlalchemy import update

from store import deletion
from store.backup import back_up_files
from store.database import Database
from store.originals import buckets, files, moving, scans, strays
from store.originals.buckets import ARCHIVE_MARK, bucket_at
from store.originals.files import MissingFileError
from store.originals.folder_storage import FolderStorage
from store.originals.verifying import Report
from store.outages import StorageUnavailableError, is_outage
from store.settings import Settings
from store.storage_urls import standard_url
from store.tables import Chunk, File, StoredDocument, StrayCopy
from tests.support import pages
from tests.support.scans import (
    content,
    count,
    delete,
    flipped,
    held,
    overwrite,
    path_of,
    run,
    scan,
    upload,
)

embedded = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


def test_a_scan_is_outside_before_the_answer_and_goes_with_its_last_document(database, users, url):
    database.settings.files_url, data = url, scan(1, 6)
    first, second = (upload(database, users, data) for _ in range(2))
    assert (held(url), count(database, Chunk), count(database, StrayCopy)) == (
        {first.file_id},
        0,
        0,
    )
    delete(database, users, first)
    assert content(database, second) == data
    delete(database, users, second)
    assert (held(url), count(database, StrayCopy)) == (set(), 0)


@embedded
def test_an_upload_that_died_is_swept_but_no_file_of_anyone_elses(database, users, url):
    database.settings.files_url, kept = url, scan(1)
    document, dead, foreign = upload(database, users, kept), io.BytesIO(scan(2)), "f" * 64
    files.put_ahead(database, dead, files.digest(dead))
    bucket_at(url).put(foreign, io.BytesIO(b"another archive's"))
    strays.sweep(database)
    assert len(held(url)) == 3
    with database.write() as session:
        session.execute(update(StrayCopy).values(unused_after=0))
    strays.sweep(database)
    assert held(url) == {document.file_id, foreign}


@embedded
def test_unknown_files_are_listed_and_deleted_only_when_asked(database, users, folder_url):
    database.settings.files_url, foreign = folder_url, "f" * 64
    document, folder = upload(database, users, scan(1)), bucket_at(folder_url)
    folder.put(foreign, io.BytesIO(b"?"))
    for file_id in held(folder_url):
        os.utime(path_of(folder_url, file_id), (0, 0))
    assert run("files", "sweep", files_url=folder_url).output.split() == [foreign]
    assert len(held(folder_url)) == 2
    run("files", "sweep", "--unknown", files_url=folder_url)
    assert held(folder_url) == {document.file_id}


@embedded
def test_an_upload_is_refused_whole_when_the_bucket_refuses_it(portal, s3_url, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    portal.database.settings.files_url = s3_url
    assert portal.upload(scan(1)).status_code == 503
    assert count(portal.database, StoredDocument) == 0


def test_a_move_goes_on_after_an_interruption_through_every_place(
    database, users, folder_url, s3_url, monkeypatch
):
    stored = {data: upload(database, users, data) for data in (scan(1), scan(2, 2), scan(3))}
    record, places = files.record_whole_copy, [folder_url, s3_url]
    for target in (folder_url, s3_url, None):
        database.settings.files_url, calls = target, iter([record])
        reading = files.StoredFile(database, stored[scan(2, 2)].file_id)
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(
                files, "record_whole_copy", lambda *a, calls=calls: next(calls, _stop)(*a)
            )
            moving.move_all(database)
        assert all(content(database, document) == data for data, document in stored.items())
        assert moving.move_all(database) == Report(2, [])
        assert all(content(database, document) == data for data, document in stored.items())
        assert reading.read() == scan(2, 2)
        for place in moving.former_places(database):
            assert len(held(place)) == moving.empty_former_place(database, place).done == 3
        strays.sweep(database)
        assert [len(held(place)) for place in places] == [3 * (place == target) for place in places]
        assert count(database, Chunk) == (0 if target else 5)


def _stop(*_, **__):
    raise KeyboardInterrupt


@embedded
def test_a_move_to_the_same_folder_under_another_name_loses_nothing(database, users, tmp_path):
    database.settings.files_url = (tmp_path / "old").as_uri()
    document = upload(database, users, scan(1))
    (tmp_path / "new").symlink_to(tmp_path / "old")
    database.settings.files_url = (tmp_path / "new").as_uri()
    assert moving.move_all(database).done == 1
    assert "under another name" in run("files", "empty", (tmp_path / "old").as_uri()).output
    assert held(database.settings.files_url) == {document.file_id}


@embedded
def test_a_folder_that_is_mounted_elsewhere_says_how_to_find_its_scans(database, users, tmp_path):
    database.settings.files_url = old = (tmp_path / "old").as_uri()
    document = upload(database, users, scan(1))
    new = (tmp_path / "old").rename(tmp_path / "new").as_uri()
    assert "run `akhbar files move`" in run("files", "verify", files_url=new).output
    assert run("files", "move", files_url=new).exit_code == 0
    assert content(database, document) == scan(1)
    assert "nothing to empty" in run("files", "empty", old, files_url=new).output


@embedded
@pytest.mark.parametrize("gives_errors", [False, True])
def test_a_scan_that_is_deleted_while_its_old_place_is_away_is_trashed_when_that_is_back(
    database, users, tmp_path, gives_errors
):
    database.settings.files_url = url = (old := tmp_path / "old").as_uri()
    document = upload(database, users, scan(1))
    database.settings.files_url = new = (tmp_path / "new").as_uri()
    moving.move_all(database)
    away = old.rename(tmp_path / "away")
    if gives_errors:
        old.touch()
    deletion.delete_document(database, document.id, users["one"])
    assert run("files", "sweep", files_url=new).exit_code == 0
    old.unlink(missing_ok=True)
    away.rename(old)
    with database.write() as session:
        a_day_earlier = StrayCopy.unused_after - strays.FORMER_PLACE_RETRY_SECONDS - 1
        session.execute(update(StrayCopy).values(unused_after=a_day_earlier))
    strays.sweep(database)
    assert (held(url), count(database, StrayCopy)) == (set(), 0)


@embedded
def test_two_sweeps_at_once_bring_no_deleted_scan_back(database, users, folder_url, monkeypatch):
    database.settings.files_url = folder_url
    document, trash = upload(database, users, scan(1)), buckets.Bucket.trash

    def sweep_by_command_first(bucket, file_id):
        monkeypatch.setattr(buckets.Bucket, "trash", trash)
        assert run("files", "sweep", files_url=folder_url).exit_code == 0
        trash(bucket, file_id)

    monkeypatch.setattr(buckets.Bucket, "trash", sweep_by_command_first)
    delete(database, users, document)
    assert (held(folder_url), held(folder_url, in_trash=True)) == (set(), {document.file_id})


@embedded
def test_a_scan_that_an_upload_has_found_in_place_outlasts_a_sweep_under_way(
    database, users, folder_url, monkeypatch
):
    database.settings.files_url = folder_url
    document, trash = upload(database, users, scan(1)), buckets.Bucket.trash

    def begin_upload_first(bucket, file_id):
        files.put_ahead(database, io.BytesIO(scan(1)), file_id)
        trash(bucket, file_id)

    monkeypatch.setattr(buckets.Bucket, "trash", begin_upload_first)
    delete(database, users, document)
    assert held(folder_url) == {document.file_id}


@embedded
def test_a_damaged_scan_is_named_and_not_moved(database, users, folder_url):
    database.settings.files_url = folder_url
    damaged, whole = upload(database, users, scan(1)), upload(database, users, scan(2))
    path_of(folder_url, damaged.file_id).write_bytes(bytes(len(scan(1))))
    assert (run("files", "move").exit_code, len(held(folder_url))) == (2, 2)
    result = run("files", "move", "--into-database")
    assert (result.exit_code, f"{damaged.id}\ta.jpg" in result.output) == (1, True)
    assert (held(folder_url), content(database, whole)) == (
        {damaged.file_id, whole.file_id},
        scan(2),
    )


@embedded
def test_a_disk_that_is_not_mounted_is_an_outage_and_takes_no_upload(portal, users, tmp_path):
    database = portal.database
    database.settings.files_url = url = (folder := tmp_path / "scans").as_uri()
    document = upload(database, users, scan(1))
    folder.rename(tmp_path / "away")
    folder.mkdir()
    with pytest.raises(StorageUnavailableError) as raised:
        content(database, document)
    assert is_outage(raised.value)
    refused = portal.upload(scan(2))
    assert (refused.status_code, "folder or bucket" in refused.text) == (503, True)
    assert list(folder.iterdir()) == []
    assert run("files", "claim", files_url=url).exit_code == 0
    with pytest.raises(MissingFileError):
        content(database, document)


@embedded
def test_an_old_place_is_emptied_only_of_scans_that_are_whole_in_the_new(
    database, users, url, tmp_path
):
    database.settings.files_url = url
    whole, damaged, deleted = (upload(database, users, scan(n)) for n in range(3))
    database.settings.files_url = new = (tmp_path / "new").as_uri()
    assert f"run: akhbar files empty {url}" in run("files", "move", files_url=new).output
    delete(database, users, deleted)
    overwrite(database, damaged, flipped(scan(1)))
    emptied = run("files", "empty", url, files_url=new)
    assert (emptied.exit_code, emptied.stdout) == (1, f"{damaged.id}\ta.jpg\n")
    assert held(url) == {damaged.file_id}
    assert held(url, in_trash=True) == {whole.file_id, deleted.file_id}
    assert "No move has left" in run("files", "empty", new, files_url=new).output


@embedded
def test_chunks_stay_unless_their_copy_reads_back_whole(database, users, folder_url, monkeypatch):
    document, put = upload(database, users, scan(1)), buckets.Bucket.put
    monkeypatch.setattr(buckets.Bucket, "put", lambda *a: put(*a[:2], io.BytesIO(flipped(scan(1)))))
    assert "is not what is read back" in run("files", "move", files_url=folder_url).output
    assert content(database, document) == scan(1)


@embedded
def test_a_restored_copy_leaves_the_live_archives_place_alone(database, users, url, tmp_path):
    database.settings.files_url = url
    document, new = upload(database, users, scan(1)), {"data_dir": tmp_path / "new"}
    run("backup", tmp_path / "copy.sqlite")
    refused = run("restore", tmp_path / "copy.sqlite", files_url=url, **new)
    assert (refused.exit_code, "of another archive" in refused.output) == (1, True)
    assert run("files", "claim", files_url=url, **new).exit_code == 0
    folder = tmp_path / "copy.sqlite.files"
    assert f"To go on, run: akhbar restore --files {folder}" in refused.output
    assert run("restore", "--files", folder, files_url=url, **new).exit_code == 0
    with pytest.raises(StorageUnavailableError, match="of another archive"):
        upload(database, users, scan(2))
    delete(database, users, document)
    assert content(Database(Settings(**new)), document) == scan(1)


@embedded
def test_restoring_into_a_live_archive_changes_no_scan_that_is_whole(
    database, users, folder_url, tmp_path
):
    database.settings.files_url = folder_url
    whole, lost = upload(database, users, scan(1)), upload(database, users, scan(2))
    shutil.move(path := path_of(folder_url, lost.file_id), tmp_path / "aside")
    assert "no backup at" in run("restore", "--files", tmp_path / "typo").output
    database.settings.files_url = None
    assert moving.restore_all(database, tmp_path).lost == [lost.file_id]
    shutil.move(tmp_path / "aside", path)
    assert [content(database, one) for one in (whole, lost)] == [scan(1), scan(2)]


def test_scans_alone_are_restored_without_touching_their_first_place(
    database, users, folder_url, tmp_path
):
    database.settings.files_url = folder_url
    document = upload(database, users, scan(1))
    assert back_up_files(database, tmp_path / "backup").done == 1
    database.settings.files_url = None
    bucket_at(folder_url).set_mark(ARCHIVE_MARK, "another archive")
    assert moving.restore_all(database, tmp_path / "empty").lost == [document.file_id]
    assert moving.restore_all(database, tmp_path / "backup").done == 1
    strays.sweep(database)
    with database.read() as session:
        assert session.get_one(File, document.file_id).location is None
    assert (content(database, document), held(folder_url)) == (scan(1), {document.file_id})


def test_a_place_has_one_spelling_and_a_wrong_one_is_refused():
    assert standard_url("s3://scans//a/b/") == "s3://scans/a/b"
    assert standard_url("file:///a b/") == "file:///a%20b"
    assert "AKHBAR_FILES_URL" in run("migrate", files_url="/scans").output


@embedded
def test_a_late_page_of_a_pdf_is_fetched_without_the_scans_before_it(
    database, users, folder_url, monkeypatch
):
    database.settings.files_url, noise = folder_url, random.Random(1)
    first, *others = (Image.frombytes("L", (700, 700), noise.randbytes(490_000)) for _ in range(30))
    data = pages.saved(first, "PDF", save_all=True, append_images=others, quality=95)
    document, fetched, read = upload(database, users, data), [], FolderStorage.read
    monkeypatch.setattr(FolderStorage, "read", lambda *a: fetched.append(a[-1]) or read(*a))
    assert (
        scans.scan(database, document, 29).tobytes()
        == scans.open_pages(io.BytesIO(data)).render(29, "RGB").tobytes()
    )
    assert sum(fetched) < len(data) / 3
