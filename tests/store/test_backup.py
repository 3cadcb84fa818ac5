"""A backup that succeeds can be restored."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from core.errors import AkhbarError
from store import deletion
from store.backup import back_up, back_up_files
from store.database import Database
from store.originals import files
from store.settings import Settings
from store.tables import DamagedFile, StoredDocument
from tests.store import archive_0001, archive_0005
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

pytestmark = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
KILLED_BACKUP = """
import os, sys, pathlib
from store.database import Database
from store.backup import back_up
from store.settings import Settings
back_up(Database(Settings()), pathlib.Path(sys.argv[1]), progress=lambda: os._exit(9))
"""


@pytest.fixture
def backup(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups" / "copy.sqlite"


def test_a_backup_covers_the_scans_and_restores_elsewhere(database, users, url, backup, tmp_path):
    database.settings.files_url = url
    kept, hidden = upload(database, users, scan(1)), upload(database, users, scan(2))
    with database.write() as session:
        deletion.hide(session, session.get_one(StoredDocument, hidden.id))
    assert run("backup", backup).exit_code == 0
    assert (len(held(url)), held(f"{backup.as_uri()}.files")) == (2, {kept.file_id})
    delete(database, users, kept)
    new = {"data_dir": tmp_path / "new", "files_url": (tmp_path / "new scans").as_uri()}
    assert run("restore", backup, **new).exit_code == 0
    assert content(Database(Settings(**new)), kept) == scan(1)
    assert "holds an archive already" in run("restore", backup, **new).output


def test_a_scan_that_one_of_its_documents_gave_up_is_still_backed_up(
    database, users, folder_url, tmp_path
):
    database.settings.files_url = folder_url
    document = upload(database, users, scan(1))
    with database.write() as session:
        files.release(session, document.file_id)
    assert back_up_files(database, tmp_path / "backup").done == 1


def test_the_folder_and_the_archive_mend_each_other(database, users, folder_url, tmp_path):
    database.settings.files_url = folder_url
    document, folder = upload(database, users, scan(1)), tmp_path / "backup"
    copy = path_of(folder.as_uri(), document.file_id)
    run("backup", "--files", folder)
    copy.write_bytes(flipped(scan(1)))
    assert (run("backup", "--files", folder).exit_code, copy.read_bytes()) == (0, scan(1))
    overwrite(database, document, flipped(scan(1)))
    found = run("backup", "--files", folder)
    assert (found.exit_code, found.stdout) == (1, f"{document.id}\ta.jpg\n")
    assert copy.read_bytes() == scan(1)
    assert run("restore", "--files", folder, files_url=folder_url).exit_code == 0
    assert (content(database, document), count(database, DamagedFile)) == (scan(1), 0)


def test_a_scan_that_is_cut_short_in_its_place_is_named_by_a_later_backup(
    database, users, url, tmp_path
):
    database.settings.files_url = url
    document = upload(database, users, scan(1))
    back_up_files(database, tmp_path / "backup")
    overwrite(database, document, scan(1)[:50])
    assert back_up_files(database, tmp_path / "backup").lost == [document.file_id]


def test_a_place_that_is_away_stops_no_backup_whose_folder_has_every_scan(
    database, users, backup, tmp_path
):
    database.settings.files_url = (tmp_path / "live").as_uri()
    upload(database, users, scan(1))
    run("backup", "--files", tmp_path / "scans")
    (tmp_path / "live").rename(tmp_path / "away")
    assert (run("backup", backup, "--files", tmp_path / "scans").exit_code, backup.exists()) == (
        0,
        True,
    )


def test_no_backup_is_restored_beside_a_deleted_databases_journal(database, backup, tmp_path):
    run("backup", backup)
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "akhbar.sqlite-wal").touch()
    assert "Restore into a new folder" in run("restore", backup, data_dir=tmp_path / "new").output


@pytest.mark.parametrize("is_outside", [False, True])
def test_a_damaged_scan_fails_the_backup_and_its_restore(
    database, users, folder_url, backup, tmp_path, is_outside
):
    database.settings.files_url = folder_url if is_outside else None
    document, whole = upload(database, users, scan(1)), upload(database, users, scan(2))
    overwrite(database, document, flipped(scan(1)))
    for done in (run("backup", backup), run("restore", backup, data_dir=tmp_path / "new")):
        assert (done.exit_code, done.stdout) == (1, f"{document.id}\ta.jpg\n")
    assert content(Database(Settings(data_dir=tmp_path / "new")), whole) == scan(2)
    assert count(database, DamagedFile) == 1


def test_a_backup_that_is_killed_has_no_name_and_blocks_no_other(database, users, backup):
    upload(database, users, scan(1))
    assert subprocess.call([sys.executable, "-c", KILLED_BACKUP, backup]) == 9
    assert not backup.exists()
    assert (run("backup", backup).exit_code, list(backup.parent.iterdir())) == (0, [backup])
    assert "File exists" in run("backup", backup).output


def test_two_backups_do_not_write_one_file(database, users, backup):
    def start_another():
        with pytest.raises(AkhbarError, match="Another process"):
            back_up(database, backup)

    upload(database, users, scan(1))
    assert back_up(database, backup, progress=start_another).done == 1


def test_a_backups_folder_and_an_archives_place_are_kept_apart(database, users, backup, tmp_path):
    database.settings.files_url = (tmp_path / "live").as_uri()
    upload(database, users, scan(1))
    assert "other than the archive's own" in run("backup", "--files", tmp_path / "live").output
    run("backup", backup)
    new = {"data_dir": tmp_path / "new", "files_url": f"{backup.as_uri()}.files"}
    assert "of another archive" in run("restore", backup, **new).output


@pytest.mark.parametrize("kept", [0, 50_000])
def test_a_damaged_backup_is_refused_and_leaves_nothing_in_the_way(
    database, backup, tmp_path, kept
):
    run("backup", backup)
    backup.write_bytes(backup.read_bytes()[:kept])
    assert "is damaged, or is no backup" in run("restore", backup, data_dir=tmp_path / "new").output
    assert list((tmp_path / "new").iterdir()) == []


@pytest.mark.parametrize("revision", ["0001", "0005"])
def test_an_earlier_releases_archive_is_backed_up_as_it_is_and_checked(
    settings, request, backup, tmp_path, revision
):
    if revision == "0001":
        archive_0001.restore(settings, request)
    else:
        archive_0005.restore(settings, request, tmp_path)
    assert run("backup", backup).exit_code == 0
    for command in (["restore", backup], ["files", "verify"]):
        assert run(*command, data_dir=tmp_path / "new").exit_code == 0
    with closing(sqlite3.connect(settings.local_file("akhbar.sqlite"))) as connection, connection:
        assert connection.execute("SELECT * FROM alembic_version").fetchall() == [(revision,)]
        connection.execute("UPDATE chunks SET data = zeroblob(length(data))")
    assert "missing or damaged" in run("backup", backup.with_name("second")).output


def test_a_deletion_that_the_second_release_had_begun_is_left_out_of_its_backup(
    settings, request, backup, tmp_path
):
    document_id = archive_0005.restore(settings, request, tmp_path)["ids"]["inside"]
    with closing(sqlite3.connect(settings.local_file("akhbar.sqlite"))) as connection, connection:
        connection.execute("UPDATE documents SET deleted_at = 1 WHERE id = ?", [document_id])
    assert run("backup", backup).exit_code == 0
    with closing(sqlite3.connect(backup)) as connection:
        assert not connection.execute("SELECT 1 FROM documents WHERE deleted_at").fetchall()


def test_a_place_that_the_archive_has_moved_out_of_is_no_folder_for_a_backup(
    database, users, tmp_path
):
    database.settings.files_url = (old := tmp_path / "old").as_uri()
    upload(database, users, scan(1))
    run("files", "move", files_url=(tmp_path / "new").as_uri())
    assert "other than the archive's own" in run("backup", "--files", old).output
    old.rename(tmp_path / "away")
    old.touch()
    assert run("backup", "--files", tmp_path / "apart").exit_code == 0


def test_a_backup_without_its_folder_says_how_to_reach_the_scans(
    database, users, folder_url, backup, tmp_path
):
    database.settings.files_url = folder_url
    document = upload(database, users, scan(1))
    run("backup", backup, "--files", tmp_path / "elsewhere")
    alone = run("restore", backup, data_dir=tmp_path / "alone")
    assert f"There is no folder {backup}.files." in alone.output
    new = {"data_dir": tmp_path / "new", "files_url": folder_url}
    assert "To go on, run: akhbar files move" in run("restore", backup, **new).output
    assert [run("files", command, **new).exit_code for command in ("claim", "move")] == [0, 0]
    assert content(Database(Settings(**new)), document) == scan(1)
