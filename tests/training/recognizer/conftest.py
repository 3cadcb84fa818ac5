import importlib.util

import pytest

from tests.support import needs


@pytest.fixture
def torch():
    needs.need(importlib.util.find_spec("torch"), "torch")
    return importlib.import_module("torch")
