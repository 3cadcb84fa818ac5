"""Reproduce the figures in docs/benchmarks.md: `python -m benchmarks [NAME...]`."""

import os
from importlib import import_module

import click

NAMES = (
    "accuracy",
    "generated",
    "speed",
    "learning",
    "summaries",
    "search",
    "service",
    "characters",
    "methods",
)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def main(names: tuple[str, ...]) -> None:
    # One thread a process for Akhbar and Tesseract alike, set before NumPy loads.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", OMP_THREAD_LIMIT="1")
    for name in names or NAMES:
        print(f"## {name}", flush=True)
        import_module(f"benchmarks.{name}").run()


if __name__ == "__main__":
    main()
