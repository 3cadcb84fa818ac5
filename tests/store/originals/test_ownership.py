"""No copy of an archive destroys a scan that the archive still needs."""

import shutil
import subprocess

import pytest
from sqlalchemy import update

from store import schema
from store.database import Database
from store.originals import files, ownership, strays, trash
from store.originals.ownership import Owner
from store.outages import StorageUnavailableError
from store.settings import Settings
from store.tables import File, StrayCopy
from tests.store import archive_0005
from tests.support import services
from tests.support.scans import content, count, delete, held, run, scan, upload

embedded = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


def copied(database, folder):
    """Return a plain copy of the data folder, opened with the same settings."""
    database.engine.dispose()
    shutil.copytree(database.settings.data_dir, folder)
    schema.migrate(copy := Database(database.settings.model_copy(update={"data_dir": folder})))
    return copy


@pytest.fixture
def a_week_later(monkeypatch):
    return lambda: monkeypatch.setattr(trash, "KEPT_SECONDS", -5)


@embedded
def test_a_copied_folder_reads_the_place_and_changes_nothing_there(database, users, url, tmp_path):
    database.settings.files_url = url
    document = upload(database, users, scan(1))
    copy = copied(database, tmp_path / "copy")
    assert content(copy, document) == scan(1)
    with pytest.raises(StorageUnavailableError, match="of another archive"):
        upload(copy, users, scan(2))
    delete(copy, users, document)
    for command in (["sweep"], ["sweep", "--unknown"]):
        assert run("files", *command, data_dir=tmp_path / "copy", files_url=url).exit_code == 1
    assert (held(url), held(url, in_trash=True)) == ({document.file_id}, set())
    assert content(database, upload(database, users, scan(2))) == scan(2)


@embedded
def test_a_copy_that_moves_to_its_own_place_leaves_the_first_one_whole(
    database, users, folder_url, tmp_path
):
    database.settings.files_url = folder_url
    documents = [upload(database, users, scan(n)) for n in range(3)]
    copy = copied(database, tmp_path / "copy")
    copy.settings.files_url = own = (tmp_path / "own").as_uri()
    variables = {"data_dir": tmp_path / "copy", "files_url": own}
    moved = run("files", "move", **variables)
    assert (moved.exit_code, "files empty" in moved.output) == (0, False)
    assert f"{folder_url}, is claimed by another database and keeps its scans." in moved.output
    refused = run("files", "empty", folder_url, **variables)
    assert (refused.exit_code, "has no claim" in refused.output) == (1, True)
    delete(copy, users, documents[0])
    assert (len(held(folder_url)), len(held(own)), count(copy, StrayCopy)) == (3, 2, 2)


@embedded
def test_a_data_folder_that_has_moved_finishes_its_deletions_once_it_claims(
    database, users, folder_url, tmp_path
):
    database.settings.files_url = folder_url
    document = upload(database, users, scan(1))
    delete(copied(database, tmp_path / "moved"), users, document)
    for command in ("claim", "sweep"):
        done = run("files", command, data_dir=tmp_path / "moved", files_url=folder_url)
        assert done.exit_code == 0
    assert (held(folder_url), held(folder_url, in_trash=True)) == (set(), {document.file_id})


@embedded
def test_of_two_restores_of_one_backup_only_the_first_gets_the_place(
    database, users, folder_url, tmp_path
):
    database.settings.files_url = (tmp_path / "live").as_uri()
    document = upload(database, users, scan(1))
    run("backup", backup := tmp_path / "copy.sqlite")
    codes = [
        run("restore", backup, data_dir=tmp_path / name, files_url=folder_url).exit_code
        for name in "ab"
    ]
    delete(Database(Settings(data_dir=tmp_path / "b", files_url=folder_url)), users, document)
    assert (codes, held(folder_url)) == ([0, 1], {document.file_id})


