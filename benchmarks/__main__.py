"""Reproduce the figures in docs/benchmarks.md: `python -m benchmarks [NAME...]`."""

import ast
import os
from importlib import import_module
from pathlib import Path

import click

from core.errors import AkhbarError


def benchmark_names() -> list[str]:
    """Return the modules of this folder that define `run`, without importing any of them."""
    return [
        path.stem
        for path in sorted(Path(__file__).parent.glob("*.py"))
        if any(
            isinstance(node, ast.FunctionDef) and node.name == "run"
            for node in ast.parse(path.read_bytes()).body
        )
    ]


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(benchmark_names()))
def main(names: tuple[str, ...]) -> None:
    """Run the named benchmarks, or all of them."""
    # One thread a process for Akhbar and Tesseract alike, set before NumPy loads.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", OMP_THREAD_LIMIT="1")
    for name in names or benchmark_names():
        print(f"## {name}", flush=True)
        try:
            import_module(f"benchmarks.{name}").run()
        except AkhbarError as error:
            raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
