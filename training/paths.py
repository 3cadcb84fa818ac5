"""Where training finds its inputs and leaves its outputs."""

import os
from pathlib import Path

import click

from core.errors import NotFoundError

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("AKHBAR_TRAINING_DATA", ROOT.parent / "shared" / "data"))
FONTS = Path(os.environ.get("AKHBAR_FONTS", Path.home() / ".cache" / "akhbar" / "fonts"))
CHECKPOINTS = ROOT / "build"
MODELS = ROOT / "core" / "models"


class MissingDataSetError(NotFoundError, click.ClickException):
    """A data set is absent. A trainer's command prints this with no traceback."""


def data_set(name: str) -> Path:
    """Return the file or folder of a data set, such as "print/hi-words-test.zip", if it is there."""
    path = DATA / name
    if not path.exists():
        raise MissingDataSetError(
            "The data set %(name)s is not in %(folder)s. docs/data.md says where it comes from and"
            " how to lay it out. AKHBAR_TRAINING_DATA names another folder.",
            name=name,
            folder=DATA,
        )
    return path
