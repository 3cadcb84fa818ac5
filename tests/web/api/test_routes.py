import io
import json
import zipfile
from urllib.parse import unquote

from click.testing import CliRunner
from markupsafe import Markup
from PIL import Image
from sqlalchemy import text

from akhbar.cli import akhbar
from store.tables import Base
from tests.support import pages
from tests.support.pages import HEADLINES, clipping
from tests.support.strokes import drawn


def test_an_upload_is_stored_at_once_and_gives_what_the_command_line_gives(portal):
    api, response = portal.api(), portal.upload(sentences="2")
    assert (response.status_code, response.json["status"]) == (202, "queued")
    address = response.headers["Location"]
    assert api.get(f"{address}/original").data == pages.SAMPLE.read_bytes()
    assert api.get(address).json["waiting_for"].startswith("No worker is running.")
    assert api.get(f"{address}/result").status_code == 409
    portal.work()
    status = api.get(address).json
    assert (status["status"], status["date"], status["pages"][0]["stage"]) == (
        "done",
        "2024-03-12",
        "done",
    )
    local = CliRunner().invoke(
        akhbar, ["read", str(pages.SAMPLE), "--format", "json", "--sentences", "2"]
    )
    assert api.get(f"{address}/result?format=json").json == json.loads(local.stdout)


def test_errors_share_one_shape_and_name_their_cause(portal):
    api, stranger = portal.api(), portal.app.test_client()
    answers = [
        (portal.upload(b""), 422, "unreadable_file", "The file is empty."),
        (portal.upload(date="1/2/24"), 422, "invalid_request", "YYYY-MM-DD"),
        (portal.upload(ratio="7"), 422, "invalid_request", "ratio"),
        (portal.upload(batch="none"), 404, "not_found", "no such batch"),
        (api.post("/api/v1/documents"), 422, "invalid_request", "file"),
        (
            api.post(
                "/api/v1/documents",
                content_type="multipart/form-data; boundary=x",
                environ_overrides={"CONTENT_LENGTH": str(3 << 30)},
            ),
            413,
            "too_large",
            "2 GiB",
        ),
        (api.get("/api/v1/documents/unknown"), 404, "not_found", "no such document"),
        (api.get("/api/v1/nothing"), 404, "not_found", "not found"),
        (api.put("/api/v1/documents"), 405, "method_not_allowed", "not allowed"),
        (stranger.get("/api/v1/documents"), 401, "unauthorized", "token"),
    ]
    for response, status, code, cause in answers:
        assert response.is_json, response.text
        assert (response.status_code, response.json["error"]["code"]) == (status, code)
        assert cause in response.json["error"]["message"]
    assert api.get("/api/v1/documents").json["total"] == 0


def test_a_damaged_page_fails_alone(portal):
    data = bytearray(
        pages.saved(
            clipping(),
            "TIFF",
            save_all=True,
            append_images=[clipping()],
            compression="tiff_adobe_deflate",
        )
    )
    data[8:400] = bytes(392)
    document_id = portal.read(bytes(data))
    status, result = (
        portal.api().get(f"/api/v1/documents/{document_id}").json,
        portal.result(document_id),
    )
    assert (status["status"], [page["status"] for page in status["pages"]]) == (
        "partial",
        ["failed", "done"],
    )
    assert "damaged" in status["error"]
    assert [(a["page"], a["headline"]) for a in result["articles"]] == [(2, HEADLINES[1])]
    assert portal.browser("one").get(f"/documents/{document_id}").status_code == 200
    assert (
        portal.api()
        .get(f"/api/v1/documents/{document_id}/result?format=pdf")
        .data.startswith(b"%PDF")
    )


def test_a_cancelled_document_stays_unread_until_it_is_retried(portal):
    api, address = portal.api(), portal.upload().headers["Location"]
    assert api.post(f"{address}/cancel").json["status"] == "cancelled"
    portal.work()
    assert (api.get(address).json["status"], api.post(f"{address}/cancel").status_code) == (
        "cancelled",
        409,
    )
    assert api.post(f"{address}/retry").json["status"] == "queued"
    portal.work()
    assert (api.get(address).json["status"], api.post(f"{address}/retry").status_code) == (
        "done",
        409,
    )


