"""Upgrades keep everything, or change nothing."""

import json
import lzma
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from alembic import command
from alembic.script import ScriptDirectory
from sqlalchemy import select, text

from core.document import Role
from core.errors import AkhbarError, ConflictError, NotFoundError
from core.review.corrections import Arrange, SetLine, parse
from store import long_migrations, schema, upgrade_copies
from store.database import Database
from store.originals import strays, verifying
from store.readings.pages import machine_reading, reading_before_assembly
from store.reviewing import learning
from store.settings import Settings
from store.tables import Model, StoredCorrection, StoredPage, User
from tests.store import archive_0001, archive_0005
from tests.support import pages
from tests.support.portal import Portal
from tests.support.scans import held, scan
from workers import housekeeping

embedded = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
KEPT = ("documents", "jobs", "pages", "corrections", "articles", "chunks", "models", "tokens")


@pytest.fixture
def released(settings, request):
    """The database that release 0.1.0 made, not yet migrated, and the answers that it gave."""
    answers = archive_0001.restore(settings, request)
    yield (database := Database(settings)), answers
    database.engine.dispose()


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    def add(*statements):
        folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
        head = ScriptDirectory(str(folder)).get_current_head()
        (folder / "versions" / "later.py").write_text(
            f"from alembic import op\nrevision, down_revision = 'later', {head!r}\n"
            "def upgrade():\n    " + "\n    ".join(statements)
        )
        monkeypatch.setattr(schema, "MIGRATIONS", folder)

    return add


def counts(database):
    with database.read() as session:
        return {name: session.scalar(text(f"SELECT count(*) FROM {name}")) for name in KEPT}


def with_the_approval_recorded(before):
    return before | {"corrections": before["corrections"] + 1}


