import importlib.util
import random

import numpy as np
import pytest

from core.labels.from_result import label_page
from core.models import FOLDER, load_network, open_network
from core.segment.maps import predict
from core.segment.tracing import trace_lines
from core.segment.tracks import KNOTS, Track
from tests.support import pages
from tests.support.needs import need
from training.real_pages import RealPage
from training.segmenter.crops import random_crop
from training.segmenter.real_sheets import real_sheet
from training.segmenter.sheets import paint


@pytest.fixture
def sheet(sample, tmp_path):
    """The sample page, with the labels of its last story taken away."""
    labels = label_page(sample)
    last = [item for item in labels.items if item.kind == "article"][-1]
    labels = type(labels)(
        labels.width, labels.height, tuple(i for i in labels.items if i is not last)
    )
    (tmp_path / "page.json").write_bytes(labels.to_json())
    return real_sheet(RealPage(tmp_path / "page.json", pages.SAMPLE), load_network("segmenter"))


def test_a_painted_band_keeps_its_place_to_a_fraction_of_a_pixel():
    plane = np.zeros((40, 60), np.uint8)
    paint(plane, Track(10.5, 50, np.full(KNOTS, 20.3), 10), 0.35, 255, stride=1)
    assert np.average(np.arange(40) + 0.5, weights=plane[:, 30]) == pytest.approx(20.3, abs=0.05)
    assert plane.sum() / 255 == pytest.approx(39.5 * 7, abs=0.5)


def test_print_that_no_label_explains_is_never_taught_as_paper(sheet):
    tracks = trace_lines(predict(load_network("segmenter"), sheet.grey))
    middles = [(int(track.y), int((track.left + track.right) / 2)) for track in tracks]
    unlabelled = [(y, x) for y, x in middles if sheet.band[y, x] < 128]
    assert 5 < len(unlabelled) < len(middles) / 2
    assert not any(sheet.planes["known"][y // 2, x // 2] for y, x in unlabelled)


def test_training_goes_on_from_the_shipped_network_as_it_is(sheet, tmp_path):
    need(importlib.util.find_spec("torch"), "torch")
    from training.segmenter import exchange

    rng = random.Random(1)
    typical = [random_crop(sheet, rng).cells for _ in range(8)]
    exchange.save(
        exchange.load(FOLDER / "segmenter.onnx", typical), typical, tmp_path / "again.onnx"
    )
    shipped, again = (
        predict(network, sheet.grey, sheet.colour).band > 128
        for network in (load_network("segmenter"), open_network(tmp_path / "again.onnx"))
    )
    assert (shipped != again).sum() < 0.03 * shipped.sum()
