"""A request that is sent again with its Idempotency-Key makes nothing new."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest

from store.tables import StoredDocument, UploadKey
from tests.support.scans import count, scan

embedded = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


def send(api, key, data=None, **form):
    form["file"] = io.BytesIO(data or scan(1)), "a.jpg"
    return api.post("/api/v1/documents", data=form, headers={"Idempotency-Key": key})


def test_uploads_with_one_key_at_the_same_time_make_one_document(portal):
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(send, [portal.api() for _ in range(4)], ["key"] * 4))
    assert len({(one.status_code, one.headers["Location"], one.json["id"]) for one in answers}) == 1
    assert (answers[0].status_code, count(portal.database, StoredDocument)) == (202, 1)


@embedded
def test_a_key_belongs_to_one_user_and_one_request(portal):
    api = portal.api()
    ids = {send(*one).json["id"] for one in [(api, "a"), (api, "b"), (portal.api("two"), "a")]}
    assert len(ids) == 3
    for refused in (send(api, "a", scan(2)), send(api, "a", title="सवेरा")):
        assert refused.status_code == 422
        assert "Idempotency-Key was used" in refused.json["error"]["message"]
    assert send(api, "k" * 256).status_code == 422
    assert count(portal.database, StoredDocument) == 3


@embedded
def test_a_key_goes_with_its_document(portal):
    first = send(api := portal.api(), "key")
    api.delete(first.headers["Location"])
    assert count(portal.database, UploadKey) == 0
    assert send(api, "key").json["id"] != first.json["id"]
