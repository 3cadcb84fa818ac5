import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from lxml import etree

import akhbar
from akhbar.cli import akhbar as command
from tests.support.strokes import SIGNS, drawn


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def signs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in SIGNS:
        (folder := tmp_path / "signs" / name).mkdir(parents=True)
        (folder / ".DS_Store").write_text("clutter")
        for seed in range(3):
            cv2.imwrite(str(folder / f"{seed}.png"), drawn(name, seed=seed))
    return tmp_path / "signs"


def test_a_model_of_ones_own_is_trained_used_and_evaluated(signs):
    assert (
        run("characters", "train", signs).stdout
        == "Wrote signs.npz: 3 characters, from 9 images.\n"
    )
    assert "signs.npz exists" in run("characters", "train", signs).stderr
    cv2.imwrite("new.png", drawn("fish", 300, 10, seed=9))
    assert (
        run("read", "new.png", "--layout", "character", "--model", "signs.npz").stdout == "fish\n"
    )
    assert akhbar.read("new.png", layout="character", model="signs.npz").text == "fish"

    (signs / "fish").rename(signs / "<&>")
    done = run("characters", "evaluate", signs, "--model", "signs.npz", "--out", "report")
    assert done.stdout.startswith("Accuracy: 66.67% (6 of 9)\n")
    assert done.stdout.count("<&> read as fish") == 3
    assert done.stderr == "The model has no class for: <&>\n"
    assert list(etree.parse("report/confusion.svg").getroot().itertext()).count("<&> → fish") == 3


def test_a_bad_image_is_named_and_the_rest_are_learnt_from(signs):
    (signs / "fish" / "empty.png").touch()
    done = run("characters", "train", signs, "--out", "models/own.npz")
    assert (done.exit_code, done.stderr) == (1, f"{signs}/fish/empty.png: The file is empty.\n")
    assert "from 9 images" in done.stdout


def test_too_few_examples_are_refused(signs):
    assert "Make a folder for each character" in run("characters", "train", signs / "fish").stderr
    for seed in (1, 2):
        (signs / "fish" / f"{seed}.png").unlink()
    assert "These have fewer: fish." in run("characters", "train", signs).stderr


def test_a_file_that_is_no_model_is_refused_with_the_cause(signs):
    np.savez("other.npz", numbers=[1])
    (signs.parent / "text.npz").write_text("hello")
    causes = {"other.npz": "is not a model", "text.npz": "is not a model", "no.npz": "No such file"}
    for name, cause in causes.items():
        done = run("read", signs / "fish/0.png", "--layout", "character", "--model", name)
        assert (done.exit_code, cause in done.stderr) == (1, True)
