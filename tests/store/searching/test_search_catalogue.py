import pytest
from sqlalchemy import event, update

from store import deletion
from store.searching import search
from store.tables import Audience, Placement, StoredDocument
from tests.support.archive import page, story

BRIDGE = page(1, story("a", 0, "खबर", "पुल खुला"))


def papers(archive, session, user="one"):
    return search.find(session, archive.users[user], search.Search("पुल")).by_paper()


def rename(session, document, title):
    session.execute(update(Placement).filter_by(document_id=document.id).values(title=title))


@pytest.mark.parametrize("named", [0, 1000])
def test_counts_follow_every_change_after_the_first_search(archive, monkeypatch, named):
    monkeypatch.setattr(search, "MAX_NAMED_DOCUMENTS", named)

    def now(user="one"):
        with archive.database.read() as session:
            return papers(archive, session, user)

    assert now() == {}
    first = archive.add(BRIDGE, title="सवेरा")
    assert (now(), now("two")) == ({"सवेरा": 1}, {})
    with archive.database.write() as session:
        rename(session, first, "संध्या")
        session.execute(update(StoredDocument).values(audience=Audience.USERS))
    assert now("two") == {"संध्या": 1}
    deletion.delete_document(archive.database, first.id, archive.users["one"])
    # SQLite gives the new story the id of the deleted one.
    archive.add(BRIDGE, user="two", title="गुप्त")
    assert (now(), now("two")) == ({}, {"गुप्त": 1})


def test_a_change_that_is_rolled_back_is_not_kept(archive):
    document = archive.add(BRIDGE, title="सवेरा")
    with archive.database.write() as session:
        rename(session, document, "संध्या")
        assert papers(archive, session) == {"संध्या": 1}
        session.rollback()
    with archive.database.read() as session:
        assert papers(archive, session) == {"सवेरा": 1}


@pytest.mark.parametrize("settings", ["postgresql"], indirect=True)
def test_a_change_that_commits_after_a_later_one_is_seen(archive):
    slow, quick = archive.add(BRIDGE, title="क"), archive.add(BRIDGE, title="ख")
    with archive.database.read() as reader:
        with archive.database.write() as first:
            rename(first, slow, "ग")
            with archive.database.write() as second:
                rename(second, quick, "घ")
            assert papers(archive, reader) == {"क": 1, "घ": 1}
        assert papers(archive, reader) == {"ग": 1, "घ": 1}


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
def test_a_reader_of_an_earlier_state_gets_that_states_catalogue(archive):
    document = archive.add(BRIDGE, title="सवेरा")
    with archive.database.read() as early, archive.database.read() as late:
        assert papers(archive, early) == {"सवेरा": 1}
        with archive.database.write() as session:
            rename(session, document, "संध्या")
        assert (papers(archive, late), papers(archive, early)) == ({"संध्या": 1}, {"सवेरा": 1})


@pytest.mark.parametrize("settings", ["postgresql"], indirect=True)
def test_a_dump_that_is_restored_under_a_running_process_is_read_afresh(
    archive, postgres, settings
):
    def now():
        with archive.database.read() as session:
            return papers(archive, session)

    document, url = archive.add(BRIDGE, title="सवेरा"), settings.database_url
    postgres.run("pg_dump", "--format=custom", "--file=copy.dump", url)
    deletion.delete_document(archive.database, document.id, archive.users["one"])
    assert now() == {}
    postgres.run("pg_restore", "--clean", f"--dbname={url}", "copy.dump")
    assert now() == {"सवेरा": 1}


@pytest.mark.parametrize("settings", ["postgresql"], indirect=True)
def test_a_change_during_a_search_does_not_hide_the_one_before_it(archive):
    to_rename = []

    @event.listens_for(archive.database.engine, "before_cursor_execute")
    def interrupt(connection, cursor, statement, *_):
        # The search has taken its stamp, and now asks which documents have changed.
        if to_rename and statement.startswith("SELECT article_index_changes.document_id"):
            with archive.database.write() as writer:
                rename(writer, to_rename.pop(), "सवेरा")

    with archive.database.read() as reader:
        assert papers(archive, reader) == {}
        to_rename.append(archive.add(BRIDGE, title="सवेरा"))
        assert (papers(archive, reader), to_rename) == ({"सवेरा": 1}, [])
