"""Settings for a process that is Akhbar's own. They are not applied to a program that imports it."""

import atexit
import gc
import os

# Python looks for cycles after 700 new objects. Imports and pages make many, and few are cycles.
OBJECTS_BETWEEN_COLLECTIONS = 100_000
# Once a block of up to 32 MiB has been freed, glibc keeps smaller ones for reuse.
_REUSED_BYTES = 31 << 20


def tune_process() -> None:
    """Make this process quick to start, to read pages and to end. Call it before NumPy loads."""
    # Pages run in parallel processes, a thread each.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # Taking every module apart at the end would cost a tenth of a second.
    atexit.register(gc.freeze)
    # Memory that is fresh from the system is slow to fill. This block is never touched.
    bytes(_REUSED_BYTES)
