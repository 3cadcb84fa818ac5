"""A thousand small pages through the queue while its processes are killed, busy and idle."""

import io
import random
import shutil
import sqlite3
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import psutil
from sqlalchemy import func, select

from akhbar import Client
from benchmarks.back_ends import BACK_ENDS, installation
from store.catalogue.progress import BEAT_SECONDS
from store.database import Database
from store.index import search_index
from store.job_queue.jobs import State
from store.tables import UNFINISHED, Job, StoredArticle, StoredPage
from tests.support import pages
from tests.support.services import Site, worker_processes
from workers.broker import embedded_file
from workers.heartbeat import process_name

# The pages come in waves, so that between two waves the workers are idle.
PAGES, WAVES = 1000, 4
# Faults are spaced by pages and not by time, so that a slow machine meets as many as a fast one.
FAULTS_A_WAVE = 3
# With no page finished for this long, the rest count as stuck.
STUCK_SECONDS = 180
# On PostgreSQL and Redis, `Site` gives every process that it starts a new data folder. There the two
# workers share no disk, and one that is killed takes its scratch folder with it for good.
WORKER = ("worker", "--workers", "1")
COMMANDS = {"worker": WORKER, "other worker": WORKER, "dispatcher": ("dispatcher",)}
FAULTS = ("busy process", "worker", "scratch", "dispatcher", "other worker", "broker")
# Two short lines of the clipping, which are enough to be read, summarised and indexed as a story.
PAGE_BOX = (0, 80, 300, 170)


class Saboteur:
    """Runs two workers and a dispatcher, and breaks them as they work."""

    def __init__(self, site: Site, redis: Any, database: Database) -> None:  # noqa: ANN401
        self._site, self._redis, self._database = site, redis, database
        self._running = {name: site.start(*command) for name, command in COMMANDS.items()}
        self._rng, self._turn, self.faults = random.Random(1), 0, Counter[str]()

    def strike(self) -> bool:
        """Cause the next fault. Return False if that needs work under way, and there is none."""
        fault = FAULTS[self._turn % len(FAULTS)]
        if fault == "busy process":
            if not (busy := self._busy_processes()):
                return False
            busy[0].kill()
        elif fault == "scratch":
            if not (folders := self.scratch_pages()):
                return False
            for folder in folders:
                shutil.rmtree(folder, ignore_errors=True)
        elif fault == "broker":
            self._wipe_broker()
        else:
            self._site.kill(self._running[fault])
            self._running[fault] = self._site.start(*COMMANDS[fault])
        self._turn += 1
        self.faults[fault] += 1
        return True

    def kill_idle_processes(self, count: int) -> None:
        processes = self._processes()
        for process in self._rng.sample(processes, min(count, len(processes))):
            with suppress(psutil.NoSuchProcess):
                process.kill()
                self.faults["idle process"] += 1

    def scratch_pages(self) -> list[Path]:
        """Return the folders of the pages in the running workers' scratch folders."""
        data = {Path(worker.environ()["AKHBAR_DATA_DIR"]) for worker in self._workers()}
        return [page for folder in data for page in folder.glob("scratch/*/*")]

    def _workers(self) -> list[psutil.Process]:
        return [self._running[name] for name, command in COMMANDS.items() if command is WORKER]

    def _processes(self) -> list[psutil.Process]:
        return [process for worker in self._workers() for process in worker_processes(worker)]

    def _busy_processes(self) -> list[psutil.Process]:
        processes = self._processes()
        with self._database.read() as session:
            names = set(session.scalars(select(Job.worker).where(Job.state == State.RUNNING)))
        return [process for process in processes if process_name(process.pid) in names]

    def _wipe_broker(self) -> None:
        if self._redis:
            self._redis.stop()
            self._redis.start()
            return
        file = embedded_file(self._site.settings)
        with closing(sqlite3.connect(file, timeout=30)) as broker, broker:
            broker.execute("DELETE FROM messages")


def _send_wave(client: Client, batch: str, numbers: range) -> None:
    page = pages.saved(pages.clipping().crop(PAGE_BOX), "JPEG")
    for number in numbers:
        # Bytes after a JPEG's end make each copy a different file.
        client.submit(io.BytesIO(page + str(number).encode()), batch=batch)


def _finished(client: Client, batch: str) -> int:
    counts = client.batch(batch)["documents"]
    return sum(count for status, count in counts.items() if status not in UNFINISHED)


def _strike_during_wave(client: Client, batch: str, numbers: range, saboteur: Saboteur) -> float:
    """Strike until a wave is done or stuck, and return the longest time with no page finished."""
    finished, end, step = numbers.start, numbers.stop, len(numbers) // (FAULTS_A_WAVE + 1)
    next_fault, longest, moved_at = finished + step, 0.0, time.monotonic()
    last_fault = finished + FAULTS_A_WAVE * step
    while finished < end and longest < STUCK_SECONDS:
        time.sleep(0.3)
        longest = max(longest, time.monotonic() - moved_at)
        if (now_finished := _finished(client, batch)) > finished:
            finished, moved_at = now_finished, time.monotonic()
        if next_fault <= min(finished, last_fault) and finished < end and saboteur.strike():
            next_fault += step
    return longest


def _stored(database: Database) -> str:
    """Return the counts that a lost or doubled page would change."""
    with database.read() as session:
        stored, writes = session.execute(select(func.count(), func.sum(StoredPage.revision))).one()
        stories = session.scalar(select(func.count()).where(StoredArticle.kind == "story"))
        indexed = session.scalar(select(func.count()).select_from(search_index.ENTRIES))
    return f"{stored} pages stored, written {writes} times; {stories} stories, {indexed} indexed"


def run_on(back_end: str, count: int = PAGES) -> None:
    """Send this many pages through one back end, and print what became of them."""
    with installation(back_end) as (settings, redis), Site(settings) as site:
        client, database = site.client(), Database(settings)
        site.start("web")
        batch, saboteur, longest = client.create_batch(), Saboteur(site, redis, database), 0.0
        for wave in range(WAVES):
            if wave:
                # Every other time both go, so that it cannot matter which was next in line.
                saboteur.kill_idle_processes(1 + wave % 2)
            numbers = range(wave * count // WAVES, (wave + 1) * count // WAVES)
            with ThreadPoolExecutor(1) as sender:
                sending = sender.submit(_send_wave, client, batch, numbers)
                longest = max(longest, _strike_during_wave(client, batch, numbers, saboteur))
                sending.result()
            print(
                f"{back_end}, after wave {wave + 1}: {client.batch(batch)['documents']}", flush=True
            )
            if longest >= STUCK_SECONDS:
                break
        time.sleep(2 * BEAT_SECONDS)
        unplanned = site.log.read_text().count("takes none of the waiting work")
        print(
            f"{back_end}: {_stored(database)}; longest pause {longest:.0f} s;"
            f" faults {dict(saboteur.faults)}; {unplanned} processes replaced as stalled;"
            f" {len(saboteur.scratch_pages())} pages left in scratch folders",
            flush=True,
        )
        database.engine.dispose()


def run() -> None:
    for back_end in BACK_ENDS:
        run_on(back_end)
