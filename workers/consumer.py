"""One worker process: a Celery worker that takes tasks from the broker and runs them itself."""

import logging
import multiprocessing
import os
import resource
import signal
import sys
import threading
from typing import cast

from celery import signals

from store.database import Database
from store.reviewing import learning
from workers import broker
from workers.app import app, settings
from workers.heartbeat import process_name
from workers.logs import start_logging

log = logging.getLogger(__name__)
# A process that a huge page has swollen to this many bytes ends, and is replaced.
MAX_MEMORY = 1500 << 20


def run() -> None:
    """Take tasks until told to stop."""
    start_logging()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    broker.prepare(app, settings)
    _refit_retired_models()
    # The kernel ends the process when the timer runs out, even inside a library that never returns.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signals.task_prerun.connect(_start_deadline)
    signals.task_postrun.connect(_end_task)
    app.worker_main(
        [
            "--quiet",
            "worker",
            "--pool=solo",
            "--concurrency=1",
            f"--hostname={process_name(os.getpid())}",
            "--without-gossip",
            "--without-mingle",
            "--without-heartbeat",
        ]
    )


def _refit_retired_models() -> None:
    database = Database(settings)
    with database.write() as session:
        for model in learning.refit_retired(session):
            log.info("model %d is retired, and will be refitted as %d", model.refit_of, model.id)
    database.engine.dispose()


def _start_deadline(**_: object) -> None:
    signal.setitimer(signal.ITIMER_REAL, settings.deadline_seconds)


def _end_task(**_: object) -> None:
    signal.setitimer(signal.ITIMER_REAL, 0)
    unit = 1 if sys.platform == "darwin" else 1024
    if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit > MAX_MEMORY:
        os.kill(os.getpid(), signal.SIGTERM)


def _end_with_parent() -> None:
    cast(multiprocessing.Process, multiprocessing.parent_process()).join()
    os.kill(os.getpid(), signal.SIGTERM)
