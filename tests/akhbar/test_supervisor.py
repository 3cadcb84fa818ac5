import subprocess

from akhbar import supervisor
from tests.support.services import until


def test_a_child_that_cannot_be_started_again_at_once_is_started_later(monkeypatch):
    programs, real = ["true", "a-program-that-is-not-there", "cat"], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda _, **options: real([programs.pop(0)], **options)
    )
    with supervisor.supervising([["worker"]]):
        assert until(lambda: not programs, 30)
