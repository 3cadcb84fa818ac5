from dataclasses import fields

import numpy as np
import pytest

from core.segment.maps import BAND_SHARE, BAND_STRIDE, Maps
from core.segment.tracing import trace_lines
from core.segment.tracks import KNOTS, Track
from training.segmenter.sheets import paint


def maps_of(tracks):
    planes = {field.name: np.zeros((100, 150), np.uint8) for field in fields(Maps)}
    planes["band"] = np.zeros((200, 300), np.uint8)
    for track in tracks:
        paint(planes["band"], track, BAND_SHARE / 2, 255, stride=BAND_STRIDE)
        top = int(track.y - 20) // 4
        planes["size"][top : top + 10] = 40 * np.log2(track.core / 3)
    return Maps(**planes)


@pytest.mark.parametrize("seed", range(5))
def test_lines_of_any_length_slope_and_bend_are_traced_where_they_lie(seed):
    rng, along = np.random.default_rng(seed), np.linspace(-1, 1, KNOTS)
    lines = []
    for y in range(30, 380, 44):
        left, length = 2 * rng.integers(5, 50), 2 * rng.integers(40, 240)
        slope, bend = rng.uniform(-1, 1, 2) * length / 100 * (1, length > 200)
        lines.append(Track(left, left + length, y + slope * along + bend * along**2, 12))
    traced = trace_lines(maps_of(lines))
    for line, track in zip(lines, traced, strict=True):
        assert (track.left, track.right) == pytest.approx((line.left, line.right), abs=2)
        assert track.ys == pytest.approx(line.ys, abs=0.4)
        assert track.core == pytest.approx(12, rel=0.02)


def test_small_type_is_left_out_on_request():
    lines = [Track(20, 400, np.full(KNOTS, y), core) for y, core in ((50, 6), (150, 24))]
    assert [round(track.y) for track in trace_lines(maps_of(lines), min_core=10)] == [150]
