"""What `akhbar read` costs, in this code or in another copy of it."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from training.paths import ROOT

SAMPLE = ROOT / "web/static/sample.png"
# A process inherits the peak memory of the one that starts it, so a small one stands between.
_LAUNCHER = (
    "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True);"
    " u = r.getrusage(r.RUSAGE_CHILDREN); print(u.ru_utime + u.ru_stime, u.ru_maxrss)"
)


class Cost(NamedTuple):
    """The CPU time is that of all of a command's processes, and the memory that of the largest."""

    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: int


def cost_of_reading(*files: Path, workers: int = 1, code: Path = ROOT) -> Cost:
    """Return what `akhbar read` takes for the files. `code` is the folder of the packages to run."""
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as out:
        options = ["--out", out, "--workers", str(workers)]
        command = [sys.executable, "-m", "akhbar", "read", *map(str, files), *options]
        seconds, kilobytes = subprocess.check_output(
            [sys.executable, "-c", _LAUNCHER, *command],
            cwd=code,
            # Both copies keep their compiled modules, as an installed one does.
            env=os.environ | {"PYTHONPATH": str(code), "PYTHONDONTWRITEBYTECODE": ""},
            stderr=subprocess.DEVNULL,
        ).split()
    return Cost(float(seconds), time.monotonic() - started, int(kilobytes) // 1024)


def save_few_words(path: Path) -> Path:
    """Write a scan that loads every model and takes next to no time to read, and return its path."""
    Image.open(SAMPLE).convert("RGB").crop((300, 20, 900, 190)).save(path)
    return path
