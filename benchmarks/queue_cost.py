"""The CPU time that the service adds to a whole page, beyond the engine's own."""

import io
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import psutil
from sqlalchemy import func, select

from akhbar import Client
from benchmarks.back_ends import BACK_ENDS, installation
from store.database import Database
from store.tables import UNFINISHED, StoredDocument
from tests.support.services import Site
from training.paths import data_set

PAGES = 20
IDLE_SECONDS = 10


def _cpu_seconds(parents: list[psutil.Process]) -> float:
    seconds = 0.0
    for parent in parents:
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                seconds += sum(process.cpu_times()[:4])
    return seconds


def _read(site: Site, client: Client, files: list[Path]) -> None:
    for number, path in enumerate(files):
        client.submit(io.BytesIO(path.read_bytes() + f"\n{len(files)} {number}".encode()))
    database = Database(site.settings)
    unfinished = select(func.count()).where(StoredDocument.status.in_(UNFINISHED))
    while True:
        with database.read() as session:
            if not session.scalar(unfinished):
                break
        time.sleep(0.5)
    database.engine.dispose()


def run_on(back_end: str, pages: int = PAGES) -> None:
    """Print the milliseconds a page of the worker and the dispatcher, by kind of work."""
    sources = sorted(p for p in data_set("newspapers/pages").iterdir() if p.suffix != ".json")
    command = (sys.executable, "-m", "benchmarks.timed_service")
    with installation(back_end) as (settings, _):
        times = settings.local_file("times")
        root = str(Path(__file__).parents[1])
        with Site(settings, command, TIMES_FILE=str(times), PYTHONPATH=root) as site:
            client = site.client()
            site.start("web")
            service = [site.start("worker", "--workers", "1"), site.start("dispatcher")]
            # The first page loads the models.
            _read(site, client, sources[:1])
            times.unlink()
            before, started = _cpu_seconds(service), time.monotonic()
            _read(site, client, list(islice(cycle(sources), pages)))
            after, elapsed = _cpu_seconds(service), time.monotonic() - started
            time.sleep(IDLE_SECONDS)
            idle = (_cpu_seconds(service) - after) / IDLE_SECONDS
            kinds = Counter[str]()
            for kind, seconds in (line.split("\t") for line in times.read_text().splitlines()):
                kinds[kind] += round(1e6 * float(seconds))
    kinds["tasks, claims and dispatching"] = round(1e6 * (after - before)) - kinds.total()
    print(
        f"{back_end}: {', '.join(f'{kind} {us / 1000 / pages:.0f}' for kind, us in kinds.items())} ms"
        f" a page, in {elapsed / pages:.1f} s; {1000 * idle:.0f} ms a second when idle",
        flush=True,
    )


def run() -> None:
    for back_end in BACK_ENDS:
        run_on(back_end)
