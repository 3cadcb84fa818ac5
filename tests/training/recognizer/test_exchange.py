import numpy as np
import pytest

from core.models import FOLDER, load_recognizer
from core.recognize.frames import describe
from core.script.printed import ALPHABET
from tests.support import pages


@pytest.mark.parametrize("name", ["print", "handwriting"])
def test_a_shipped_network_loads_back_with_the_whole_alphabet(torch, name):
    from training.recognizer import exchange

    strip = 255 - np.asarray(pages.clipping().crop((200, 120, 600, 152)))
    network = exchange.load(FOLDER / f"{name}.onnx", [strip])
    vectors = network(torch.from_numpy(strip / np.float32(255))[None, None])
    shipped, _ = describe(load_recognizer(name).network, strip)
    difference = vectors[0, :, 0].T.detach().numpy() - shipped
    assert np.abs(difference).mean() < 0.1 * np.abs(shipped).mean()
    assert network.head.out_channels == len(ALPHABET)