def with_keys_of(old, new):
    """Return `new` without the fields that later releases have added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: with_keys_of(old[key], new[key]) for key in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(with_keys_of, old, new))
    return new


def assert_same_answers(portal, answers):
    api = portal.app.test_client()
    api.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {answers['token']}"
    for name, before in answers["results"].items():
        after = api.get(f"/api/v1/documents/{answers['ids'][name]}/result").json
        assert with_keys_of(before, after) == before, name
        plain = api.get(f"/api/v1/documents/{answers['ids'][name]}/result?format=text").text
        assert plain == "\f".join(page["text"] + "\n" for page in before["pages"])
    assert all(answers["hits"][query] for query in ("तालाब", "talab", "पुस्तकालय"))
    for query, before in answers["hits"].items():
        after = api.get("/api/v1/search", query_string={"q": query}).json["hits"]
        assert all(hit in [with_keys_of(hit, found) for found in after] for hit in before), query
    original = api.get(f"/api/v1/documents/{answers['ids']['corrected']}/original").data
    assert original.startswith(b"\x89PNG")
    issues = api.get("/api/v1/issues").json["issues"]
    placed = {page["document_id"] for issue in issues for page in issue["pages"]}
    assert {answers["ids"][name] for name in answers["results"]} <= placed
    for issue in issues:
        for story in api.get(f"/api/v1/issues/{issue['id']}/manifest").json["structures"]:
            address = f"/api/v1/articles/{story['id'].rpartition('/')[2]}"
            assert story["items"] and api.get(address).json["issue_id"] == issue["id"]
    assert api.get(f"{address}/clipping").mimetype == "image/jpeg"
    assert api.get(f"/api/v1/batches/{answers['batch']}").json["pages"] == 3


def opened(database, settings):
    schema.migrate(database)
    with database.read() as session:
        return Portal(
            database, settings, {user.name: user for user in session.scalars(select(User))}
        )


def test_the_migrations_match_the_tables(database):
    with database.write() as session:
        assert command.check(schema.configuration(session.connection())) is None


def test_an_archive_of_the_first_release_opens_whole(released, settings):
    database, answers = released
    before = counts(database)
    portal = opened(database, settings)
    assert counts(database) == with_the_approval_recorded(before)
    assert_same_answers(portal, answers)
    for name in ("admin", "one", "Ravi", "ravi"):
        assert portal.browser(name).get("/").status_code == 200
    with database.read() as session:
        assert session.get_one(StoredPage, (answers["ids"]["approved"], 1)).review == "approved"
        changes = session.scalars(select(StoredCorrection.change)).all()
        kinds = {type(parse(change)).__name__ for change in changes}
        assert kinds == {
            "SetWord",
            "SetLine",
            "ChooseSentence",
            "MoveArticle",
            "Arrange",
            "Verdict",
        }
        model = session.scalars(select(Model)).one()
        assert (model.collection, model.active, bool(model.svm)) == ("पुराना", True, True)
    while housekeeping.tidy(database):
        pass
    assert_same_answers(portal, answers)
    portal.work()
    [article] = portal.result(answers["ids"]["mid_chain"])["articles"]
    assert article["text"] == pages.TEXTS[1]
    admin = portal.browser("admin")
    assert (
        "Undone: Approved" in portal.review(admin, answers["ids"]["approved"], "undo", key="a").text
    )
    desk = admin.get(f"/review/{answers['ids']['corrected']}/1").text
    assert "Started a new story at" in desk and "an earlier reading" not in desk


def test_an_archive_of_the_second_release_opens_whole_and_keeps_its_folder(
    settings, request, tmp_path
):
    answers, url = archive_0005.restore(settings, request, tmp_path), settings.files_url
    before, scans = counts(database := Database(settings)), held(url)
    portal = opened(database, settings)
    assert counts(database) == with_the_approval_recorded(before)
    assert_same_answers(portal, answers)
    while housekeeping.tidy(database):
        pass
    assert_same_answers(portal, answers)
    articles = portal.result(answers["ids"]["inside"])["articles"]
    assert [article["text"] for article in articles] == answers["texts"]
    with database.read() as session:
        row = session.get_one(StoredPage, (answers["ids"]["inside"], 1))
        lines = [read.line for read in reading_before_assembly(row).lines]
        assert {line.words for line in lines} == {
            line.words for line in machine_reading(row).page.lines
        }
    assert verifying.verify_all(database) == verifying.Report(len(scans) + 1, [])
    added = portal.upload(scan(1))
    assert held(url) == {*scans, added.json["sha256"]}
    assert portal.api().delete(added.headers["Location"]).status_code == 204
    housekeeping.tidy(database)
    assert (strays.sweep(database), held(url)) == ([], scans)
    database.engine.dispose()


def test_an_upgrade_keeps_what_users_gave_and_the_ids_of_issues(settings, request, tmp_path):
    answers = archive_0005.restore(settings, request, tmp_path)
    given, unnamed = ({"id": answers["ids"][name]} for name in ("corrected", "inside"))
    with (database := Database(settings)).write() as session:
        described = (
            "UPDATE documents SET title = 'आज', date = '1998-05', edition = 'नगर', first_page = 7,"
            " title_is_given = true, date_is_given = true WHERE id = :id"
        )
        session.execute(text(described), given)
        own = text("SELECT issue_id, user_id FROM placements WHERE document_id = :id")
        issue_id, user_id = session.execute(own, unnamed).one()
        # Its name gave it a date, and would have joined it to files that were named like it.
        for statement in (
            "UPDATE documents SET filename = 'a 1998-05-12 p2.jpg', date = '1998-05-12' WHERE id = :id",
            "UPDATE placements SET date = '1998-05-12' WHERE document_id = :id",
            f"UPDATE issues SET date = '1998-05-12', document_id = '{user_id} a 1998-05-12 '"
            f" WHERE id = '{issue_id}'",
        ):
            session.execute(text(statement), unnamed)
    api = opened(database, settings).api("admin")
    while housekeeping.tidy(database):
        pass
    status = api.get(f"/api/v1/documents/{given['id']}").json
    details = [status[name] for name in ("title", "date", "edition", "first_page")]
    assert details == ["आज", "1998-05", "नगर", 7]
    issue = api.get(f"/api/v1/issues/{issue_id}").json
    assert (issue["id"], issue["pages"][0]["origins"]["date"]) == (issue_id, "file_name")
    database.engine.dispose()


def test_pages_that_are_repacked_in_several_processes_come_out_the_same(
    settings, request, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(long_migrations, "PAGES_A_PROCESS", 1)
    monkeypatch.setattr(long_migrations, "REPORT_SECONDS", 0)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    answers = archive_0005.restore(settings, request, tmp_path)
    assert_same_answers(opened(database := Database(settings), settings), answers)
    count = counts(database)["pages"]
    assert f"Upgrading stored pages: {count} of {count} done, about 0 min left." in caplog.messages
    database.engine.dispose()


@embedded
@pytest.mark.parametrize("pages_a_process", [1, 1000])
def test_a_damaged_page_is_named_and_nothing_is_upgraded(released, monkeypatch, pages_a_process):
    database, answers = released
    monkeypatch.setattr(long_migrations, "PAGES_A_PROCESS", pages_a_process)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    with database.write() as session:
        cut = text("UPDATE pages SET machine = substr(machine, 1, 99) WHERE document_id = :id")
        session.execute(cut, {"id": (document_id := answers["ids"]["approved"])})
    with pytest.raises(AkhbarError, match=f"Page 1 of document {document_id} is damaged"):
        schema.migrate(database)
    with database.engine.connect() as connection:
        assert schema.stored_revision(connection) == "0001"


def test_a_masthead_that_was_corrected_in_the_second_release_is_cited_as_corrected(
    settings, request, tmp_path
):
    answers = archive_0005.restore(settings, request, tmp_path)
    own = {"id": answers["ids"]["inside"]}
    with (database := Database(settings)).write() as session:
        query = text("SELECT machine FROM pages WHERE document_id = :id")
        blocks = json.loads(lzma.decompress(session.scalar(query, own)))["page"]["page"]["blocks"]
        block = blocks[0]
        for change in (
            SetLine(block["lines"][0]["id"], "12 मई 1998"),
            Arrange("role", (block["id"],), roles={block["id"]: Role.MASTHEAD}),
        ):
            session.execute(
                text(
                    "INSERT INTO corrections (document_id, page, user_id, change, created_at)"
                    " SELECT id, 1, user_id, :change, 0 FROM documents WHERE id = :id"
                ),
                own | {"change": msgspec.json.encode(change).decode()},
            )
    api = opened(database, settings).api("admin")
    while housekeeping.tidy(database):
        pass
    assert api.get(f"/api/v1/documents/{own['id']}").json["date"] == "1998-05-12"
    database.engine.dispose()


def test_linked_stories_of_the_second_release_are_the_same_to_every_user(settings, request):
    answers = archive_0005.restore_linked(settings, request)
    portal = opened(database := Database(settings), settings)

    def without_summary(answer):
        # A story that runs over several files is summarised when it is asked for.
        kept = {key: answer[key] for key in answer.keys() - {"summary", "keywords"}}
        return kept | {"hits": list(map(without_summary, kept["hits"]))} if "hits" in kept else kept

    def assert_same(name):
        api = portal.api(name)
        for address, answer in answers[name].items():
            before = without_summary(answer)
            assert with_keys_of(before, api.get(address).json) == before, (name, address)

    assert_same("one")
    while housekeeping.tidy(database):
        pass
    for name in answers:
        assert_same(name)
    database.engine.dispose()


@embedded
def test_a_sqlite_that_is_too_old_is_refused_with_what_to_do(settings, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(AkhbarError, match=r"needs 3\.35 or later.*--managed-python"):
        schema.migrate(Database(settings))


def test_a_postgresql_database_that_is_not_unicode_is_refused_with_what_to_do(postgres):
    url = postgres.new_database("ENCODING SQL_ASCII TEMPLATE template0")
    with pytest.raises(AkhbarError, match=r"encoding is SQL_ASCII.*createdb --encoding=UTF8"):
        schema.migrate(Database(Settings(database_url=url)))


@embedded
def test_a_model_of_an_earlier_network_is_retired_and_refitted_unasked(released, settings):
    database, _ = released
    portal = opened(database, settings)
    with database.write() as session:
        session.execute(text("UPDATE models SET network = 'earlier'"))
        assert [len(learning.refit_retired(session)) for _ in range(2)] == [1, 0]
    portal.work()
    with database.write() as session:
        (new, job), (old, _) = learning.versions(session)
        assert (job.error, new.refit_of, old.active, bool(old.svm)) == (None, old.id, False, True)
        assert new.error_after < new.error_before
        assert learning.active(session, "पुराना") is new
        with pytest.raises(ConflictError, match="retired"):
            learning.adopt(session, "पुराना", old.id)
        with pytest.raises(NotFoundError):
            learning.adopt(session, "पुराना", 10**30)


def test_rebuilding_a_table_keeps_the_rows_that_refer_to_it(released, add_migration):
    database, _ = released
    before = counts(database)
    add_migration(
        "with op.batch_alter_table('documents') as batch:",
        "    batch.create_foreign_key('fk_later', 'users', ['user_id'], ['id'])",
    )
    schema.migrate(database)
    assert counts(database) == with_the_approval_recorded(before)
    assert all(before.values())


@pytest.mark.parametrize(
    ("settings", "statement", "damage"),
    [
        ("postgresql", "op.execute('DELETE FROM corrections')", "corrections fell from"),
        ("sqlite", "op.execute('DELETE FROM corrections')", "corrections fell from"),
        ("sqlite", "op.execute('UPDATE tokens SET user_id = 99')", "tokens refers to rows"),
        (
            "sqlite",
            "with op.batch_alter_table('jobs', recreate='always'): pass",
            "of jobs was lost",
        ),
    ],
    indirect=["settings"],
)
def test_a_migration_that_loses_something_is_rolled_back(
    released, add_migration, statement, damage
):
    database, _ = released
    before = counts(database)
    add_migration(statement)
    with pytest.raises(AkhbarError, match=damage):
        schema.migrate(database)
    with database.engine.connect() as connection:
        assert (schema.stored_revision(connection), counts(database)) == ("0001", before)


@embedded
@pytest.mark.parametrize("has_room", [True, False])
def test_a_sqlite_archive_is_copied_aside_if_there_is_room(
    released, add_migration, monkeypatch, has_room
):
    database, _ = released
    add_migration("pass")
    monkeypatch.setattr(upgrade_copies, "_ROOM_FOR_COPY", 1 if has_room else 1e15)
    schema.migrate(database)
    copy = database.file.with_name("akhbar.sqlite.revision-0001")
    assert copy.exists() == has_room
    if has_room:
        with closing(sqlite3.connect(copy)) as connection:
            assert connection.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]
        assert copy.stat().st_mode & 0o777 == 0o600


def test_a_database_from_a_newer_release_is_refused(database):
    with database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(AkhbarError, match="newer release"):
        schema.migrate(database)


def test_a_migrations_folder_in_the_working_directory_is_ignored(tmp_path):
    (tmp_path / "migrations").mkdir()
    (tmp_path / "migrations" / "__init__.py").touch()
    subprocess.run([sys.executable, "-m", "akhbar", "migrate"], cwd=tmp_path, check=True)
    assert Path(tmp_path, "data", "akhbar.sqlite").stat().st_size
