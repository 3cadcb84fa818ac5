import signal
import sys
import time

import psutil

from store.settings import Settings
from tests.support import pages
from tests.support.services import Site, until, worker_processes


def test_a_hang_up_changes_nothing_under_nohup():
    with Site(Settings(), ["nohup", sys.executable, "-m", "akhbar"]) as site:
        client = site.client()
        serve = site.start("serve", "--workers", "1")
        assert client.wait(client.submit(pages.SAMPLE).id, timeout=120).status == "done"
        before = worker_processes(serve)
        site.signal(serve, signal.SIGHUP)
        time.sleep(1)
        assert (
            client.wait(client.submit(pages.SAMPLE, sentences=1).id, timeout=120).status == "done"
        )
        assert worker_processes(serve) == before
        assert "Restarting" not in site.log.read_text()


def test_a_hang_up_stops_a_worker_with_its_processes():
    with Site(Settings()) as site:
        worker = site.start("worker", "--workers", "1")
        [process] = until(lambda: worker_processes(worker))
        worker.send_signal(signal.SIGHUP)
        assert worker.wait(120) == 0
        assert not psutil.pid_exists(process.pid)
