"""Start a Celery worker."""

import threading

from celery import signals

from store.database import Database
from workers import broker
from workers.app import app, settings
from workers.heartbeat import Heartbeat


def run(processes: int) -> None:
    broker.prepare(app, settings)
    heartbeat, stop = Heartbeat(Database(settings), "worker", processes), threading.Event()

    def beat() -> None:
        while not stop.wait(0.2):
            heartbeat.beat_if_due()

    signals.worker_ready.connect(
        lambda **_: threading.Thread(target=beat, daemon=True).start(), weak=False
    )
    try:
        app.worker_main(
            [
                "--quiet",
                "worker",
                "--pool=prefork",
                f"--concurrency={processes}",
                f"--hostname={heartbeat.name}",
                "--without-gossip",
                "--without-mingle",
                "--without-heartbeat",
            ]
        )
    finally:
        stop.set()
        heartbeat.stop()
