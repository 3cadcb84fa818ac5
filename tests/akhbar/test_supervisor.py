import subprocess

from akhbar import supervisor
from tests.support.services import until


def test_a_child_that_cannot_be_started_again_at_once_is_started_later(monkeypatch):
    programs = ["true", "a-program-that-is-not-there", "cat"]

    def start(_):
        return subprocess.Popen([programs.pop(0)], stdin=subprocess.PIPE, start_new_session=True)

    monkeypatch.setattr(supervisor, "_start", start)
    with supervisor.supervising([["worker"]]):
        assert until(lambda: not programs, 30)
