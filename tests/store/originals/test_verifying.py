"""A damaged scan is reported, is never served, and is mended by sending it again."""

import errno
import io
import os
from pathlib import Path

import pytest
from sqlalchemy import text, update

from store.outages import StorageUnavailableError
from store.tables import DamagedFile, File, StoredDocument
from tests.support import pages
from tests.support.scans import content, count, flipped, overwrite, path_of, run, scan, upload

DAMAGE = {"flipped": flipped, "cut short": lambda data: data[:100], "emptied": lambda _: b""}
embedded = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


@pytest.fixture(params=["in the database", "outside"])
def anywhere(request, database, folder_url):
    database.settings.files_url = folder_url if request.param == "outside" else None


def verify(settings):
    return run("files", "verify", database_url=settings.database_url or "")


@pytest.mark.parametrize(
    ("settings", "damage"),
    [("postgresql", "flipped"), *(("sqlite", name) for name in DAMAGE)],
    indirect=["settings"],
)
def test_a_damaged_scan_is_named_and_refused_until_it_is_sent_again(
    anywhere, portal, users, settings, damage
):
    data, api = scan(1, 2), portal.api()
    document, _ = (upload(portal.database, users, one) for one in (data, scan(2)))
    address = f"/api/v1/documents/{document.id}"
    overwrite(portal.database, document, DAMAGE[damage](data))
    found = verify(settings)
    assert (found.exit_code, found.stdout) == (1, f"{document.id}\ta.jpg\n")
    assert api.get(address).json["scan_is_damaged"] is True
    assert api.get(f"{address}/original").status_code == 503
    assert portal.upload(data).status_code == 202
    assert api.get(address).json["scan_is_damaged"] is False
    assert (api.get(f"{address}/original").data, verify(settings).exit_code) == (data, 0)


@pytest.mark.parametrize("settings", ["sqlite", "postgresql"], indirect=True)
def test_damage_that_a_download_finds_is_shown_to_the_admin_until_it_is_mended(portal, caplog):
    data, admin = pages.saved(pages.clipping()), portal.browser("admin")
    document_id = portal.upload(data).json["id"]
    portal.work()
    with portal.database.read() as session:
        document = session.get_one(StoredDocument, document_id)

    def signs():
        return [
            "Missing or damaged scans" in admin.get("/admin/").text,
            "The scan is missing or damaged" in admin.get(f"/documents/{document_id}").text,
            "akhbar_damaged_scans 1\n" in portal.api("admin").get("/metrics").text,
        ]

    overwrite(portal.database, document, flipped(data))
    for _ in range(2):
        assert admin.get(f"/documents/{document_id}/original").status_code == 503
    assert (signs(), caplog.text.count(f"{document.file_id} is missing")) == ([True] * 3, 1)
    portal.upload(data)
    assert signs() == [False] * 3


@embedded
def test_a_scan_is_mended_with_no_second_document_and_only_by_its_own_file(anywhere, portal, users):
    document = upload(portal.database, users, scan(1))
    address = f"/api/v1/documents/{document.id}/original"
    overwrite(portal.database, document, flipped(scan(1)))

    def put(data, user="one"):
        return portal.api(user).put(address, data={"file": (io.BytesIO(data), "a")}).status_code

    assert [put(scan(2)), put(scan(1), "two"), put(scan(1))] == [422, 404, 200]
    assert (portal.api().get(address).data, count(portal.database, StoredDocument)) == (scan(1), 1)


@embedded
@pytest.mark.parametrize("megabytes", [0, 3])
def test_a_page_that_damage_made_unreadable_blames_the_storage(portal, users, megabytes):
    data = pages.saved(pages.clipping()) + bytes(megabytes << 20)
    document = upload(portal.database, users, data)
    overwrite(portal.database, document, flipped(data))
    portal.work()
    status = portal.api().get(f"/api/v1/documents/{document.id}").json
    assert status["error"].startswith("The scan is missing or damaged")
    assert portal.api().get(f"/documents/{document.id}/thumbnail.jpg").status_code == 503


@embedded
def test_a_chunk_that_is_no_longer_bytes_is_damage_too(database, users, settings):
    upload(database, users, scan(1))
    with database.write() as session:
        session.execute(text("UPDATE chunks SET data = 'text'"))
    assert "missing or damaged" in verify(settings).output


@embedded
def test_a_scan_whose_place_is_gone_is_mended_into_the_present_one(portal, users, tmp_path):
    portal.database.settings.files_url = (tmp_path / "old").as_uri()
    document = upload(portal.database, users, scan(1))
    (tmp_path / "old").rename(tmp_path / "lost")
    portal.database.settings.files_url = (tmp_path / "new").as_uri()
    portal.upload(scan(1))
    assert portal.api().get(f"/api/v1/documents/{document.id}/original").data == scan(1)


def give_disk_error(*_, **__):
    raise OSError(errno.EIO, "Input/output error")


@pytest.fixture
def spoil_sector(monkeypatch, tmp_path):
    """Return a function that makes a file unreadable until another takes its name."""

    def spoil(path):
        (bad := tmp_path / "bad").hardlink_to(path)
        real_open = Path.open

        def open_unless_bad(file, *arguments, **options):
            opening = give_disk_error if file.exists() and file.samefile(bad) else real_open
            return opening(file, *arguments, **options)

        monkeypatch.setattr(Path, "open", open_unless_bad)

    return spoil


@embedded
def test_a_scan_on_a_bad_sector_is_named_and_mended_and_stops_no_backup(
    database, users, settings, folder_url, spoil_sector, tmp_path
):
    database.settings.files_url = folder_url
    document, _ = (upload(database, users, scan(n)) for n in (1, 2))
    spoil_sector(path_of(folder_url, document.file_id))
    for found in (verify(settings), run("backup", tmp_path / "copy.sqlite")):
        assert (found.exit_code, found.stdout) == (1, f"{document.id}\ta.jpg\n")
    assert (tmp_path / "copy.sqlite").exists()
    assert f"The backup is kept in {tmp_path / 'copy.sqlite'}" in found.stderr
    assert "To mend them, send the same files again" in found.stderr
    upload(database, users, scan(1))
    assert content(database, document) == scan(1)


@embedded
def test_a_disk_that_neither_reads_nor_writes_is_an_outage(
    database, users, folder_url, spoil_sector, monkeypatch
):
    database.settings.files_url = folder_url
    document = upload(database, users, scan(1))
    spoil_sector(path_of(folder_url, document.file_id))
    monkeypatch.setattr(os, "fsync", give_disk_error)
    with pytest.raises(StorageUnavailableError, match="Input/output error"):
        content(database, document)
    assert count(database, DamagedFile) == 0


@embedded
def test_a_scan_that_was_put_back_by_hand_loses_what_was_read_from_its_damage(
    database, users, settings
):
    document = upload(database, users, scan(1))
    overwrite(database, document, flipped(scan(1)))
    verify(settings)
    with database.write() as session:
        session.execute(update(File).values(page_offsets=bytes(8)))
    overwrite(database, document, scan(1))
    assert (verify(settings).exit_code, count(database, DamagedFile)) == (0, 0)
    with database.read() as session:
        assert session.get_one(File, document.file_id).page_offsets is None
