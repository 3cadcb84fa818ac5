import importlib.util
import random

import numpy as np
import pytest

from core.models import FOLDER, load_recognizer
from core.recognize import strips
from core.recognize.frames import describe
from tests.support import needs, pages
from training.synth.lines import set_line
from training.synth.wear import degrade


def test_synthesis_depends_only_on_its_seed():
    def strip(seed):
        line = set_line(["नया", "पुल", "2024"], pages.face(), rng := random.Random(seed))
        return degrade(line, line, rng)

    assert np.array_equal(strip(1), strip(1))
    assert not np.array_equal(strip(1), strip(2))
    assert len(strip(1)) == strips.HEIGHT


@pytest.fixture
def torch():
    needs.need(importlib.util.find_spec("torch"), "torch")
    return importlib.import_module("torch")


def test_training_lowers_the_loss_and_resumes_from_its_checkpoint(torch, tmp_path):
    from training.optimiser import fit

    torch.manual_seed(1)
    network = torch.nn.Sequential(torch.nn.Conv2d(16, 16, 3, padding=1), torch.nn.Conv2d(16, 16, 1))
    image, losses = torch.randn(2, 16, 6, 6), {}

    def loss_at(step):
        losses[step] = (network(image) - image).square().mean()
        return losses[step]

    fit(network, loss_at, 120, 0.02, tmp_path / "net.pt")
    assert losses[120] < 0.1 * losses[1]
    losses.clear()
    fit(network, loss_at, 122, 0.02, tmp_path / "net.pt")
    assert list(losses) == [121, 122]


def test_the_shipped_svm_fits_the_network_that_training_builds(torch):
    from training.recognizer.network import LineNetwork

    network = LineNetwork()
    vectors = network(torch.zeros(1, 1, strips.HEIGHT, 64))
    assert vectors.shape[3] == 64 // strips.FRAME
    assert len(load_recognizer().svm.weights) == vectors.shape[1]


def test_a_shipped_line_network_loads_back_for_more_training(torch):
    from training.recognizer import exchange

    strip = 255 - np.asarray(pages.clipping().crop((200, 120, 600, 152)))
    network = exchange.load(FOLDER / "print.onnx", [strip])
    ours = (
        network(torch.from_numpy(strip / np.float32(255))[None, None])[0, :, 0].T.detach().numpy()
    )
    shipped, _ = describe(load_recognizer().network, strip)
    assert np.abs(ours - shipped).mean() < 0.1 * np.abs(shipped).mean()
