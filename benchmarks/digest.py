"""Time a PDF digest of 100 clippings from 100 whole pages on a real server, and other requests meanwhile.

The pages are the labelled scans of `newspapers/layout`, and then the pages of the vector PDFs of
`newspapers/issues`. Labels stand in for a reading, and a PDF's page borrows those of a scan.
"""

import json
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import psutil
from sqlalchemy import update

from benchmarks.back_ends import installation
from core.articles.text import with_text
from core.document import Article, Band, Block, Box, Character, Line, Page, ReadPage, Role, Word
from core.recognize.page_reading import PageReading
from core.segment.layout import Layout
from store.catalogue.details import Details
from store.database import Database
from store.job_queue.jobs import State
from store.saving import completion, page_saving
from store.submissions import accepting
from store.tables import Job, StoredDocument, User
from tests.support.services import Site
from training.paths import data_set

CLIPPINGS, PAGES_AN_ISSUE = 100, 4
# A scan with a shorter side than this is a clipping. A story with fewer lines is a brief.
MIN_SIDE, MIN_LINES = 2850, 15
# One story of each page is made to name him.
SUBJECT = "गहलोतजी"
_ROLES = {"headline": Role.HEADLINE, "body": Role.BODY}


def _word(name: str, text: str, box: Box) -> Word:
    """Return a word with a character for each letter, as a reading has."""
    edges = np.linspace(box.left, box.right, len(text) + 1).astype(int).tolist()
    characters = tuple(
        Character(letter, box._replace(left=edges[n], right=edges[n + 1]), 0.95)
        for n, letter in enumerate(text)
    )
    return Word(name, text, box, 0.95, characters)


def _line(name: str, label: dict[str, Any]) -> Line:
    xs, ys = np.transpose(label["points"])
    texts, height = label["text"].split(), label["height"]
    top, bottom = round(ys.min() - height), round(ys.max() + height)
    edges = np.linspace(xs.min(), xs.max(), len(texts) + 1).astype(int).tolist()
    words = tuple(
        _word(f"{name}w{n + 1}", text, Box(edges[n], top, edges[n + 1], bottom))
        for n, text in enumerate(texts)
    )
    band = Band(tuple((float(x), float(y)) for x, y in label["points"]), float(height))
    return Line(name, Box.around(word.box for word in words), words, band)


def labelled_page(
    labels: dict[str, Any], number: int, subject: dict[str, Any] | None = None
) -> ReadPage:
    """Return a page as its labels have it, with `SUBJECT` at the start of one item."""
    blocks, articles = [], []
    for n, item in enumerate(one for one in labels["items"] if one["kind"] == "article"):
        own: list[Block] = []
        for part in item["parts"]:
            name, found = (
                f"p{number}b{n}-{len(own)}",
                [x for x in part["lines"] if x["text"].split()],
            )
            if found and item is subject and not own:
                found[0] = found[0] | {"text": f"{SUBJECT} {found[0]['text']}"}
            if lines := tuple(_line(f"{name}l{m}", line) for m, line in enumerate(found)):
                role = _ROLES.get(part["role"], Role.BODY)
                own.append(Block(name, role, Box.around(line.box for line in lines), lines))
        blocks += own
        articles += [Article(f"p{number}a{n}", number, tuple(b.id for b in own))] if own else []
    return with_text(Page(number, labels["width"], labels["height"], tuple(blocks)), articles)


def whole_scans() -> dict[Path, dict[str, Any]]:
    """Return the labels of the scans that are whole pages, by the labels' file."""
    found = {
        p: json.loads(p.read_text()) for p in sorted(data_set("newspapers/layout").glob("*.json"))
    }
    return {p: one for p, one in found.items() if max(one["width"], one["height"]) >= MIN_SIDE}


