import html
import re

import pytest
from click.testing import CliRunner

from akhbar.cli import akhbar
from store import backup
from store.database import Database
from store.settings import Settings
from store.tables import SentBriefing
from tests.support import browser
from tests.support.archive import page, story
from tests.support.briefings import CHIEF, Desk, rows_of
from tests.support.morning import VISIT, add_papers

embedded = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
LATE = "गहलोत देर से आए", "सभा रात को हुई।"


@pytest.fixture
def desk(portal, archive):
    add_papers(archive)
    return Desk(portal)


def headlines(rows):
    return [row["headline"] for row in rows]


@embedded
def test_only_an_admin_sets_recipients_and_the_owners_changes_keep_them(desk):
    with_chief = desk.settings | {"recipients": [CHIEF]}
    assert desk.api.put(desk.path, json=with_chief).status_code == 403
    assert desk.api.post("/api/v1/briefings", json=with_chief | {"name": "और"}).status_code == 403
    assert desk.admin.put(desk.path, json=with_chief).json["owner"] == "one"
    for body in (with_chief, desk.settings | {"language": "hi"}):
        assert desk.api.put(desk.path, json=body).json["recipients"] == [CHIEF]
    form = {
        "name": "सुबह",
        "language": "en",
        "timezone": "UTC",
        "weekday": "mon",
        "recipients": "x@example.org",
    }
    assert (
        desk.portal.browser("one").post(f"/briefings/{desk.id}/settings", **form).status_code == 403
    )


@embedded
def test_wrong_settings_are_explained(desk):
    problems = {
        "There is no topic named कौन.": {"topics": ["कौन"]},
        "Give the briefing a name": {"name": " "},
        "is not an e-mail address": {"recipients": [f"{CHIEF}\r\nBcc: x@example.org"]},
        "Give each as name@example.org": {"recipients": [f"{CHIEF}, x@example.org"]},
        "Give a time zone": {"timezone": "India"},
    }
    for problem, change in problems.items():
        assert (
            problem
            in desk.admin.put(desk.path, json=desk.settings | change).json["error"]["message"]
        )
    assert desk.api.post("/api/v1/briefings", json=desk.settings).status_code == 409


@embedded
def test_another_user_cannot_reach_a_briefing(desk):
    desk.send()
    api, user = desk.portal.api("two"), desk.portal.browser("two")
    answers = [api.get(desk.path + end) for end in ("", "/preview", "/sent", "/sent/1")]
    answers += [
        api.put(desk.path, json=desk.settings),
        api.post(f"{desk.path}/send"),
        api.delete(desk.path),
    ]
    answers += [
        user.get(f"/briefings/{desk.id}{end}") for end in ("", "/download", "/sent", "/sent/1")
    ]
    answers += [user.post(f"/briefings/{desk.id}{end}") for end in ("", "/send", "/delete")]
    assert {answer.status_code for answer in answers} == {404}
    assert api.get("/api/v1/briefings").json == {"briefings": []}


def test_what_was_sent_stays_as_it_was(desk, archive):
    desk.send()
    before = [
        desk.api.get(f"{desk.path}/sent/1?format={name}").data for name in ("pdf", "docx", "csv")
    ]
    for document in desk.api.get("/api/v1/documents").json["documents"]:
        assert desk.api.delete(f"/api/v1/documents/{document['id']}").status_code == 204
    archive.add(page(1, story("a", 0, *LATE)))
    assert [
        desk.api.get(f"{desk.path}/sent/1?format={name}").data for name in ("pdf", "docx", "csv")
    ] == before
    assert headlines(desk.preview()) == [LATE[0]]
    assert [desk.api.get(f"{desk.path}/sent/{n}").status_code for n in (0, 2, 10**30)] == [404] * 3


def test_a_briefing_follows_a_renamed_topic_and_outlasts_a_deleted_one(desk):
    [topic] = desk.api.get("/api/v1/topics").json["topics"]
    desk.api.put(f"/api/v1/topics/{topic['id']}", json={"name": "नेता", "q": "गहलोत"})
    assert (desk.state()["topics"], desk.preview()[0]["section"]) == (["नेता"], "नेता")
    desk.api.delete(f"/api/v1/topics/{topic['id']}")
    assert (desk.state()["topics"], desk.send().status_code) == ([], 200)
    assert desk.api.delete(desk.path).status_code == 204


@embedded
def test_the_portal_sends_what_its_preview_showed_with_the_edits_and_once(desk, archive):
    user, address = desk.portal.browser("one"), f"/briefings/{desk.id}"
    visit, dropped, _ = (row["permanent_id"] for row in desk.preview())
    user.post(address, entry=visit, note="ज़रूर पढ़ें")
    user.post(address, entry=dropped, drop=1)
    text = user.get(address).text
    form = dict(re.findall(r'name="(number|shown)" value="(.*?)"', text))
    archive.add(page(1, story("a", 0, *LATE)))
    link = html.unescape(re.search(r'id="download-csv".*? href="(.*?)"', text)[1])
    assert len(rows_of(user.get(link))) == 2
    assert [user.post(f"{address}/send", **form).status_code for _ in "ab"] == [303, 303]
    first, _ = desk.sent(1)
    assert (first["headline"], first["note"], desk.state()["sent"]) == (VISIT[0], "ज़रूर पढ़ें", 1)
    assert headlines(desk.preview()) == [LATE[0]]


@embedded
def test_the_command_previews_sends_and_fetches_again(desk, tmp_path):
    token = desk.api.environ_base["HTTP_AUTHORIZATION"].split()[1]
    with browser.served(desk.portal.app) as url:

        def run(*arguments):
            return (
                CliRunner()
                .invoke(akhbar, ["briefing", *arguments, "--url", url, "--token", token])
                .output
            )

        assert run("कौन", "--send") == "Error: There is no such briefing.\n"
        assert "must end in .pdf" in run("सुबह", "--send", "--out", tmp_path / "a.doc")
        assert run("सुबह", "--out", tmp_path / "a.docx") == "Stories: 3.\n"
        sent = run("सुबह", "--send", "--out", tmp_path / "a.csv")
        assert sent == "Kept as no. 1. It has no recipients.\nStories: 3.\n"
        assert run("सुबह", "--out", tmp_path / "b.csv") == "Stories: 0.\n"
        run("सुबह", "--sent", "1", "--out", tmp_path / "b.csv")
        assert run("सुबह") == "Topics: मंत्री\nRecipients: none\nNext: by hand\nSent: 1\nState: idle\n"
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()


@embedded
def test_a_backup_holds_what_was_sent(desk, tmp_path):
    desk.send()
    backup.back_up(desk.portal.database, tmp_path / "copy.sqlite")
    backup.restore_database(
        tmp_path / "copy.sqlite", restored := Settings(data_dir=tmp_path / "new")
    )
    with Database(restored).read() as session:
        assert session.get_one(SentBriefing, (desk.id, 1)).stories == 3