def test_deleting_removes_every_trace_but_a_file_that_someone_else_also_sent(portal):
    mine, theirs = portal.read(), portal.read(user="two")
    portal.browser("one").get(f"/documents/{mine}/pages/1.jpg")
    assert portal.api().delete(f"/api/v1/documents/{mine}").status_code == 204
    assert (
        portal.api("two").get(f"/api/v1/documents/{theirs}/original").data
        == pages.SAMPLE.read_bytes()
    )
    portal.api("two").delete(f"/api/v1/documents/{theirs}")
    with portal.database.read() as session:
        filled = {
            name
            for name in [*Base.metadata.tables, "article_index"]
            if session.scalar(text(f"SELECT count(*) FROM {name}"))
        }
    assert filled == {"users", "tokens", "secrets"}


def test_lists_are_paged_and_filtered(portal):
    tiny = pages.saved(Image.new("L", (9, 9)))
    ids = [portal.upload(tiny, title=title).json["id"] for title in ("क", "ख", "क")]
    listed = [
        portal.api().get(f"/api/v1/documents?title=क&per_page=1&page={n}").json for n in (1, 2, 3)
    ]
    assert [(page["total"], [d["id"] for d in page["documents"]]) for page in listed] == [
        (2, [ids[2]]),
        (2, [ids[0]]),
        (2, []),
    ]
    assert (
        portal.api().patch(f"/api/v1/documents/{ids[1]}", json={"date": "1999-01-02"}).json["title"]
        == "ख"
    )
    assert portal.api().get("/api/v1/documents?date_to=2000-01-01").json["total"] == 1


def test_a_batch_reports_progress_and_exports_awkward_names_safely(portal):
    api, data = portal.api(), pages.saved(clipping())
    batch = api.post("/api/v1/batches", json={"name": "मार्च"}).json["id"]
    ids = [
        portal.upload(data, name, batch=batch).json["id"]
        for name in ("समाचार १.jpg", "../x.png", "x.tif", "<b>.png")
    ]
    assert api.get(f"/api/v1/batches/{batch}").json["documents"] == {"queued": 4}
    portal.work()
    progress = api.get("/api/v1/batches").json["batches"][0]
    assert (progress["pages"], progress["pages_finished"], progress["seconds_left"]) == (4, 4, 0)
    archive = zipfile.ZipFile(
        io.BytesIO(api.get(f"/api/v1/batches/{batch}/export?format=text").data)
    )
    assert sorted(archive.namelist()) == [
        "_b_.txt",
        "articles.csv",
        "x.txt",
        "x~2.txt",
        "समाचार १.txt",
    ]
    assert archive.read("articles.csv").decode().count(HEADLINES[1]) == 4
    assert "समाचार १.json" in unquote(
        api.get(f"/api/v1/documents/{ids[0]}/result").headers["Content-Disposition"]
    )
    listing = portal.browser("one").get("/").text
    assert "&lt;b&gt;.png" in listing
    assert "<b>.png" not in listing


def test_search_cites_its_hits(portal):
    document_id = portal.read(title="नमूना")
    [hit] = portal.api().get("/api/v1/search?q=talab").json["hits"]
    assert (hit["document_id"], hit["headline"], hit["title"], hit["date"], hit["page"]) == (
        document_id,
        HEADLINES[1],
        "नमूना",
        "2024-03-12",
        1,
    )
    assert [hit["snippet"][start:end] for start, end in hit["highlights"]] == ["तालाब"]


def test_health_and_the_reference_are_open_and_metrics_are_for_admins(portal):
    stranger = portal.app.test_client()
    portal.upload()
    assert [
        stranger.get(path).status_code for path in ("/healthz", "/api/v1/openapi.json", "/metrics")
    ] == [200, 200, 401]
    assert "POST /api/v1/documents " in Markup(stranger.get("/api/v1/docs").text).striptags()
    assert portal.api().get("/metrics").status_code == 403
    assert 'akhbar_pending_jobs{queue="bulk"} 1\n' in portal.api("admin").get("/metrics").text


def test_characters_go_through_the_queue_with_the_chosen_model(portal):
    data = pages.saved(Image.fromarray(drawn("ग")))
    [page] = portal.result(portal.read(data, layout="character"))["pages"]
    assert (page["text"], page["model"].split("/")[1]) == ("ग", "devanagari")
    [page] = portal.result(portal.read(data, layout="character", model="tamil"))["pages"]
    assert (page["text"], page["notice"]["code"]) == ("", "unknown_character")
    refused = [portal.upload(data, model="tamil"), portal.upload(layout="character", model="a.npz")]
    assert [response.status_code for response in refused] == [422, 422]
