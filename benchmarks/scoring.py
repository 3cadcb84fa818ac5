"""The shared scorer, which judges Akhbar and its peers alike."""

import importlib.util
from functools import cache
from types import ModuleType

from training.paths import DATA


@cache
def tool(name: str) -> ModuleType:
    """A script from the tools folder beside the data."""
    spec = importlib.util.spec_from_file_location(name, DATA.parent / "tools" / f"{name}.py")
    assert spec and spec.loader
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module