def _files() -> Iterator[tuple[Path, list[ReadPage]]]:
    """Yield each file with its pages. No story names the subject on two of them."""
    scans = whole_scans()
    whole = list(scans)
    unused, rng = {}, random.Random(1)
    for path in whole:
        stories = [one for one in scans[path]["items"] if one["kind"] == "article"]
        rng.shuffle(stories)
        # The last is taken first, and is no brief if the page has any other story.
        unused[path] = sorted(
            stories, key=lambda one: sum(len(p["lines"]) for p in one["parts"]) >= MIN_LINES
        )
    for path in filter(unused.get, whole):
        yield path.with_suffix(".webp"), [labelled_page(scans[path], 1, unused[path].pop())]
    lenders = filter(unused.get, cycle(whole))
    for issue in sorted(data_set("newspapers/issues").glob("*.pdf")):
        numbered = zip(range(1, PAGES_AN_ISSUE + 1), lenders, strict=False)
        yield issue, [labelled_page(scans[path], n, unused[path].pop()) for n, path in numbered]


def store(database: Database, path: Path, read_pages: list[ReadPage], details: Details) -> str:
    """Store a file with its pages for the first user, and return its document's id."""
    with database.read() as session:
        user = session.get_one(User, 1)
    with path.open("rb") as file:
        document = accepting.accept(database, user, accepting.Upload(file, path.name, details))
    for read in read_pages:
        reading = PageReading(replace(read.page, blocks=()), (), Layout.of(()), np.eye(2, 3))
        page_saving.save_reading(database, document, reading, read)
    with database.write() as session:
        session.execute(update(Job).filter_by(document_id=document.id).values(state=State.DONE))
        completion.complete(session, session.get_one(StoredDocument, document.id))
    return document.id


def _browse(http: httpx.Client, document_ids: list[str], is_over: Callable[[], bool]) -> str:
    """Make ten requests a second until `is_over`, and return how long they took."""
    times = defaultdict(list)
    for document_id in cycle(document_ids):
        asked = {
            "search": "/search?q=सरकार",
            "list": "/documents",
            "status": f"/documents/{document_id}",
        }
        for name, path in asked.items():
            started = time.perf_counter()
            http.get(path).raise_for_status()
            times[name].append(1000 * (time.perf_counter() - started))
            time.sleep(0.1)
        if is_over():
            break
    found = {name: np.percentile(own, (50, 95, 100)).astype(int) for name, own in times.items()}
    return ", ".join(f"{name} {own.tolist()}" for name, own in found.items())


def _cpu_seconds(server: psutil.Process) -> float:
    """Return the processor time of the web process and its helper processes."""
    return float(sum(sum(one.cpu_times()[:4]) for one in (server, *server.children())))


def measure(site: Site, document_ids: list[str]) -> bytes:
    """Print the figures of a digest from scans that no one has looked at, and return it."""
    headers, server = {"Authorization": f"Bearer {site.token}"}, site.start("web")
    with httpx.Client(base_url=f"{site.url}/api/v1", headers=headers, timeout=300) as http:
        _browse(http, document_ids, lambda: True)
        end = time.monotonic() + 4
        print("Median, 95th percentile and most, in ms")
        print("  idle:", _browse(http, document_ids, lambda: time.monotonic() > end))
        with ThreadPoolExecutor() as pool:
            making = pool.submit(http.get, "/digest", params={"q": SUBJECT})
            print("  during a digest:", _browse(http, document_ids, making.done))
        busy = making.result().raise_for_status()
        cpu = _cpu_seconds(server)
        quiet = http.get("/digest", params={"q": SUBJECT}).raise_for_status()
        cpu = _cpu_seconds(server) - cpu
    site.kill(server)
    print(
        f"{busy.headers['Akhbar-Entries']} clippings, {len(busy.content) / 1e6:.1f} MB:"
        f" {busy.elapsed.total_seconds():.1f} s among those requests,"
        f" {quiet.elapsed.total_seconds():.1f} s alone, with {cpu:.1f} s of CPU"
    )
    return busy.content


def run() -> None:
    with installation("SQLite") as (settings, _), Site(settings) as site:
        site.client()
        database = Database(settings)
        measure(site, [store(database, *file, Details()) for file in _files()])


if __name__ == "__main__":
    run()
