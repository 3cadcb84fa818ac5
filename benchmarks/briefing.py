"""Measure the time, size and memory of a briefing with five topics on 200 whole pages.

The pages are the labelled scans of `newspapers/layout`, whose labels stand in for a reading. There are
too few, so each serves again in other papers, with each line's words in another order. No story is
then a copy of another, and every match needs its own clipping.
"""

import datetime
import io
import multiprocessing
import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from copy import deepcopy
from itertools import pairwise
from pathlib import Path
from typing import Any

from benchmarks.back_ends import installation
from benchmarks.digest import labelled_page, store, whole_scans
from core.runtime import tune_process
from store import accounts, schema
from store.catalogue.details import Details
from store.database import Database
from store.rendering.files import render
from store.reports import briefing_entries, briefings, topics
from store.reports.briefings import Plan
from store.reports.digest_report import briefing_report, public_links
from store.settings import Settings
from store.tables import Briefing

PAGES, PAGES_A_PAPER = 200, 16
TOPICS = {
    "मुख्यमंत्री": "मुख्यमंत्री OR सीएम",
    "स्वास्थ्य": "अस्पताल OR स्वास्थ्य",
    "शिक्षा": "स्कूल OR शिक्षा",
    "कृषि": "किसान OR फसल",
    "पुलिस": "पुलिस",
}
_ORDERS: tuple[Callable[[list[str]], Any], ...] = (list, reversed, sorted)


def _reordered(labels: dict[str, Any], turn: int) -> dict[str, Any]:
    labels, order = deepcopy(labels), _ORDERS[turn % len(_ORDERS)]
    for item in (one for one in labels["items"] if one["kind"] == "article"):
        for line in (line for part in item["parts"] for line in part["lines"]):
            line["text"] = " ".join(order(line["text"].split()))
    return labels


def fill(database: Database) -> str:
    """Store the pages, the topics and the briefing, and return the briefing's id."""
    schema.migrate(database)
    with database.write() as session:
        user = accounts.add_user(session, "desk", "a long password", True)
        for name, query in TOPICS.items():
            topics.save(session, user, name, query, [], {})
        briefing = briefings.save(session, user, Plan("सुबह की ख़बरें", list(TOPICS), "hi"))
    scans, today = list(whole_scans().items()), datetime.date.today().isoformat()
    for n in range(PAGES):
        turn, index = divmod(n, len(scans))
        (path, labels), (paper, page) = scans[index], divmod(n, PAGES_A_PAPER)
        details = Details(title=f"पत्र {paper + 1}", date=today, first_page=str(page + 1))
        store(
            database,
            path.with_suffix(".webp"),
            [labelled_page(_reordered(labels, turn), 1)],
            details,
        )
    return briefing.id


def measure(settings: Settings, briefing_id: str) -> tuple[str, bytes]:
    """Make the briefing's PDF as a worker does, and return the figures with it."""
    database, started, clock = Database(settings), time.monotonic(), [time.process_time()]
    with database.read() as session:
        briefing = session.get_one(Briefing, briefing_id)
        draft = briefing_entries.gather(session, briefing)
    clock.append(time.process_time())
    report = briefing_report(database, briefing, draft, public_links(database))
    clock.append(time.process_time())
    render(report, "pdf", pdf := io.BytesIO())
    clock.append(time.process_time())
    steps = ", ".join(f"{b - a:.1f}" for a, b in pairwise(clock))
    # Unlike `getrusage`, this does not start from the peak of the parent process.
    [peak] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    figures = (
        f"{sum(map(len, draft.digest.covered))} matches,"
        f" {sum(len(one.entries) for one in report.sections)} entries,"
        f" {sum(len(one.mentions) for one in report.sections)} mentions:"
        f" {time.monotonic() - started:.1f} s, with {clock[-1] - clock[0]:.1f} s of CPU"
        f" (choosing, clipping, PDF: {steps}), {len(pdf.getvalue()) / 1e6:.1f} MB,"
        f" {int(peak) / 1024:.0f} MB of memory"
    )
    return figures, pdf.getvalue()


def run() -> None:
    with installation("SQLite") as (settings, _):
        briefing_id = fill(Database(settings))
        # A process of its own shows the memory that the briefing alone needs.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), tune_process) as pool:
            print(pool.submit(measure, settings, briefing_id).result()[0])
