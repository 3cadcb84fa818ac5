import threading

import pytest
from werkzeug import Request
from werkzeug.test import Client

from core.processes import AbandonedError, OutOfTimeError
from web import monitoring
from web.serving import lanes
from web.serving.scheduler import Scheduler

pytestmark = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


def test_every_endpoint_that_has_a_lane_exists(portal):
    listed = {endpoint for endpoints in lanes.ENDPOINTS.values() for endpoint in endpoints}
    assert listed - set(portal.app.view_functions) == set()


@pytest.mark.parametrize(
    ("address", "lane"),
    [
        ("/account", lanes.PAGES),
        ("/stories/a", lanes.PUBLIC_PAGES),
        ("/stories/a?q=b", lanes.SEARCHES),
        ("/stories/a/clipping?q=b", lanes.PICTURES),
        ("/login?q=b", lanes.LOGINS),
        ("/absent", lanes.PAGES),
    ],
)
def test_a_request_takes_the_lane_of_its_work(portal, address, lane):
    assert lanes.lane_of(portal.app, Request.from_values(address)) is lane


def test_a_request_that_runs_out_of_time_is_told_its_limit(portal):
    class SlowHelpers:
        def answer(self, *_):
            raise OutOfTimeError

    environ = portal.api().environ_base | {"waitress.client_disconnected": lambda: False}
    client = Client(Scheduler(portal.app, SlowHelpers()))
    answer = client.get("/api/v1/search", environ_overrides=environ)
    assert (answer.status_code, answer.json["error"]["code"]) == (422, "too_slow")
    assert "stopped after 60 seconds" in answer.json["error"]["message"]


@pytest.mark.parametrize(
    ("method", "address", "is_stopped"),
    [
        ("GET", "/api/v1/briefings/a/preview", True),
        ("POST", "/api/v1/briefings/a/send", False),
        ("POST", "/briefings/a/send", False),
    ],
)
def test_a_sending_goes_on_when_its_client_leaves(portal, method, address, is_stopped):
    has_left, seen = threading.Event(), []

    class Helpers:
        def answer(self, environ, sender, seconds, is_gone):
            has_left.set()
            seen.append(is_gone())
            raise AbandonedError

    environ = portal.api().environ_base | {"waitress.client_disconnected": has_left.is_set}
    Client(Scheduler(portal.app, Helpers())).open(address, method=method, environ_overrides=environ)
    assert seen == [is_stopped]


def test_the_health_check_does_not_wait_for_a_frozen_database(portal, monkeypatch):
    thawed = threading.Event()
    monkeypatch.setattr(monitoring, "HEALTH_SECONDS", 0.05)
    monkeypatch.setattr(monitoring, "is_full", lambda _: not thawed.wait(30))
    answer = portal.app.test_client().get("/healthz")
    thawed.set()
    assert (answer.status_code, "did not answer" in answer.text) == (503, True)
