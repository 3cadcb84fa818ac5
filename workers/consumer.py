"""One worker process: a Celery worker that takes tasks from the broker and runs them itself."""

import logging
import multiprocessing
import os
import resource
import signal
import sys
import threading
from pathlib import Path
from typing import cast

from celery import Task, signals, states

from store.database import Database
from store.reviewing import learning
from store.settings import Settings
from workers import tasks
from workers.app import app, configure
from workers.heartbeat import process_name
from workers.leases import Host
from workers.logs import start_logging
from workers.scratch import Scratch

log = logging.getLogger(__name__)
# A process that has grown to this many bytes ends, and is replaced.
MAX_MEMORY = 1500 << 20


def run(scratch_folder: Path) -> None:
    """Take tasks until told to stop. The worker's other processes share the scratch folder."""
    start_logging()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    host = Host(Database(Settings()), Scratch(scratch_folder))
    tasks.current_host.set(host)
    configure(host.database.settings, host.scratch.host_name)
    _refit_retired_models(host.database)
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


def _refit_retired_models(database: Database) -> None:
    with database.write() as session:
        for model in learning.refit_retired(session):
            log.info("model %d is retired, and will be refitted as %d", model.refit_of, model.id)


def _start_deadline(**_: object) -> None:
    seconds = tasks.current_host.get().database.settings.deadline_seconds
    signal.setitimer(signal.ITIMER_REAL, seconds)


def _end_task(task: Task, state: str, **_: object) -> None:
    """Stop the deadline's timer, and end this process if it has grown too large."""
    signal.setitimer(signal.ITIMER_REAL, 0)
    # It ends only between pages. Otherwise its page might start again, swell the next process too,
    # and never be finished.
    if state == states.SUCCESS and task.name not in (tasks.summarize.name, tasks.learn.name):
        return
    unit = 1 if sys.platform == "darwin" else 1024
    if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit > MAX_MEMORY:
        os.kill(os.getpid(), signal.SIGTERM)


def _end_with_parent() -> None:
    cast(multiprocessing.Process, multiprocessing.parent_process()).join()
    os.kill(os.getpid(), signal.SIGTERM)
