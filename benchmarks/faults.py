"""A thousand small pages through the queue while its processes are killed, busy and idle."""

import io
import random
import sqlite3
import time
from collections import Counter
from contextlib import closing, suppress
from itertools import cycle
from typing import Any

import psutil
from sqlalchemy import func, select

from akhbar import Client
from benchmarks.back_ends import BACK_ENDS, installation
from store.database import Database
from store.tables import StoredPage
from tests.support import pages
from tests.support.services import Site, worker_processes

# The pages come in waves, so that between two waves the workers are idle.
WAVES, PAGES_A_WAVE = 5, 200
# Faults are spaced by pages and not by time, so that a slow machine meets as many as a fast one.
PAGES_BETWEEN_FAULTS = 50
# With no page finished for this long, the rest count as stuck.
STUCK_SECONDS = 180
COMMANDS = {"worker": ("worker", "--workers", "2"), "dispatcher": ("dispatcher",)}
FAULTS = ("busy process", "worker", "dispatcher", "broker")


class Saboteur:
    """Runs a worker and a dispatcher, and breaks them as they work."""

    def __init__(self, site: Site, redis: Any) -> None:  # noqa: ANN401
        self._site, self._redis, self._rng = site, redis, random.Random(1)
        self._running = {name: site.start(*command) for name, command in COMMANDS.items()}
        self._turns, self.faults = cycle(FAULTS), Counter[str]()

    def strike(self) -> None:
        fault = next(self._turns)
        if fault == "busy process":
            self.kill_processes(fault, 1)
            return
        self.faults[fault] += 1
        if fault in COMMANDS:
            self._site.kill(self._running[fault])
            self._running[fault] = self._site.start(*COMMANDS[fault])
        elif self._redis:
            self._redis.stop()
            self._redis.start()
        else:
            file = self._site.settings.local_file("broker.sqlite")
            with closing(sqlite3.connect(file, timeout=30)) as broker, broker:
                broker.execute("DELETE FROM kombu_message")

    def kill_processes(self, fault: str, count: int) -> None:
        processes = worker_processes(self._running["worker"])
        for process in self._rng.sample(processes, min(count, len(processes))):
            with suppress(psutil.NoSuchProcess):
                process.kill()
                self.faults[fault] += 1


def _unfinished(client: Client, batch: str) -> int:
    counts = client.batch(batch)["documents"]
    return int(counts.get("queued", 0) + counts.get("running", 0))


def _work_off(client: Client, batch: str, saboteur: Saboteur) -> float:
    """Strike until a wave is done or stuck, and return the longest time with no page finished."""
    left, next_fault, longest = PAGES_A_WAVE, PAGES_A_WAVE - PAGES_BETWEEN_FAULTS, 0.0
    moved_at = time.monotonic()
    while left and longest < STUCK_SECONDS:
        time.sleep(1)
        longest = max(longest, time.monotonic() - moved_at)
        if (now_left := _unfinished(client, batch)) < left:
            left, moved_at = now_left, time.monotonic()
        if 0 < left <= next_fault:
            saboteur.strike()
            next_fault -= PAGES_BETWEEN_FAULTS
    return longest


def run_on(back_end: str) -> None:
    clipping = pages.clipping()
    page = pages.saved(clipping.crop((0, 0, clipping.width // 2, 180)), "JPEG")
    with installation(back_end) as (settings, redis), Site(settings) as site:
        client, _ = site.client(), site.start("web")
        batch, saboteur, longest = client.create_batch(), Saboteur(site, redis), 0.0
        for wave in range(WAVES):
            for number in range(PAGES_A_WAVE):
                # Bytes after a JPEG's end make each copy a different file.
                client.submit(io.BytesIO(page + f"{wave} {number}".encode()), batch=batch)
            longest = max(longest, _work_off(client, batch, saboteur))
            if longest >= STUCK_SECONDS:
                break
            if wave < WAVES - 1:
                # Every other time both go, so that it cannot matter which was next in line.
                saboteur.kill_processes("idle process", 1 + wave % 2)
        database = Database(settings)
        with database.read() as session:
            counts = select(func.count(), func.sum(StoredPage.revision))
            stored, writes = session.execute(counts).one()
        database.engine.dispose()
        print(
            f"{back_end}: {client.batch(batch)['documents']}, {stored} pages stored, written"
            f" {writes} times; longest pause {longest:.0f} s; faults {dict(saboteur.faults)}",
            flush=True,
        )


def run() -> None:
    for back_end in BACK_ENDS:
        run_on(back_end)
