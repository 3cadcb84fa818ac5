"""On a test worker's path, this makes pages misbehave according to their width."""

import os
import sys
import time
from pathlib import Path

CRASHES, HANGS, WAITS, SWELLS = 101, 102, 103, 104

if "--multiprocessing-fork" in sys.orig_argv:
    from core.readers.print_pages import PrintPageReader

    real = PrintPageReader.segment

    def segment(reader, prepared):
        gate = Path(os.environ["GATE"])
        if prepared.width == CRASHES:
            os._exit(9)
        if prepared.width == SWELLS:
            sys.modules["workers.consumer"].MAX_MEMORY = 0
        if prepared.width == WAITS:
            gate.with_suffix(".part").write_text(str(os.getpid()))
            gate.with_suffix(".part").replace(gate.with_suffix(".pid"))
        while prepared.width == HANGS or (prepared.width == WAITS and not gate.exists()):
            time.sleep(0.05)
        return real(reader, prepared)

    PrintPageReader.segment = segment
