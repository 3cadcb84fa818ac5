import io
import operator
import os
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import psutil
import pytest

from core import processes
from core.errors import TooLargeError
from core.intake import limits
from core.processes import AbandonedError, CrashedError, OutOfTimeError, ProcessPool
from tests.support.holding import hold
from tests.support.services import until


@pytest.fixture
def pool():
    with closing(ProcessPool(2)) as pool:
        yield pool


def run(pool, work, *arguments, seconds=120, **options):
    return pool.run(work, *arguments, seconds=seconds, **options)


def test_a_process_is_used_again_after_a_result_or_an_error_for_the_user(pool):
    first = run(pool, os.getpid)
    with pytest.raises(TooLargeError, match="limit of 2000 pages") as raised:
        run(pool, limits.check_pages, 2001)
    assert raised.value.explanation.values == {"limit": 2000}
    assert run(pool, os.getpid) == first != os.getpid()


@pytest.mark.parametrize("work", [(signal.raise_signal, signal.SIGKILL), (operator.truediv, 1, 0)])
def test_a_crash_costs_only_its_own_work(pool, work):
    with pytest.raises(CrashedError):
        run(pool, *work)
    assert run(pool, operator.add, 1, 2) == 3


def test_a_process_that_died_while_idle_is_given_no_work(pool):
    (idle := psutil.Process(run(pool, os.getpid))).kill()
    until(lambda: idle.status() == psutil.STATUS_ZOMBIE and idle.num_threads() == 1)
    assert run(pool, os.getpid) != idle.pid


@pytest.mark.parametrize(
    ("options", "error"),
    [({"seconds": 0.2}, OutOfTimeError), ({"is_abandoned": lambda: True}, AbandonedError)],
)
def test_slow_or_unwanted_work_is_killed(pool, monkeypatch, options, error):
    process_id = run(pool, os.getpid)
    monkeypatch.setattr(processes, "GRACE_SECONDS", 0.2)
    with pytest.raises(error):
        run(pool, time.sleep, 600, **options)
    assert not psutil.pid_exists(process_id)


def test_no_more_processes_run_than_the_pool_has_places(pool):
    with ThreadPoolExecutor(6) as threads:
        assert len(set(threads.map(lambda _: run(pool, os.getpid), range(12)))) <= 2


def test_work_goes_to_a_process_that_comes_free_while_another_is_starting(tmp_path):
    (may_start := tmp_path / "may start").touch()
    has_begun, may_end = tmp_path / "has begun", tmp_path / "may end"
    with (
        ThreadPoolExecutor(2) as threads,
        closing(ProcessPool(2, partial(hold, tmp_path / "starting", may_start))) as pool,
    ):
        first = run(pool, os.getpid)
        may_start.unlink()
        (tmp_path / "starting").unlink()
        threads.submit(run, pool, hold, has_begun, may_end)
        until(has_begun.exists)
        waiting = threads.submit(run, pool, os.getpid)
        until((tmp_path / "starting").exists)
        may_end.touch()
        assert waiting.result(60) == first


def test_a_process_can_start_before_any_work_and_closing_ends_it_while_it_starts(tmp_path):
    before = set(psutil.Process().children())
    with closing(ProcessPool(1, partial(hold, tmp_path / "begun", tmp_path / "never"))) as pool:
        pool.start_process()
        until((tmp_path / "begun").exists)
        [started] = (
            one
            for one in set(psutil.Process().children()) - before
            if "spawn_main" in str(one.cmdline())
        )
    assert not started.is_running()


def test_unused_processes_end_by_themselves_but_for_one(monkeypatch, tmp_path):
    monkeypatch.setattr(processes, "IDLE_SECONDS", 0.1)
    with ThreadPoolExecutor(2) as threads, closing(ProcessPool(2)) as pool:
        one, other = tmp_path / "one", tmp_path / "other"
        both = [threads.submit(run, pool, hold, *pair) for pair in ((one, other), (other, one))]
        ids = [each.result(120) for each in both]
        until(lambda: not all(map(psutil.pid_exists, ids)))
        time.sleep(0.3)
        assert run(pool, os.getpid) in ids


def test_a_process_that_cannot_start_is_not_blamed_on_the_work():
    with closing(ProcessPool(1, sys.exit)) as pool, pytest.raises(OSError, match="could not start"):
        run(pool, os.getpid)


def test_a_pool_can_run_at_a_lower_priority():
    with closing(ProcessPool(1, niceness=5)) as pool:
        assert run(pool, os.nice, 0) == min(19, os.nice(0) + 5)


def test_closing_the_pool_stops_the_work_in_hand(pool):
    process_id = run(pool, os.getpid)
    with ThreadPoolExecutor(1) as threads:
        sleeping = threads.submit(run, pool, time.sleep, 600)
        time.sleep(0.2)
        pool.close()
        assert isinstance(sleeping.exception(), AbandonedError)
    assert not psutil.pid_exists(process_id)


@pytest.mark.parametrize("size", [10, 1 << 20])
def test_a_file_is_read_by_the_other_process_and_is_still_whole_here(pool, size):
    data = os.urandom(size)
    with tempfile.SpooledTemporaryFile(1000) as file:
        file.write(data)
        file.seek(0)
        file.read(1)
        assert run(pool, operator.methodcaller("seek", 0, io.SEEK_END), file) == size
        file.seek(0)
        assert file.read() == data
