from importlib import import_module

import pytest
from click.testing import CliRunner

from training import paths
from training.articles.__main__ import training_pages
from training.synth.corpus import sentences


@pytest.fixture(autouse=True)
def no_data(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "DATA", tmp_path / "absent")
    monkeypatch.setattr("training.language.sentences", sentences.__wrapped__)


@pytest.mark.parametrize("module", ["language", "articles.__main__"])
def test_a_trainer_names_a_missing_data_set_with_no_traceback(module):
    done = CliRunner().invoke(import_module(f"training.{module}").main, catch_exceptions=False)
    assert (done.exit_code, done.stderr.startswith("Error: The data set ")) == (1, True)


def test_ones_own_pages_can_be_trained_on_without_the_labelled_newspapers(tmp_path):
    (tmp_path / "page.json").touch()
    (tmp_path / "page.png").touch()
    [page] = training_pages([tmp_path], newspapers=False)
    assert page.scan == tmp_path / "page.png"
