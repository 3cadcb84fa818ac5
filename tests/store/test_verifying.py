"""A damaged scan is reported, is never served, and is mended by sending it again."""

import io

import pytest
from sqlalchemy import text

from store.tables import StoredDocument
from tests.support import pages
from tests.support.scans import count, flipped, overwrite, run, scan, upload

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
