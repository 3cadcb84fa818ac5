"""What a test needs beyond Python packages. Without it the test skips, except in CI."""

import os
import shutil
from pathlib import Path

import pytest

EVERYTHING = bool(os.environ.get("AKHBAR_TEST_EVERYTHING"))
SHARED = Path(__file__).resolve().parents[3] / "shared"


def need(available, what):
    if not available:
        (pytest.fail if EVERYTHING else pytest.skip)(f"needs {what}")
    return available


def program(name):
    return need(shutil.which(name), name)


def shared(path):
    if not (SHARED / path).exists():
        pytest.skip(f"needs ../shared/{path}")
    return SHARED / path
