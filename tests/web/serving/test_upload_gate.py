"""Large requests to a real server of the test's own."""

import http.client
import os
import re

import httpx
import pytest

from store.settings import Settings
from tests.support import pages
from tests.support.services import PASSWORD, Site

LARGE = pages.saved(pages.clipping(), "JPEG") + os.urandom(3 << 20)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    settings = Settings(
        data_dir=tmp_path_factory.mktemp("gate"), database_url=None, broker_url=None
    )
    with Site(settings) as site:
        site.client()
        site.start("web")
        yield site


@pytest.mark.parametrize(("path", "status"), [("/api/v1/documents", 401), ("/", 302)])
def test_a_stranger_is_answered_before_sending_the_body(site, path, status):
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=30)
    headers = {"Content-Length": str(1 << 30), "Authorization": "Bearer wrong"}
    connection.request("POST", path, b"the start", headers)
    assert connection.getresponse().status == status
    connection.close()


def test_a_refused_body_is_dropped_and_the_connection_goes_on(site):
    with httpx.Client(base_url=site.url, timeout=30) as client:
        assert client.post("/api/v1/documents", files={"file": LARGE}).status_code == 401
        client.headers["Authorization"] = f"Bearer {site.token}"
        address = client.post("/api/v1/documents", files={"file": LARGE}).headers["Location"]
        assert client.get(f"{address}/original").content == LARGE


def test_a_body_of_unknown_length_is_refused_once_it_is_large(site):
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=30)
    start = b"%x\r\n" % (1 << 30) + bytes((1 << 20) + 1)
    connection.request("POST", "/api/v1/documents", start, {"Transfer-Encoding": "chunked"})
    assert connection.getresponse().status == 401
    connection.close()


def test_someone_who_is_logged_in_can_send_a_large_file(site):
    with httpx.Client(base_url=site.url, timeout=30) as browser:

        def form(path, **fields):
            return fields | {
                "csrf_token": re.search('name="csrf_token" value="(.*?)"', browser.get(path).text)[
                    1
                ]
            }

        browser.post("/login", data=form("/login", name="admin", password=PASSWORD))
        sent = browser.post("/", data=form("/"), files={"file": ("a.jpg", LARGE)})
    assert sent.headers["Location"].startswith("/documents/")
