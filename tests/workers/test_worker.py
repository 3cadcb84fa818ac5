"""When a worker process is replaced, on a clock that the tests move."""

from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from akhbar.cli import akhbar
from workers import worker
from workers.heartbeat import Heartbeat, process_name

PATIENCE, PID = 30, 7


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(worker, "time", SimpleNamespace(monotonic=lambda: clock.now))
    context = SimpleNamespace(Process=lambda target, args: Mock(pid=PID))
    monkeypatch.setattr(worker, "multiprocessing", SimpleNamespace(get_context=lambda _: context))
    return clock


def seconds_until_killed(slot, clock, working=(), is_work_offered=True):
    for second in range(1, 1000):
        clock.now += 1
        slot.observe(set(working), is_work_offered)
        if slot.process.kill.called:
            return second
    return None


def test_a_process_is_left_alone_while_it_works_or_there_is_no_work(clock):
    slot = worker.Slot(PATIENCE, None)
    assert seconds_until_killed(slot, clock, is_work_offered=False) is None
    assert seconds_until_killed(slot, clock, [process_name(PID)]) is None
    assert seconds_until_killed(slot, clock, [process_name(PID + 1)]) == PATIENCE + 1


def test_a_process_that_never_loads_gets_twice_as_long_each_time_and_is_reported(clock):
    slot = worker.Slot(PATIENCE, None)
    for tries in (1, 2, 4):
        assert seconds_until_killed(slot, clock) == tries * worker.START_SECONDS + 1
        slot.start()
        assert slot.is_stalled
    slot.observe({process_name(PID)}, True)
    assert not slot.is_stalled


def test_a_process_that_cannot_be_started_is_tried_again(clock, monkeypatch):
    slot = worker.Slot(PATIENCE, None)
    slot.process.is_alive.return_value = False
    ended, new = slot.process, Mock(start=Mock(side_effect=[OSError("No memory"), None]))
    monkeypatch.setattr(
        worker.multiprocessing.get_context("spawn"), "Process", lambda target, args: new
    )
    for expected in (ended, new):
        clock.now += worker.RESTART_SECONDS + 1
        slot.replace_if_ended()
        assert slot.process is expected


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
def test_the_health_check_passes_only_while_a_process_makes_progress(database):
    def check():
        return CliRunner().invoke(akhbar, ["alive", "worker"])

    assert "No worker is alive" in check().output
    Heartbeat(database, "worker").beat_if_due(processes=1)
    assert check().exit_code == 0
    Heartbeat(database, "worker").beat_if_due(processes=0)
    assert (check().exit_code, "takes none of the waiting work" in check().output) == (1, True)


def test_a_stall_is_reported_at_once_and_not_at_the_next_beat(database):
    heartbeat = Heartbeat(database, "worker")
    reports = [heartbeat.beat_if_due(processes) for processes in (1, 0, 1)]
    assert reports == [True, True, True]
