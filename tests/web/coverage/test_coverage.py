"""Tone and coverage through the API and the portal."""

import csv
import io

import pytest
from PIL import Image
from sqlalchemy import update

from store import backup
from store.database import Database
from store.settings import Settings
from store.tables import Audience, StoredArticle
from tests.support import pages
from tests.support.archive import jumping_pages, page, story
from tests.support.portal import Portal

BRIDGE = story("a", 0, "पुल बना", "नहर पर पुल कल खुला।")
RAIN = story("b", 300, "वर्षा हुई", "नहर में पानी गिरा।")
FAIR = story("c", 600, "मेला लगा", "दुकानें सज गईं।")


def hits(api, **query):
    return api.get("/api/v1/search", query_string=query).json["hits"]


def mark(api, words, tone):
    [hit] = hits(api, q=words)
    return api.patch(f"/api/v1/articles/{hit['permanent_id']}", json={"tone": tone})


def rows(api, *columns, **query):
    found = api.get("/api/v1/coverage", query_string=query).json["rows"]
    return [tuple(row[name] for name in ("name", *columns)) for row in found]


@pytest.fixture
def api(portal, archive):
    """One user has a front page, an inside page of the next week, and an undated clipping."""
    archive.add(page(1, BRIDGE, RAIN, FAIR), title="सवेरा", date="2024-03-10", first_page="1")
    inside = story("d", 0, "सड़क टूटी", "नहर की सड़क टूट गई।")
    archive.add(page(1, inside), title="=संध्या", date="2024-03-11", first_page="4", side=10)
    archive.add(page(1, story("e", 0, "बस चली", "नई बस आई।")), name="c.tif", user="one", side=11)
    return portal.api()


def test_a_read_page_has_its_stories_sizes_at_once(portal):
    portal.read(pages.saved(Image.open(pages.SAMPLE), dpi=(200, 200)))
    found = hits(api := portal.api(), kind="story")
    sheet = 1220 * 1080 * (2.54 / 200) ** 2
    assert len(found) == 2 and 0.5 < sum(hit["page_share"] for hit in found) < 1
    for hit in found:
        assert hit["area_cm2"] == pytest.approx(hit["page_share"] * sheet, abs=0.1)
        article = api.get(f"/api/v1/articles/{hit['permanent_id']}").json
        assert (article["page_share"], article["area_cm2"]) == (hit["page_share"], hit["area_cm2"])


def test_a_tone_is_set_filtered_by_and_taken_off_and_negative_stories_lead(api):
    last = hits(api, q="नहर")[-1]
    assert mark(api, last["headline"], "negative").json["tone"] == "negative"
    assert [hit["tone"] for hit in hits(api, q="नहर")] == ["negative", None, None]
    assert [len(hits(api, tone=tone)) for tone in ("negative", "neutral", "unmarked")] == [1, 0, 4]
    assert api.get("/api/v1/digest?tone=negative&format=csv").headers["Akhbar-Entries"] == "1"
    assert mark(api, last["headline"], None).json["tone"] is None
    assert hits(api, tone="negative") == []


@pytest.mark.parametrize("body", [{}, {"tone": "bad"}, {"tone": 1}, {"tone": None, "text": ""}])
def test_a_bad_tone_is_refused(api, body):
    [hit] = hits(api, q="मेला")
    assert api.patch(f"/api/v1/articles/{hit['permanent_id']}", json=body).status_code == 422


def test_only_who_may_change_a_story_marks_it_and_visitors_never_see_it(portal, archive):
    document = archive.add(page(1, BRIDGE), collection="खुला")
    permanent_id = archive.permanent_ids(document)["p1a1"]
    address, form = f"/api/v1/articles/{permanent_id}", f"/stories/{permanent_id}/tone"
    assert portal.api("two").patch(address, json={"tone": "neutral"}).status_code == 404
    archive.open("खुला", Audience.PUBLIC)
    assert portal.browser("one").post(form, tone="negative").json == {"tone": "negative"}
    assert portal.browser("one").post(form, tone="bad").status_code == 422
    assert portal.api("two").patch(address, json={"tone": "neutral"}).status_code == 403
    assert portal.browser("two").post(form, tone="neutral").status_code == 403
    assert portal.api("two").get(address).json["tone"] == "negative"
    shown = portal.browser("two").get("/search?q=पुल").text
    assert "tone-label negative" in shown and "data-url" not in shown
    visitor = portal.browser()
    assert visitor.client.patch(address, json={"tone": None}).status_code == 401
    assert visitor.get(address).json["tone"] is None
    for path in ("/search?q=पुल", f"/stories/{permanent_id}"):
        assert "negative" not in visitor.get(path).text.lower()
    paths = "/search?tone=negative", "/digest?tone=negative", "/coverage", "/api/v1/coverage"
    assert [visitor.get(path).status_code for path in paths] == [403, 403, 302, 401]


