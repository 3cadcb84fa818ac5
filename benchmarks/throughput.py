"""The rate at which files go through the queue, beside the rate at which `akhbar read` reads them."""

import subprocess
import time
from itertools import cycle
from pathlib import Path

from akhbar import Client
from benchmarks.back_ends import BACK_ENDS, installation
from core.errors import AkhbarError
from tests.support.services import Site
from training.paths import data_set

TIME_LIMIT = 1200
WORKERS = "2"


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


def _rates(site: Site, client: Client, sources: list[Path], count: int) -> tuple[float, float]:
    """Start-up is left out on both sides: the clock runs from when the first two pages are done."""
    folder = _copies(site.settings.data_dir / "files", sources, count)
    batch, files = _submit(client, folder), sorted(folder.iterdir())
    direct = (count - 2) / (_direct(site, files) - _direct(site, files[:2]))
    site.start("worker", "--workers", WORKERS)
    site.start("dispatcher")
    while (left := _unfinished(client, batch)) > count - 2:
        time.sleep(0.25)
    started = time.monotonic()
    while _unfinished(client, batch) and time.monotonic() - started < TIME_LIMIT:
        time.sleep(0.25)
    queued = left / (time.monotonic() - started)
    if (counts := client.batch(batch)["documents"]).get("done") != count:
        raise AkhbarError("Not every file was read: %(counts)s", counts=str(counts))
    return queued, direct


def compare(data: str, count: int) -> None:
    """Print both rates on each back end, for `count` copies of a data set's images."""
    sources = sorted(data_set(data).glob("*.jpg"))
    for back_end in BACK_ENDS:
        with installation(back_end) as (settings, _), Site(settings) as site:
            client = site.client()
            site.start("web")
            queued, direct = _rates(site, client, sources, count)
        print(
            f"{back_end}: {60 * queued:.0f} a minute queued, {60 * direct:.0f} direct,"
            f" {100 * queued / direct:.0f}%",
            flush=True,
        )
