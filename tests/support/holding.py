"""Work for another process, in a module that is quick for it to import."""

import os
import time


def hold(made, awaited):
    """Make one file, wait until the other exists, and return this process's id."""
    made.touch()
    while not awaited.exists():
        time.sleep(0.02)
    return os.getpid()