@pytest.mark.parametrize("settings", ["postgresql"], indirect=True)
def test_dumps_in_fresh_clusters_are_different_databases(
    database, users, postgres, folder_url, tmp_path
):
    database.settings.files_url = folder_url
    document = upload(database, users, scan(1))
    dump = subprocess.check_output([postgres.programs / "pg_dump", database.settings.database_url])
    with services.Postgres.running() as first, services.Postgres.running() as second:
        production, drill = (
            Database(Settings(database_url=server.new_database(), files_url=folder_url))
            for server in (first, second)
        )
        for restored in (production, drill):
            psql = [postgres.programs / "psql", restored.settings.database_url]
            subprocess.run(psql, input=dump, stdout=subprocess.DEVNULL, check=True)
        ownership.claim(production, folder_url)
        (empty := tmp_path / "empty").mkdir()
        variables = {"database_url": drill.settings.database_url, "files_url": folder_url}
        assert run("restore", "--files", empty, **variables).exit_code == 1
        delete(drill, users, document)
        assert held(folder_url) == {document.file_id}
        assert ownership.owner_of(production, folder_url) is Owner.THIS_DATABASE


@embedded
def test_a_scan_that_a_clone_deleted_is_read_from_the_trash_and_taken_back(
    database, users, url, tmp_path, a_week_later
):
    database.settings.files_url = url
    document = upload(database, users, scan(1))
    ownership.claim(clone := copied(database, tmp_path / "clone"), url)
    delete(clone, users, document)
    assert (held(url), content(database, document)) == (set(), scan(1))
    assert trash.look_through(database) == []
    a_week_later()
    trash.look_through(clone)
    assert (held(url), held(url, in_trash=True)) == ({document.file_id}, set())


@embedded
def test_the_trash_is_erased_after_a_week_and_only_with_the_claim(
    database, users, url, tmp_path, a_week_later
):
    database.settings.files_url = url
    delete(database, users, document := upload(database, users, scan(1)))
    trash.look_through(database)
    a_week_later()
    trash.look_through(copied(database, tmp_path / "copy"))
    assert held(url, in_trash=True) == {document.file_id}
    # A place that is no longer used is not forgotten.
    database.settings.files_url = None
    trash.look_through(database)
    assert held(url, in_trash=True) == set()


@embedded
def test_only_the_database_that_was_upgraded_inherits_a_mark_of_the_last_release(
    settings, request, tmp_path
):
    archive_0005.restore(settings, request, tmp_path)
    url, database = settings.files_url, Database(settings)
    trial = copied(database, tmp_path / "trial")
    # Merely starting takes no claim.
    ownership.warn_if_claimed_by_another(trial)
    trial.settings.files_url = (tmp_path / "own").as_uri()
    schema.migrate(database)
    later = copied(database, tmp_path / "later")
    owners = [ownership.owner_of(one, url) for one in (trial, later, database)]
    assert owners == [Owner.ANOTHER_DATABASE, Owner.ANOTHER_DATABASE, Owner.THIS_DATABASE]
    trial.settings.files_url = url
    assert ownership.owner_of(trial, url) is Owner.ANOTHER_DATABASE
    assert strays.sweep(database) == []


@embedded
def test_a_data_folder_that_has_moved_is_told_so_before_any_upload(
    database, users, folder_url, tmp_path, caplog
):
    database.settings.files_url = folder_url
    upload(database, users, scan(1))
    ownership.warn_if_claimed_by_another(database)
    assert caplog.messages == []
    ownership.warn_if_claimed_by_another(copied(database, tmp_path / "moved"))
    [warning] = caplog.messages
    assert warning.endswith(f"run `akhbar files claim {folder_url}`.")


@embedded
def test_the_trash_of_a_folder_that_happens_to_be_called_backup_is_left_alone(
    database, users, tmp_path, monkeypatch, a_week_later
):
    database.settings.files_url = (tmp_path / "live").as_uri()
    upload(database, users, scan(1))
    delete(database, users, deleted := upload(database, users, scan(2)))
    shutil.copytree(tmp_path / "live", tmp_path / files.IN_BACKUP)
    with database.write() as session:
        session.execute(update(File).values(location=files.IN_BACKUP))
    monkeypatch.chdir(tmp_path)
    a_week_later()
    trash.look_through(database)
    assert held((tmp_path / files.IN_BACKUP).as_uri(), in_trash=True) == {deleted.file_id}
