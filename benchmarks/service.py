"""The service's latency behind a backlog, and its memory."""

import io
import os
import re
import time
from pathlib import Path
from typing import Any

import httpx
import numpy as np
from PIL import Image

from akhbar import Client
from benchmarks.back_ends import BACK_ENDS, installation
from benchmarks.throughput import WORKERS
from tests.support.services import PASSWORD, Site
from training.paths import data_set

BACKLOG = 10_000
CLIPPINGS = sorted(data_set("newspapers/clippings").glob("*.jpg"))
SMALLEST = data_set("newspapers/clippings/shimla-winter-coaching.jpg")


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
            site.start("worker", "--workers", WORKERS)
            site.start("dispatcher")
            _behind_a_backlog(site, client)
            _large_upload(site, client, web)
