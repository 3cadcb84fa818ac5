"""A thousand small pages through the queue while its processes are killed, busy and idle."""

import io
import random
import sqlite3
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from typing import Any

import psutil
from sqlalchemy import func, select

from akhbar import Client
from benchmarks.back_ends import BACK_ENDS, installation
from store.database import Database
from store.searching import search_index
from store.submissions.jobs import State
from store.tables import UNFINISHED, Job, StoredArticle, StoredPage
from tests.support import pages
from tests.support.services import Site, worker_processes
from workers.broker import embedded_file
from workers.heartbeat import process_name

# The pages come in waves, so that between two waves the workers are idle.
WAVES, PAGES_A_WAVE = 4, 250
# Faults are spaced by pages and not by time, so that a slow machine meets as many as a fast one.
PAGES_BETWEEN_FAULTS = 65
# With no page finished for this long, the rest count as stuck.
STUCK_SECONDS = 180
COMMANDS = {"worker": ("worker", "--workers", "2"), "dispatcher": ("dispatcher",)}
FAULTS = ("busy process", "worker", "dispatcher", "broker")
# Two short lines of the clipping, which are enough to be read, summarised and indexed as a story.
PAGE_BOX = (0, 80, 300, 170)


class Saboteur:
    """Runs a worker and a dispatcher, and breaks them as they work."""

    def __init__(self, site: Site, redis: Any, database: Database) -> None:  # noqa: ANN401
        self._site, self._redis, self._database = site, redis, database
        self._running = {name: site.start(*command) for name, command in COMMANDS.items()}
        self._rng, self._turn, self.faults = random.Random(1), 0, Counter[str]()

    def strike(self) -> bool:
        """Cause the next fault. Return False if that needs a busy process, and none is busy."""
        fault = FAULTS[self._turn % len(FAULTS)]
        if fault == "busy process":
            if not (busy := self._busy_processes()):
                return False
            busy[0].kill()
        elif fault == "broker":
            self._wipe_broker()
        else:
            self._site.kill(self._running[fault])
            self._running[fault] = self._site.start(*COMMANDS[fault])
        self._turn += 1
        self.faults[fault] += 1
        return True

    def kill_idle_processes(self, count: int) -> None:
        processes = worker_processes(self._running["worker"])
        for process in self._rng.sample(processes, min(count, len(processes))):
            with suppress(psutil.NoSuchProcess):
                process.kill()
                self.faults["idle process"] += 1

    def _busy_processes(self) -> list[psutil.Process]:
        processes = worker_processes(self._running["worker"])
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


def _send_wave(client: Client, batch: str, wave: int) -> None:
    page = pages.saved(pages.clipping().crop(PAGE_BOX), "JPEG")
    for number in range(PAGES_A_WAVE):
        # Bytes after a JPEG's end make each copy a different file.
        client.submit(io.BytesIO(page + f"{wave} {number}".encode()), batch=batch)


def _finished(client: Client, batch: str) -> int:
    counts = client.batch(batch)["documents"]
    return sum(count for status, count in counts.items() if status not in UNFINISHED)


def _work_off(client: Client, batch: str, wave: int, saboteur: Saboteur) -> float:
    """Strike until a wave is done or stuck, and return the longest time with no page finished."""
    finished, end = wave * PAGES_A_WAVE, (wave + 1) * PAGES_A_WAVE
    next_fault, longest, moved_at = finished + PAGES_BETWEEN_FAULTS, 0.0, time.monotonic()
    while finished < end and longest < STUCK_SECONDS:
        time.sleep(1)
        longest = max(longest, time.monotonic() - moved_at)
        if (now_finished := _finished(client, batch)) > finished:
            finished, moved_at = now_finished, time.monotonic()
        if next_fault <= finished < end and saboteur.strike():
            next_fault += PAGES_BETWEEN_FAULTS
    return longest


def _stored(database: Database) -> str:
    """Return the counts that a lost or doubled page would change."""
    with database.read() as session:
        stored, writes = session.execute(select(func.count(), func.sum(StoredPage.revision))).one()
        stories = session.scalar(select(func.count()).where(StoredArticle.kind == "story"))
        indexed = session.scalar(select(func.count()).select_from(search_index.ENTRIES))
    return f"{stored} pages stored, written {writes} times; {stories} stories, {indexed} indexed"


def run_on(back_end: str) -> None:
    with installation(back_end) as (settings, redis), Site(settings) as site:
        client, database = site.client(), Database(settings)
        site.start("web")
        batch, saboteur, longest = client.create_batch(), Saboteur(site, redis, database), 0.0
        for wave in range(WAVES):
            if wave:
                # Every other time both go, so that it cannot matter which was next in line.
                saboteur.kill_idle_processes(1 + wave % 2)
            with ThreadPoolExecutor(1) as sender:
                sending = sender.submit(_send_wave, client, batch, wave)
                longest = max(longest, _work_off(client, batch, wave, saboteur))
                sending.result()
            print(
                f"{back_end}, after wave {wave + 1}: {client.batch(batch)['documents']}", flush=True
            )
            if longest >= STUCK_SECONDS:
                break
        unplanned = site.log.read_text().count("takes none of the waiting work")
        print(
            f"{back_end}: {_stored(database)}; longest pause {longest:.0f} s;"
            f" faults {dict(saboteur.faults)}; {unplanned} processes replaced as stalled",
            flush=True,
        )
        database.engine.dispose()


def run() -> None:
    for back_end in BACK_ENDS:
        run_on(back_end)