def test_a_backup_keeps_tones(api, database, users, tmp_path):
    if not database.is_sqlite:
        pytest.skip("PostgreSQL is backed up with pg_dump")
    mark(api, "मेला", "positive")
    backup.back_up(database, tmp_path / "backup.db")
    settings = Settings(data_dir=tmp_path / "restored", database_url=None)
    backup.restore_database(tmp_path / "backup.db", settings)
    restored = Portal(Database(settings), settings, users)
    assert [hit["headline"] for hit in hits(restored.api(), tone="positive")] == ["मेला लगा"]
    restored.database.engine.dispose()


def test_stories_are_counted_by_paper_week_and_tone(api):
    mark(api, "सड़क", "negative")
    mark(api, "मेला", "positive")
    assert rows(api, "stories", "front_pages", "pages", "negative", "unmarked", by="paper") == [
        ("सवेरा", 3, 3, 0.03, 0, 2),
        ("=संध्या", 1, 0, 0, 1, 0),
        (None, 1, 0, 0, 0, 1),
    ]
    assert rows(api, "stories", by="week") == [("2024-03-04", 3), ("2024-03-11", 1), (None, 1)]
    assert rows(api, "stories", by="tone", q="नहर") == [
        ("positive", 0),
        ("neutral", 0),
        ("negative", 1),
        ("unmarked", 2),
    ]
    assert rows(api, "stories", by="paper", date_to="2024-03-10") == [("सवेरा", 3)]
    assert rows(api, "stories", by="paper", tone="negative") == [("=संध्या", 1)]


def test_topics_are_counted_under_the_filters_and_a_shared_story_once_in_the_total(api):
    for name in ("नहर", "पुल", "रेल"):
        api.post("/api/v1/topics", json={"name": name, "q": name})
    assert rows(api, "stories", by="topic") == [("नहर", 3), ("पुल", 1), ("रेल", 0)]
    assert api.get("/api/v1/coverage").json["total"]["stories"] == 3
    assert rows(api, "stories", q="सड़क") == [("नहर", 1), ("पुल", 0), ("रेल", 0)]
    assert rows(api, "stories", topic="नहर", title="सवेरा") == [("नहर", 2)]


def test_a_story_that_jumps_counts_once_with_the_area_of_the_parts_that_are_seen(portal, archive):
    front, inside = jumping_pages(title="सवेरा", date="2024-03-01")
    archive.add(front, first_page="1", collection="खुला")
    archive.add(inside, first_page="3", side=10)
    with portal.database.write() as session:
        session.execute(update(StoredArticle).values(area_cm2=10))

    def counted(user):
        return rows(portal.api(user), "stories", "front_pages", "area_cm2", by="paper")

    assert (counted("one"), counted("two")) == ([("सवेरा", 2, 2, 30)], [])
    archive.open("खुला", Audience.USERS)
    assert (counted("one"), counted("two")) == ([("सवेरा", 2, 2, 30)], [("सवेरा", 2, 2, 20)])


def test_the_spreadsheet_keeps_names_as_text(api):
    answer = api.get("/api/v1/coverage?by=paper&format=csv")
    table = list(csv.DictReader(io.StringIO(answer.data.decode("utf-8-sig"))))
    assert [(row["paper"], row["stories"], row["without_area"]) for row in table] == [
        ("सवेरा", "3", "3"),
        ("'=संध्या", "1", "1"),
        ("", "1", "1"),
    ]


def test_the_page_links_weeks_within_the_filter_and_names_a_bad_grouping(api, portal):
    browser = portal.browser("one")
    assert "You have no topics yet." in browser.get("/coverage?by=topic").text
    weeks = browser.get("/coverage?by=week&date_from=2024-03-09&date_to=2024-03").text
    assert "date_from=2024-03-09&amp;date_to=2024-03-10" in weeks
    assert "date_from=2024-03-11&amp;date_to=2024-03-17" in weeks
    bad = browser.get("/coverage?by=moon")
    assert (bad.status_code, "Count by one of" in bad.text) == (422, True)


def test_the_counts_say_what_they_may_have_missed(api, portal):
    portal.upload()
    answer = api.get("/api/v1/coverage?by=paper&title=सवेरा").json
    assert (answer["untitled"], answer["unread"]) == (1, 1)
    assert "paper is not known: 1." in portal.browser("one").get("/coverage?title=सवेरा").text


def test_both_routes_are_described_and_other_sites_may_still_read_an_article(portal):
    paths = portal.api().get("/api/v1/openapi.json").json["paths"]
    assert set(paths["/api/v1/articles/{permanent_id}"]) >= {"get", "patch"}
    answers = paths["/api/v1/coverage"]["get"]["responses"]["200"]["content"]
    assert answers["application/json"]["schema"] == {"$ref": "#/components/schemas/Coverage"}
    assert "text/csv" in answers
    asked = portal.browser().client.options("/api/v1/articles/any")
    assert asked.headers["Access-Control-Allow-Origin"] == "*"
