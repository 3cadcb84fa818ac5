from functools import partial

import pytest

from akhbar.bulk import BulkSender
from akhbar.client import ApiError, DocumentStatus
from akhbar.outputs import ResultFolder
from akhbar.sources import find_uploads
from akhbar.watching import QUIET_SECONDS, Watcher
from store.catalogue.details import Details


class Server:
    """Stands in for the client. A document's id and result are its content."""

    def __init__(self):
        self.received, self.is_away, self.failures = [], False, []

    def submit(self, file, **_):
        if self.is_away:
            raise ApiError(0, "unreachable", "Away.")
        if self.failures:
            raise self.failures.pop()
        self.received.append(file.read().decode())
        return self.status(self.received[-1])

    def status(self, document_id):
        return DocumentStatus(document_id, "done", "", 1)

    wait = status

    def export(self, document_id, *_):
        return document_id.encode()


@pytest.fixture
def watched(tmp_path):
    server, folder = Server(), ResultFolder(tmp_path / "out", [".pdf"])
    find = partial(find_uploads, [tmp_path], Details(), None, print, folder.holds)
    watcher = Watcher(find, BulkSender(server, 1, {}, folder, "pdf"), print, print)
    return server, lambda rounds: watcher.step(rounds * QUIET_SECONDS)


def test_a_file_is_sent_once_and_only_when_it_has_stopped_growing(watched, tmp_path):
    server, step = watched
    (tmp_path / "b.jpg.part").write_text("unfinished")
    for rounds, content in enumerate(["wh", "who", "whole"]):
        (tmp_path / "a.jpg").write_text(content)
        step(rounds)
    assert server.received == []
    for rounds in range(3, 7):
        step(rounds)
    assert server.received == ["whole"]
    assert (tmp_path / "out/a.pdf").read_text() == "whole"


def test_a_file_that_met_an_outage_is_sent_afterwards(watched, tmp_path):
    server, step = watched
    (tmp_path / "a.jpg").write_text("scan")
    step(0)
    server.is_away = True
    with pytest.raises(ApiError):
        step(1)
    server.is_away = False
    step(2)
    assert server.received == ["scan"]


@pytest.mark.parametrize(
    ("failure", "is_sent"),
    [(PermissionError(), True), (ApiError(500, "", ""), True), (ApiError(422, "", ""), False)],
)
def test_a_file_is_tried_again_after_growing_pauses_unless_it_was_refused(
    watched, tmp_path, failure, is_sent
):
    server, step = watched
    server.failures = [failure] * 2
    (tmp_path / "a.jpg").write_text("scan")
    for rounds in range(4):
        step(rounds)
    assert server.received == []
    step(4)
    assert server.received == ["scan"] * is_sent


def test_a_file_that_a_feeder_adds_pages_to_is_sent_whole(watched, tmp_path):
    server, step = watched
    for rounds in range(20):
        if rounds in (0, 3, 6):
            (tmp_path / "a.tif").write_text("p" * (rounds // 3 + 1))
        step(rounds)
    assert server.received == ["ppp"]
