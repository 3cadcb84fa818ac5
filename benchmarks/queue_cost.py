"""The CPU time that the service adds to a whole page, beyond the engine's own."""

import io
import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import psutil
from sqlalchemy import func, select

from akhbar import Client
from benchmarks.back_ends import BACK_ENDS, installation
from store.database import Database
from store.tables import UNFINISHED, StoredDocument
from tests.support.services import Site, worker_processes
from training.paths import data_set


def _cpu_seconds(*groups: list[psutil.Process]) -> np.ndarray:
    """Return the CPU time so far of each group of processes."""
    return np.array([sum(sum(one.cpu_times()[:2]) for one in group) for group in groups])


def _read(site: Site, client: Client, files: list[bytes]) -> int:
    """Wait until the service has read these files, and return their number of pages."""
    ids = [client.submit(io.BytesIO(file)).id for file in files]
    database = Database(site.settings)
    unfinished = select(func.count()).where(StoredDocument.status.in_(UNFINISHED))
    page_count = select(func.sum(StoredDocument.page_count)).where(StoredDocument.id.in_(ids))
    while True:
        with database.read() as session:
            if not session.scalar(unfinished):
                pages = session.scalars(page_count).one()
                break
        time.sleep(0.5)
    database.engine.dispose()
    return int(pages or 0)


def run_on(back_end: str) -> None:
    """Print the milliseconds a page of a worker process by kind of work, and the cost of polling."""
    sources = sorted(p for p in data_set("newspapers/pages").iterdir() if p.suffix != ".json")
    command = (sys.executable, "-m", "benchmarks.timed_service")
    with installation(back_end) as (settings, _):
        times = settings.local_file("times")
        root = str(Path(__file__).parents[1])
        with Site(settings, command, TIMES_FILE=str(times), PYTHONPATH=root) as site:
            client = site.client()
            site.start("web")
            service = [site.start("worker", "--workers", "1"), site.start("dispatcher")]
            # The first page loads the models. An added byte makes it a different file.
            _read(site, client, [sources[0].read_bytes() + b"\0"])
            times.unlink()
            readers = worker_processes(service[0])
            before, started = _cpu_seconds(readers, service), time.monotonic()
            pages = _read(site, client, [path.read_bytes() for path in sources])
            reading, polling = _cpu_seconds(readers, service) - before
            elapsed, kinds = time.monotonic() - started, defaultdict[str, float](float)
            for kind, seconds in (line.split("\t") for line in times.read_text().splitlines()):
                kinds[kind] += float(seconds)
    kinds["tasks and claims"] = reading - sum(kinds.values())
    costs = ", ".join(f"{kind} {1000 * seconds / pages:.0f}" for kind, seconds in kinds.items())
    print(
        f"{back_end}: {costs} ms a page;"
        f" dispatcher and supervisor {1000 * polling / elapsed:.0f} ms a second",
        flush=True,
    )


def run() -> None:
    for back_end in BACK_ENDS:
        run_on(back_end)
