"""The service's throughput, its latency behind a backlog, and its memory."""

import io
import os
import re
import subprocess
import time
from itertools import cycle
from pathlib import Path
from typing import Any

import httpx
import numpy as np
from PIL import Image

from akhbar import Client
from benchmarks.back_ends import BACK_ENDS, installation
from tests.support.services import PASSWORD, Site
from training.paths import data_set

BACKLOG = 10_000
TIME_LIMIT = 1200
WORKERS = "2"
CLIPPINGS = sorted(data_set("newspapers/clippings").glob("*.jpg"))
PAGES = sorted(data_set("newspapers/pages").glob("*.jpg"))
SMALLEST = data_set("newspapers/clippings/shimla-winter-coaching.jpg")


def _copies(folder: Path, sources: list[Path], count: int) -> Path:
    """Bytes after a JPEG's end make each copy a different file."""
    folder.mkdir()
    for n, source in zip(range(count), cycle(sources)):
        (folder / f"{n}.jpg").write_bytes(source.read_bytes() + str(n).encode())
    return folder


def _submit(client: Client, folder: Path) -> str:
    batch = client.create_batch()
    for path in sorted(folder.iterdir()):
        client.submit(path, batch=batch)
    return batch


def _unfinished(client: Client, batch: str) -> int:
    counts = client.batch(batch)["documents"]
    return int(counts.get("queued", 0) + counts.get("running", 0))


def _direct(site: Site, files: list[Path]) -> float:
    started, out = time.monotonic(), site.settings.data_dir / "out"
    options = ["--out", out, "--format", "json", "--workers", WORKERS]
    subprocess.run([*site.command, "read", *files, *options], check=True)
    return time.monotonic() - started


def _throughput(site: Site, client: Client, kind: str, sources: list[Path], count: int) -> None:
    """Start-up is left out on both sides: the clock runs from when the first two pages are done."""
    folder = _copies(site.settings.data_dir / kind, sources, count)
    batch, files = _submit(client, folder), sorted(folder.iterdir())
    direct = (count - 2) / (_direct(site, files) - _direct(site, files[:2]))
    processes = [site.start("worker", "--workers", WORKERS), site.start("dispatcher")]
    while (left := _unfinished(client, batch)) > count - 2:
        time.sleep(0.25)
    started = time.monotonic()
    while _unfinished(client, batch) and time.monotonic() - started < TIME_LIMIT:
        time.sleep(0.25)
    queued = left / (time.monotonic() - started)
    for process in processes:
        site.kill(process)
    print(
        f"  {kind} a minute: {60 * queued:.0f} queued, {60 * direct:.0f} direct,"
        f" {100 * queued / direct:.0f}%",
        flush=True,
    )


def _behind_a_backlog(site: Site, client: Client) -> None:
    page = Image.open(SMALLEST).convert("1", dither=Image.Dither.NONE)
    page.save(
        book := io.BytesIO(),
        "TIFF",
        save_all=True,
        append_images=[page] * 249,
        compression="group4",
    )
    for n in range(BACKLOG // 250 + 1):
        client.submit(io.BytesIO(book.getvalue() + bytes(n)))
    browser, waits, polls = httpx.Client(base_url=site.url), [], []

    def post(path: str, files: dict[str, bytes] | None = None, **form: str) -> httpx.Response:
        token = re.findall('name="csrf_token" value="(.*?)"', browser.get("/login").text)[0]
        return browser.post(path, data=form | {"csrf_token": token}, files=files)

    post("/login", name="admin", password=PASSWORD)
    for clipping in CLIPPINGS:
        started = time.monotonic()
        document_id = (
            post("/", {"file": clipping.read_bytes()}).headers["Location"].rpartition("/")[2]
        )
        finished = False
        while not finished and time.monotonic() - started < 60:
            time.sleep(0.1)
            asked = time.perf_counter()
            finished = client.status(document_id).finished
            polls.append(1000 * (time.perf_counter() - asked))
        waits.append(time.monotonic() - started)
    print(
        f"  behind {BACKLOG} pages: a clipping takes {np.median(waits):.1f} s, at worst"
        f" {max(waits):.1f}; polls {np.percentile(polls, 95):.0f} ms at the 95th percentile",
        flush=True,
    )


def _large_upload(site: Site, client: Client, web: Any) -> None:  # noqa: ANN401
    def peak() -> int:
        return (
            int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{web.pid}/status").read_text())[0]) >> 10
        )

    with (path := site.settings.data_dir / "large.jpg").open("wb") as file:
        file.write(SMALLEST.read_bytes())
        file.writelines(os.urandom(1 << 20) for _ in range(500))
    before = peak()
    client.submit(path)
    print(
        f"  the web process's peak: {before} MB before a 500 MB upload, {peak()} MB after",
        flush=True,
    )


def run() -> None:
    for back_end in BACK_ENDS:
        print(back_end)
        with installation(back_end) as (settings, _), Site(settings) as site:
            client, web = site.client(), site.start("web")
            _throughput(site, client, "clippings", CLIPPINGS, 200)
            _throughput(site, client, "whole pages", PAGES, 50)
            site.start("worker", "--workers", WORKERS)
            site.start("dispatcher")
            _behind_a_backlog(site, client)
            _large_upload(site, client, web)
