"""Small clippings through the queue, against `akhbar read`."""

from benchmarks.throughput import compare


def run() -> None:
    compare("newspapers/clippings", 200)
