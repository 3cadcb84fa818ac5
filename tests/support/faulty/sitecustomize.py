"""On a test worker's path, this makes pages misbehave according to their width."""

import os
import sys
import time
from pathlib import Path

CRASHES, HANGS, WAITS = 101, 102, 103

if "--multiprocessing-fork" in sys.orig_argv or "--billiard-fork" in sys.orig_argv:
    from core import pipeline

    real = pipeline.segment

    def segment(prepared, mode):
        gate = Path(os.environ["GATE"])
        if prepared.width == CRASHES:
            os._exit(9)
        if prepared.width == WAITS:
            gate.with_suffix(".part").write_text(str(os.getpid()))
            gate.with_suffix(".part").replace(gate.with_suffix(".pid"))
        while prepared.width == HANGS or (prepared.width == WAITS and not gate.exists()):
            time.sleep(0.05)
        return real(prepared, mode)

    pipeline.segment = segment
