"""A real server of the test's own, with a public collection and a decoder that misbehaves."""

import io
import socket
import zipfile
from contextlib import ExitStack, closing

import httpx
import psutil
import pytest
from PIL import Image

from core.review.corrections import SetLine
from store import accounts
from store.database import Database
from store.settings import Settings
from store.tables import Audience
from tests.support import pages
from tests.support.archive import Archive, page, story
from tests.support.decoder import faulty_environment, renderers
from tests.support.faulty_decoder.sitecustomize import (
    CRASHES,
    CRASHES_WHEN_OPENED,
    HANGS,
    IS_COUNTED,
)
from tests.support.services import PASSWORD, Site, until
from web.server import MAX_CONNECTIONS, allow_more_open_files


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scheduler")
    settings = Settings(data_dir=folder, database_url=None, broker_url=None, files_url=None)
    with Site(settings, **faulty_environment(notes := folder / "notes")) as site:
        site.client()
        database = Database(settings)
        with database.read() as session:
            site.archive = Archive(database, {"admin": accounts.user_of_token(session, site.token)})
        site.notes, site.web = notes, site.start("web")
        yield site
        database.engine.dispose()


@pytest.fixture(autouse=True)
def no_earlier_notes(site):
    site.notes.write_text("")


@pytest.fixture
def visitor(site):
    with httpx.Client(base_url=site.url, timeout=120) as client:
        yield client


@pytest.fixture
def admin(site):
    headers = {"Authorization": f"Bearer {site.token}"}
    with httpx.Client(base_url=site.url, headers=headers, timeout=120) as client:
        yield client


def public(site, width, collection="खुला"):
    read = page(1, story("a", 0, "मेला", "मेला लगा।"))
    document = site.archive.add(read, user="admin", side=width, collection=collection)
    site.archive.open(collection, Audience.PUBLIC)
    return document


def connect(site, path=None):
    connection = socket.create_connection(("127.0.0.1", site.port), timeout=120)
    if path:
        connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    return closing(connection)


def form(browser, path, **fields):
    return fields | {"csrf_token": browser.get(path).json()["csrf"]}


def log_in(browser):
    return browser.post("/login", data=form(browser, "/session", name="admin", password=PASSWORD))


def test_a_visitors_exports_stop_nobody_and_end_when_the_visitor_leaves(site, visitor, admin):
    stuck, sound = public(site, HANGS), public(site, 9)
    with ExitStack() as held:
        for _ in range(20):
            held.enter_context(connect(site, f"/documents/{stuck.id}/export?format=mets"))
        until(lambda: renderers(site.notes, HANGS))
        assert visitor.get("/healthz").status_code == 200
        assert "<mark>मेला</mark>" in visitor.get("/search?q=मेला").text
        assert log_in(visitor).status_code == 302
        assert admin.get(f"/api/v1/documents/{sound.id}/result?format=pdf").content[:4] == b"%PDF"
        [working] = renderers(site.notes, HANGS)
    until(lambda: not psutil.pid_exists(working))
    visitor.cookies.clear()
    assert "मेला लगा।" in visitor.get(f"/documents/{sound.id}/export").text
    assert renderers(site.notes, HANGS) == [working]


def test_a_page_that_crashes_the_decoder_fails_only_its_request(site, visitor):
    crashing, sound = public(site, CRASHES), public(site, 9)
    failed = visitor.get(f"/documents/{crashing.id}/thumbnail.jpg")
    assert (failed.status_code, "Making this crashed" in failed.text) == (500, True)
    shown = visitor.get(address := f"/documents/{sound.id}/thumbnail.jpg")
    assert Image.open(io.BytesIO(shown.content)).size == (9, 9)
    assert visitor.get(address, headers={"If-None-Match": shown.headers["ETag"]}).status_code == 304


def test_an_upload_that_crashes_the_decoder_is_refused_by_name_and_the_rest_are_stored(
    site, visitor, admin
):
    log_in(visitor)
    files = [
        ("file", ("bad.png", pages.saved(Image.new("L", (CRASHES_WHEN_OPENED, 9))))),
        ("file", ("good.png", pages.saved(Image.new("L", (10, 9))))),
    ]
    sent = visitor.post("/", data=form(visitor, "/session"), files=files, follow_redirects=True)
    assert "bad.png" in sent.text
    assert "Opening the file crashed the decoder" in sent.text
    assert admin.get("/api/v1/documents").json()["documents"][0]["filename"] == "good.png"


def test_a_public_export_is_made_once_until_it_is_corrected_or_closed(site, visitor):
    document = public(site, IS_COUNTED, "बदलता")
    public(site, 9)
    address = f"/documents/{document.id}/export?format=mets"
    first, second = visitor.get(address), visitor.get(address)
    assert (first.content, len(renderers(site.notes, IS_COUNTED))) == (second.content, 1)
    site.archive.correct(document, 1, SetLine("ab1", "हाट लगी।"))
    with zipfile.ZipFile(io.BytesIO(visitor.get(address).content)) as package:
        assert "हाट" in package.read("page-0001.alto.xml").decode()
    site.archive.open("बदलता", Audience.PRIVATE)
    assert visitor.get(address).headers["Location"].startswith("/login")


def test_a_body_goes_to_a_helper_and_a_large_file_comes_back(site, admin):
    topic = admin.post("/api/v1/topics", json={"name": "मेला", "q": "मेला"})
    assert (topic.status_code, topic.json()["name"]) == (201, "मेला")
    large = pages.saved(Image.effect_noise((2400, 2400), 60), "BMP")
    address = admin.post("/api/v1/documents", files={"file": large}).headers["Location"]
    assert admin.get(f"{address}/original").content == large
    assert admin.head(f"{address}/original").headers["Content-Length"] == str(len(large))


def test_a_browser_may_ask_for_the_thumbnails_of_a_large_issue_at_once(site):
    stuck, sound = public(site, HANGS), public(site, 9)
    with ExitStack() as held:
        # These two take the visitor's slots, so that all the others have to wait.
        with ExitStack() as blocking:
            for _ in range(2):
                blocking.enter_context(connect(site, f"/documents/{stuck.id}/thumbnail.jpg"))
            until(lambda: len(renderers(site.notes, HANGS)) == 2)
            address = f"/documents/{sound.id}/thumbnail.jpg"
            waiting = [held.enter_context(connect(site, address)) for _ in range(100)]
        assert {one.recv(12) for one in waiting} == {b"HTTP/1.1 200"}


def test_idle_connections_make_room_for_new_ones(site, visitor):
    allow_more_open_files()
    with ExitStack() as held:
        idle = [held.enter_context(connect(site)) for _ in range(MAX_CONNECTIONS - 10)]
        assert visitor.get("/healthz").status_code == 200
        assert idle[0].recv(1) == b""
        idle[-1].sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert idle[-1].recv(15) == b"HTTP/1.1 200 OK"
