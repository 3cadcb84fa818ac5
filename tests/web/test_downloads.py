import io
import zipfile

import pytest
from PIL import Image

from store.originals import files
from tests.support import pages
from web.downloads import ascii_name


@pytest.mark.parametrize(
    ("name", "fallback"),
    [
        ("समाचार.pdf", "document.pdf"),
        ("पेज 12 final.alto.xml", "document-12-final.alto.xml"),
        ("café 1.png", "cafe 1.png"),
        (".png", "document.png"),
        ("अंक", "document"),
    ],
)
def test_the_ascii_name_is_never_that_of_a_hidden_file(name, fallback):
    assert ascii_name(name) == fallback


def test_an_original_is_sent_with_no_more_reading_of_the_database(portal, monkeypatch):
    response = portal.api().get(portal.upload(name="अंक.png").headers["Location"] + "/original")
    monkeypatch.setattr(files.StoredFile, "readinto", lambda *_: pytest.fail("read while sending"))
    assert response.data == pages.SAMPLE.read_bytes()
    assert "filename=document.png" in response.headers["Content-Disposition"]


def test_a_cancelled_second_reading_keeps_the_result_and_a_zip_lists_what_it_lacks(portal):
    api = portal.api()
    batch = api.post("/api/v1/batches", json={}).json["id"]
    document_id = portal.read(pages.saved(pages.clipping()), "missing.png", batch=batch)
    address, before = f"/api/v1/documents/{document_id}", portal.result(document_id)
    assert api.post(f"{address}/reprocess").json["status"] == "queued"
    assert portal.result(document_id) == before
    assert api.post(f"{address}/cancel").json["status"] == "done"
    assert portal.result(document_id) == before
    portal.upload(name="later.png", batch=batch)
    zipped = zipfile.ZipFile(
        io.BytesIO(api.get(f"/api/v1/batches/{batch}/export?format=text").data)
    )
    assert zipped.read("missing.txt") == b"later.png: queued\n"
    assert zipped.read("missing~2.txt").decode() == before["pages"][0]["text"] + "\n"


def test_a_document_that_is_sent_again_takes_new_details_and_is_in_both_batches(portal):
    api = portal.api()
    old, new = (api.post("/api/v1/batches", json={}).json["id"] for _ in range(2))
    sent = portal.upload(pages.saved(Image.new("L", (9, 9))), batch=old, language="mr", date="1998")
    changes = {"date": "1998-11", "edition": "नगर", "first_page": 5, "batch": new}
    changed = api.patch(sent.headers["Location"], json=changes).json
    assert {name: changed[name] for name in [*changes, "language"]} == changes | {"language": "mr"}
    assert [api.get(f"/api/v1/documents?batch={batch}").json["total"] for batch in (old, new)] == [
        1,
        1,
    ]
    theirs = portal.api("two").post("/api/v1/batches", json={}).json["id"]
    assert api.patch(sent.headers["Location"], json={"batch": theirs}).status_code == 404
    assert portal.upload(language="xx").status_code == 422
